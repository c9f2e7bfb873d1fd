//! Filters of MCP tools that let through what they seem to hold back (`_should_register`).

use rustc_hash::FxHashSet;

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{error_if_catalogued, mcp_servers_with, written, written_or_empty};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::yaml::Kind;

pub fn check(cx: &mut Context) {
    for server in mcp_servers_with(cx, "tools") {
        let tools = server.get("tools");
        excluded_and_included(cx, &tools);
        cx.report(empty_include(cx, &tools));
    }
}

fn excluded_and_included<'t>(cx: &mut Context<'t>, tools: &Setting<'_, 't>) {
    let Some(exclude) = written(cx, &tools.get("exclude")) else { return };
    let Some(include) = tools.get("include").node() else { return };
    let included: FxHashSet<&str> = include.items().filter_map(|tool| tool.resolved().as_str()).collect();
    for tool in exclude.items() {
        if included.contains(tool.node.text()) {
            let predicate = "is in `include` too, which wins, so the tool is offered";
            cx.report(tool.finding_at_key(&RULE, error_if_catalogued(cx), predicate).help("remove it from `include`"));
        }
    }
}

fn empty_include<'t>(cx: &Context<'t>, tools: &Setting<'_, 't>) -> Option<Diagnostic> {
    let include = written_or_empty(cx, &tools.get("include"))?;
    if include.node.kind() != Kind::List || !include.node.is_empty() {
        return None;
    }
    // Beside an `exclude` it is a blank of the template in Hermes's docs.
    if tools.get("exclude").origin().is_some() || !cx.release.has(Quirk::EmptyMcpIncludeAdmitsAll) {
        return None;
    }
    let predicate = "is empty, which filters nothing, so every tool is offered";
    let finding = include.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("list the tools that you want, or write `enabled: false` for the server"))
}
