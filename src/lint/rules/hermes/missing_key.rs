//! Keys that an entry needs only in some company, so that the catalogue cannot call them `required`.

use crate::lint::Diagnostic;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, raw_text, renaming, written};
use crate::lint::rules::missing_key::report;
use crate::model::Setting;

pub fn check(cx: &mut Context) {
    for command in cx.effective.at(&["quick_commands"]).entries() {
        cx.report(quick_command(cx, &command));
    }
}

fn quick_command<'t>(cx: &Context<'t>, command: &Setting<'_, 't>) -> Option<Diagnostic> {
    let (needed, other) = match raw_text(&command.get("type")) {
        "exec" => ("command", "target"),
        "alias" => ("target", "command"),
        _ => return None,
    };
    if is_set_or_misnamed(command, needed) {
        return None;
    }
    let finding = report(&written(cx, command)?, &format!("`{needed}`"), "it answers with an error");
    Some(finding.fix(written(cx, &command.get(other)).and_then(|other| renaming(&other, needed))))
}
