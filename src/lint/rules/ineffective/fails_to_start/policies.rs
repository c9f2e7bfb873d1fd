//! A policy that is `open` without the variable that confirms it (`_own_policy_open_startup_violation`).

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{has_credentials_in_dotenv, is_variable_true, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::model::platform::access::COMMON_OPENER;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms().into_iter().filter(Platform::is_closed_by_policy) {
        cx.report(unconfirmed(cx, &platform));
    }
}

fn unconfirmed<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let policies = ["dm_policy", "group_policy"].map(|key| platform.get(key));
    let policy = written(cx, policies.iter().find(|policy| raw_text(policy) == "open")?)?;
    let is_on = platform.get("enabled").flag().unwrap_or_else(|| has_credentials_in_dotenv(cx, platform));
    let opener = platform.opener_variable();
    if !is_on || is_variable_true(cx, &opener) || is_variable_true(cx, COMMON_OPENER) || is_opened_in_config(cx) {
        return None;
    }
    let predicate = format!("is `open`, so the whole gateway refuses to start unless .env sets {opener}");
    let finding = policy.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("write `allowlist` and a list, or set {opener}=true to answer everyone")))
}

fn is_opened_in_config(cx: &Context) -> bool {
    let switches = [&["allow_all_users"][..], &["gateway", "allow_all_users"]].map(|path| cx.effective.at(path));
    switches.iter().any(|switch| switch.flag() == Some(true) && switch.spec.is_some_and(|it| it.on_newest().is_read()))
}
