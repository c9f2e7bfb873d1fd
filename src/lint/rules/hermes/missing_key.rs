//! Keys that an entry needs only in some company, so that the catalogue cannot call them `required`.

use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{
    chosen, is_set_or_misnamed, mcp_servers_where, raw_text, renaming, written,
};
use crate::lint::rules::missing_key::report;
use crate::lint::{Diagnostic, Severity};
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
    cx.report(bounded_desktop(cx));
    cx.report(dashboard_password(cx));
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

fn bounded_desktop(cx: &Context) -> Option<Diagnostic> {
    let section = cx.effective.at(&["computer_use"]);
    let mode = chosen(cx, &section.get("permission_mode"))?;
    (mode.node.text() == "bounded" && !is_set_or_misnamed(&section, "capability_manifest"))
        .then(|| report(&mode, "a `capability_manifest` beside it", "the tool fails to start"))
}

/// The reverse is no fault, since a password is best kept in the environment.
fn dashboard_password(cx: &Context) -> Option<Diagnostic> {
    let section = cx.effective.at(&["dashboard", "basic_auth"]);
    let has_password = section.get("password").is_set() || section.get("password_hash").is_set();
    if !has_password
        || is_set_or_misnamed(&section, "username")
        || section.get("username").overriding_variable().is_some()
    {
        return None;
    }
    let finding = report(&written(cx, &section)?, "`username`", "nobody can sign in with the password");
    Some(Diagnostic { severity: Severity::Warning, ..finding })
}
