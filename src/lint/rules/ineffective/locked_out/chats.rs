//! Lists and policies of a chat platform that together let nobody through.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value;
use crate::lint::rules::ineffective::helpers::{is_set_anywhere, raw_text, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms() {
        let mut findings = Vec::new();
        if platform.is_closed_to_groups() {
            findings.extend(list_without_policy(cx, &platform));
        }
        if platform.name == "whatsapp" && cx.release.has(Quirk::WhatsappPolicyNeedsList) {
            findings.extend(policy_without_list(cx, &platform, "dm_policy", ["allow_from", "allowFrom"]));
            findings.extend(policy_without_list(cx, &platform, "group_policy", ["group_allow_from", "groupAllowFrom"]));
        }
        if platform.name == "telegram" {
            findings.extend(nothing_to_observe(cx, &platform));
            findings.extend(user_name_for_id(cx, &platform));
        }
        if !findings.is_empty() && !platform.is_disabled_in_files() {
            findings.into_iter().for_each(|finding| cx.report(finding));
        }
    }
}

fn list_without_policy<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let list = written(cx, &platform.get("group_allow_from"))?;
    if !list.spec.is_read() || is_set_anywhere(platform, "group_policy") {
        return None;
    }
    let predicate = "has no `group_policy` beside it, so group messages are dropped unless .env sets one";
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &list, &platform.get("group_policy"), "allowlist".into()))
}

/// The adapter does not fall back on the list in .env, as the bridge does.
fn policy_without_list<'t>(
    cx: &Context<'t>,
    platform: &Platform<'_, 't>,
    policy: &str,
    [list, second_name]: [&str; 2],
) -> Option<Diagnostic> {
    let policy = platform.get(policy);
    if raw_text(&policy) != "allowlist" || is_set_anywhere(platform, list) || is_set_anywhere(platform, second_name) {
        return None;
    }
    let predicate = format!("has no `{list}` beside it, so it lets nobody through, whatever .env lists");
    let finding = written(cx, &policy)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("list who may write in `{list}`")))
}

fn nothing_to_observe<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>) -> Option<Diagnostic> {
    let switch = telegram.get("observe_unmentioned_group_messages");
    if switch.flag() != Some(true) || is_set_anywhere(telegram, "group_allowed_chats") {
        return None;
    }
    let predicate = "observes no group, unless .env sets TELEGRAM_GROUP_ALLOWED_CHATS";
    let finding = written(cx, &switch)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("list the groups in `group_allowed_chats`"))
}

fn user_name_for_id<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>) -> Option<Diagnostic> {
    let users = written(cx, &telegram.get("allow_from"))?;
    let name = users.node.items().find(|user| user.text().starts_with('@'))?;
    let predicate = "holds a user name, but is compared with numeric ids, so that user is locked out";
    let finding = users.finding(&bad_value::RULE, Severity::Warning, predicate).help("write the user's numeric id");
    Some(Diagnostic { span: name.span(), ..finding })
}
