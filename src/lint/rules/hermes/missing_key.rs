//! Keys that an entry needs only in some company, so that the catalogue cannot call them `required`.

use crate::lint::Diagnostic;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, mcp_servers_where, raw_text, renaming, written};
use crate::lint::rules::missing_key::report;
use crate::model::Setting;
use crate::yaml::Node;

pub fn check(cx: &mut Context) {
    for command in cx.effective.at(&["quick_commands"]).entries() {
        cx.report(quick_command(cx, &command));
    }
    let lacks_both = |server: Node| ["command", "url"].iter().all(|key| server.get(key).is_none_or(Node::is_empty));
    for server in mcp_servers_where(cx, lacks_both) {
        cx.report(mcp_server(cx, &server));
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

fn mcp_server<'t>(cx: &Context<'t>, server: &Setting<'_, 't>) -> Option<Diagnostic> {
    if is_set_or_misnamed(server, "command") || is_set_or_misnamed(server, "url") {
        return None;
    }
    Some(report(&written(cx, server)?, "`command` or `url`", "the server cannot be reached"))
}
