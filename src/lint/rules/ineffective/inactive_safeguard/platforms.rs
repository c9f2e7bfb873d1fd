//! Limits on the slash commands of a chat platform (`policy_from_extra`).

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_anywhere, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms() {
        let in_direct_messages = without_admins(cx, &platform, "user_allowed_commands", "allow_admin_from");
        let in_groups = || without_admins(cx, &platform, "group_user_allowed_commands", "group_allow_admin_from");
        cx.report(in_direct_messages.or_else(in_groups));
    }
}

fn without_admins<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, list: &str, admins: &str) -> Option<Diagnostic> {
    if !platform.writes(list) {
        return None;
    }
    let list = written(cx, &platform.get(list))?;
    // Direct messages fall back on the list for groups, so their admins give that list a use too.
    if is_set_anywhere(platform, admins) || is_set_anywhere(platform, "allow_admin_from") {
        return None;
    }
    let predicate = "limits nobody while there are no admins, so every user may run every command";
    Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help(format!("list the admins in `{admins}`")))
}
