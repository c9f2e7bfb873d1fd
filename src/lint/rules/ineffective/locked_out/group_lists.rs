//! A list of groups that names none in which the bot answers.

use super::{RULE, ids};
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_in_dotenv, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::model::platform::access::{EVERYONE, is_id_of_user};

pub fn check<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Vec<Diagnostic> {
    if let Some(finding) = users_for_groups(cx, platform) {
        return vec![finding];
    }
    let Some((gate, lists)) = platform.group_gate().filter(|(gate, _)| platform.writes(gate)) else {
        return Vec::new();
    };
    lists.iter().filter_map(|list| outside_gate(cx, platform, list, gate)).collect()
}

fn users_for_groups<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let name = platform.list_of_groups().filter(|name| platform.writes(name))?;
    let list = written(cx, &platform.get(name))?;
    let is_marked_as_group = list.node.subtree().any(|id| id.text().contains("@g.us"));
    if is_marked_as_group || !ids(platform, list.node)?.iter().all(|id| is_id_of_user(id)) {
        return None;
    }
    let form = if platform.name == "telegram" { "begins with a minus" } else { "ends in @g.us" };
    let finding =
        list.finding_at_key(&RULE, Severity::Warning, "takes groups but holds the IDs of users, so it admits nobody");
    Some(finding.help(format!("write the ID of each group, which {form}")))
}

fn outside_gate<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, list: &str, gate: &str) -> Option<Diagnostic> {
    let (field, gate_field) = (written(cx, &platform.get(list))?, written(cx, &platform.get(gate))?);
    let (listed, allowed) = (ids(platform, field.node)?, ids(platform, gate_field.node)?);
    // In guest mode, Telegram answers a mention in any group.
    let is_open = allowed.contains(EVERYONE) || platform.get("guest_mode").flag() == Some(true);
    if is_open || listed.contains(EVERYONE) || listed.is_subset(&allowed) || is_set_in_dotenv(platform, gate) {
        return None;
    }
    let predicate = format!("names a chat that `{gate}` lacks, so the bot does not answer there");
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.related(gate_field.key_span(), "the bot answers only in these").help(format!("add it to `{gate}`")))
}
