//! A list of users by which the gateway does not admit them.

use super::{RULE, ids, ids_in_variable};
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{
    gateway_variable, is_set_anywhere, is_variable_true, suggest_switch, written,
};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::model::platform::access::{COMMON_OPENER, COMMON_USERS, EVERYONE, USER_LISTS};

pub fn check<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Vec<Diagnostic> {
    let names = USER_LISTS.into_iter().filter(|name| platform.checks_senders() && platform.writes(name));
    let lists = names.filter_map(|name| written(cx, &platform.get(name)).filter(|list| list.spec.is_read()));
    lists.filter_map(|list| judge(cx, platform, &list)).collect()
}

fn judge<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, list: &Field<'_, 't>) -> Option<Diagnostic> {
    if is_variable_true(cx, &platform.opener_variable()) {
        return None;
    }
    let own = platform.users_variable();
    if gateway_variable(cx, &own).is_some() {
        return replaced(cx, platform, list, &own);
    }
    if platform.exports(list.name()) {
        return None;
    }
    if gateway_variable(cx, COMMON_USERS).is_some() {
        return replaced(cx, platform, list, COMMON_USERS);
    }
    // Telegram's lists have a check of their own.
    if platform.name == "telegram" || is_variable_true(cx, COMMON_OPENER) {
        return None;
    }
    unused(cx, platform, list)
}

fn replaced(cx: &Context, platform: &Platform, list: &Field, variable: &str) -> Option<Diagnostic> {
    // Buzz and Discord know a user by more than one name, so two lists cannot be compared.
    let has_one_name = |id: &str| platform.name != "buzz" && (platform.name != "discord" || id.parse::<u64>().is_ok());
    let admitted = &ids_in_variable(cx, platform, variable) | &ids_in_variable(cx, platform, COMMON_USERS);
    if admitted.iter().any(|id| id == EVERYONE || !has_one_name(id)) {
        return None;
    }
    let count = ids(platform, list.node)?.iter().filter(|id| has_one_name(id) && !admitted.contains(*id)).count();
    let whom = match count {
        0 => return None,
        1 => "one entry of this list is".to_owned(),
        _ => format!("{count} entries of this list are"),
    };
    let predicate = format!("admits nobody while .env sets {variable}, and {whom} not there");
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("add them to {variable}, or keep the users in one of the two places")))
}

fn unused<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, list: &Field<'_, 't>) -> Option<Diagnostic> {
    let is_main_name = list.name() == "allow_from";
    let quirk = if is_main_name { Quirk::OnlyVariablesAdmitUsers } else { Quirk::AllowedUsersAdmitsNobody };
    let note = cx.release.accepted_note(quirk.range().until);
    if is_main_name && platform.is_closed_by_policy() && platform.name != "yuanbao" {
        if !cx.release.has(quirk) || is_set_anywhere(platform, "dm_policy") {
            return None;
        }
        let predicate = format!("has no `dm_policy` beside it, so those users are asked for a pairing code{note}");
        let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
        return Some(suggest_switch(cx, finding, list, &platform.get("dm_policy"), "allowlist".into()));
    }
    // WhatsApp's cloud adapter takes a list as the policy `allowlist`.
    if !cx.release.is_within(quirk.range()) || platform.name == "whatsapp_cloud" {
        return None;
    }
    let variable = platform.users_variable();
    let predicate = format!("admits nobody, since the gateway goes by {variable} and by pairing{note}");
    Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help(format!("set {variable} in .env")))
}
