//! Hermes speaks HTTP to a server whenever the key `url` is there, whatever it holds (`_is_http`).

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{
    error_if_catalogued, mcp_servers_where, removal, written, written_or_empty,
};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::yaml::Node;

pub fn check(cx: &mut Context) {
    let is_both =
        |server: Node| ["command", "env"].iter().any(|key| server.get(key).is_some()) && server.get("url").is_some();
    for server in mcp_servers_where(cx, is_both) {
        let url = server.get("url");
        let finding = if url.is_set() { unused_command(cx, &server, &url) } else { empty_url(cx, &server, &url) };
        cx.report(finding);
    }
}

fn empty_url<'t>(cx: &Context<'t>, server: &Setting<'_, 't>, url: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written_or_empty(cx, url)?;
    if !server.get("command").is_set() {
        return None;
    }
    let predicate = "is empty, yet it selects HTTP, so the command is never run";
    Some(url.finding_at_key(&RULE, error_if_catalogued(cx), predicate).help("remove the key").fix(removal(&url)))
}

fn unused_command<'t>(cx: &Context<'t>, server: &Setting<'_, 't>, url: &Setting<'_, 't>) -> Option<Diagnostic> {
    let unused = written(cx, &server.get("command")).or_else(|| written(cx, &server.get("env")))?;
    let help = match unused.name() {
        "command" => "keep one of the two",
        _ => "send credentials under `headers`, and set the variables that they name in .env",
    };
    let predicate = "is ignored, because a server with a `url` is not started by Hermes";
    let finding = unused.finding_at_key(&RULE, Severity::Warning, predicate).help(help);
    Some(cx.relate(finding, url.origin()?.place(), "this selects HTTP"))
}
