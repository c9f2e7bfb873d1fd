//! Keys of an MCP server that win by being there, whatever they hold: `url` (`_is_http`) and `include`.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{
    mcp_servers_where, mcp_servers_with, removal, written, written_or_empty,
};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::yaml::{Kind, Node};

pub fn check(cx: &mut Context) {
    let is_both =
        |server: Node| ["command", "env"].iter().any(|key| server.get(key).is_some()) && server.get("url").is_some();
    for server in mcp_servers_where(cx, is_both) {
        let url = server.get("url");
        let finding = if url.is_set() { unused_command(cx, &server, &url) } else { empty_url(cx, &server, &url) };
        cx.report(finding);
    }
    for server in mcp_servers_with(cx, "tools") {
        cx.report(empty_include(cx, &server.get("tools")));
    }
}

fn empty_url<'t>(cx: &Context<'t>, server: &Setting<'_, 't>, url: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written_or_empty(cx, url)?;
    if !server.get("command").is_set() {
        return None;
    }
    let predicate = "is empty, yet it selects HTTP, so the command is never run";
    Some(url.finding_at_key(&RULE, Severity::Error, predicate).help("remove the key").fix(removal(&url)))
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

/// Alone, it is how Hermes records that no tool was picked. Beside an `exclude`, it is a blank of a template.
fn empty_include<'t>(cx: &Context<'t>, tools: &Setting<'_, 't>) -> Option<Diagnostic> {
    let include = written_or_empty(cx, &tools.get("include"))?;
    let (exclude, admits_all) = (tools.get("exclude"), Quirk::EmptyMcpIncludeAdmitsAll.range());
    let is_blank = include.node.kind() == Kind::List && include.node.is_empty() && exclude.origin().is_some();
    if !is_blank || cx.release.is_within(admits_all) {
        return None;
    }
    let predicate =
        format!("is empty and wins over `exclude`, so from Hermes {} on no tool is offered", admits_all.until?);
    let finding = include.finding_at_key(&RULE, Severity::error_if(exclude.is_set()), predicate);
    Some(finding.help("remove the key").fix(removal(&include)))
}
