//! A policy and its list, which let nobody through without each other.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_anywhere, is_set_in_dotenv, raw_text, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;

pub fn check<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Vec<Diagnostic> {
    if !platform.is_closed_by_policy() {
        return Vec::new();
    }
    let without_list = ["dm_policy", "group_policy"].map(|policy| policy_without_list(cx, platform, policy));
    without_list.into_iter().chain([list_without_policy(cx, platform)]).flatten().collect()
}

fn list_without_policy<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let list = written(cx, &platform.get("group_allow_from"))?;
    let policy = platform.get("group_policy");
    if !list.spec.is_read() || is_set_in_dotenv(platform, "group_policy") {
        return None;
    }
    let predicate = match raw_text(&policy) {
        "pairing" => "is not used, since `group_policy: pairing` drops every group message",
        _ if is_set_anywhere(platform, "group_policy") => return None,
        _ => "has no `group_policy` beside it, so group messages are dropped unless .env sets one",
    };
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &list, &policy, "allowlist".into()))
}

fn policy_without_list<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, policy: &str) -> Option<Diagnostic> {
    let [list, second_name] = platform.lists_needed_by(policy)?;
    let setting = platform.get(policy);
    if raw_text(&setting) != "allowlist" || is_set_anywhere(platform, list) || is_set_anywhere(platform, second_name) {
        return None;
    }
    let mended = match (platform.name, policy) {
        ("whatsapp", "dm_policy") => Quirk::WhatsappDmPolicyNeedsList.range().until,
        ("whatsapp", _) => Quirk::WhatsappGroupPolicyNeedsList.range().until,
        _ => None,
    };
    let note = cx.release.accepted_note(mended);
    let predicate = format!("has no `{list}` beside it, so it lets nobody through, whatever .env lists{note}");
    let finding = written(cx, &setting)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("list who may write in `{list}`")))
}
