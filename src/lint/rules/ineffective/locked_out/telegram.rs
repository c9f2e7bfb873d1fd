//! Telegram's adapter filters senders by its own lists, before the gateway admits them by others.

use super::{RULE, ids, ids_in_variable};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{
    gateway_variable, is_set_anywhere, is_variable_true, removal, written, written_or_empty,
};
use crate::lint::rules::{bad_value, misplaced_key};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::model::platform::access::{COMMON_OPENER, COMMON_USERS, EVERYONE, TELEGRAM_LISTS};

pub fn check<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for (list, variable) in TELEGRAM_LISTS.into_iter().filter(|(list, _)| telegram.writes(list)) {
        let finding = drops_everyone(cx, telegram, list)
            .or_else(|| only_filters(cx, telegram, list, variable))
            .or_else(|| chats_for_users(cx, telegram, list))
            .or_else(|| filtered_out(cx, telegram, list))
            .or_else(|| narrower_than_variable(cx, telegram, list, variable));
        findings.extend(finding);
    }
    findings.extend(nothing_to_observe(cx, telegram));
    findings.extend(user_name_for_id(cx, telegram));
    findings
}

/// The messages that the adapter holds against this list on some release.
fn filtered_by(cx: &Context, list: &str) -> Option<&'static str> {
    match list {
        "allow_from" if cx.release.is_within(Quirk::TelegramFiltersGroupsByAllowFrom.range()) => Some("messages"),
        "allow_from" => Some("direct messages"),
        "group_allow_from" if cx.release.has(Quirk::TelegramFiltersGroupsByOwnList) => Some("group messages"),
        _ => None,
    }
}

/// Null is no list, but `[]` and `""` are lists without a user.
fn drops_everyone<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>, list: &str) -> Option<Diagnostic> {
    let field = written_or_empty(cx, &telegram.get(list)).filter(|it| it.node.is_empty() && !it.node.is_null())?;
    let messages = filtered_by(cx, list)?;
    let predicate =
        format!("is empty, so all {messages} are dropped, also those of the users in TELEGRAM_ALLOWED_USERS");
    // Later releases pass a direct message on while pairing is offered, and a group may be meant to be shut.
    let is_sure = list == "allow_from" && cx.release.is_within(Quirk::TelegramFiltersGroupsByAllowFrom.range());
    let finding = field.finding_at_key(&RULE, Severity::error_if(is_sure), predicate);
    Some(finding.help("list the users, or remove the key").fix(removal(&field)))
}

fn only_filters<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>, list: &str, variable: &str) -> Option<Diagnostic> {
    let quirk = Quirk::OnlyVariablesAdmitUsers;
    let field = written(cx, &telegram.get(list)).filter(|field| field.spec.is_read())?;
    let is_listed = [variable, COMMON_USERS].iter().any(|name| gateway_variable(cx, name).is_some());
    let is_open = is_variable_true(cx, COMMON_OPENER) || is_variable_true(cx, &telegram.opener_variable());
    if !cx.release.has(quirk) || telegram.is_in_chosen_block(list) || is_listed || is_open {
        return None;
    }
    let note = cx.release.accepted_note(quirk.range().until);
    let predicate =
        format!("admits nobody under `extra`, so the gateway refuses them unless .env sets {variable}{note}");
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(misplaced_key::relocation(cx, &field, &telegram.block_for(list).0.join(list), false, finding))
}

/// The gateway still takes the ID of a group in this list, but the adapter compares it with senders first.
fn chats_for_users<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>, list: &str) -> Option<Diagnostic> {
    let range = Quirk::TelegramFiltersGroupsByOwnList.range();
    if list != "group_allow_from" || !cx.release.has(Quirk::TelegramFiltersGroupsByOwnList) {
        return None;
    }
    let field = written(cx, &telegram.get(list))?;
    if !ids(telegram, field.node)?.iter().all(|id| id.starts_with('-')) {
        return None;
    }
    let predicate =
        format!("holds the IDs of groups but is compared with senders, so group messages are dropped ({range})");
    let finding = field.finding_at_key(&RULE, Severity::error_if(cx.release.is_within(range)), predicate);
    Some(finding.help("list groups in `group_allowed_chats`"))
}

fn filtered_out<'t>(cx: &Context<'t>, telegram: &Platform<'_, 't>, list: &str) -> Option<Diagnostic> {
    let range = Quirk::TelegramFiltersGroupsByAllowFrom.range();
    if list == "allow_from" || !cx.release.has(Quirk::TelegramFiltersGroupsByAllowFrom) {
        return None;
    }
    // A list of groups also says which ones to observe, and may be there for that alone.
    if list == "group_allowed_chats" && telegram.get("observe_unmentioned_group_messages").flag() == Some(true) {
        return None;
    }
    let (field, filter) = (written(cx, &telegram.get(list))?, written(cx, &telegram.get("allow_from"))?);
    let passed = ids(telegram, filter.node)?;
    if passed.contains(EVERYONE) || ids(telegram, field.node)?.is_subset(&passed) {
        return None;
    }
    // Those who write in a listed group may all be in `allow_from`.
    let is_sure = list == "group_allow_from" && cx.release.is_within(range);
    let note = cx.release.accepted_note(range.until);
    let predicate =
        format!("lets in more than `allow_from`, which is applied first in groups too, so those are dropped{note}");
    let finding = field.finding_at_key(&RULE, Severity::error_if(is_sure), predicate);
    let finding = finding.related(filter.key_span(), "this filters every message");
    Some(finding.help("remove `allow_from`, and list its users in TELEGRAM_ALLOWED_USERS in .env"))
}

fn narrower_than_variable<'t>(
    cx: &Context<'t>,
    telegram: &Platform<'_, 't>,
    list: &str,
    variable: &str,
) -> Option<Diagnostic> {
    let (field, messages) = (written(cx, &telegram.get(list))?, filtered_by(cx, list)?);
    let passed = ids(telegram, field.node)?;
    let is_dropped = |id: &String| id != EVERYONE && !passed.contains(id);
    if passed.contains(EVERYONE) || !ids_in_variable(cx, telegram, variable).iter().any(is_dropped) {
        return None;
    }
    let predicate = format!("lacks users whom {variable} in .env names, so their {messages} are dropped");
    Some(field.finding_at_key(&RULE, Severity::Warning, predicate).help("keep the users in one of the two places"))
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
