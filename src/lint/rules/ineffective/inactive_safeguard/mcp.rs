//! Filters of MCP tools that let through what they seem to hold back (`_make_tool_filter`).

use rustc_hash::FxHashSet;

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{mcp_servers_with, written, written_or_empty};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::tools::fits_pattern;
use crate::yaml::Kind;

/// Trying each excluded tool against a longer list would not be linear.
const MOST_PATTERNS: usize = 100;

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
    let included: Vec<&str> = include.items().chain([include]).filter_map(|tool| tool.resolved().as_str()).collect();
    let names: FxHashSet<&str> = included.iter().copied().collect();
    let takes_patterns = !cx.release.is_within(Quirk::McpFiltersAreWholeNames.range());
    let patterns: Vec<&str> =
        included.into_iter().filter(|item| takes_patterns && item.contains('*')).take(MOST_PATTERNS).collect();
    for tool in exclude.items().chain([exclude]) {
        let Some(name) = tool.node.as_str() else { continue };
        let (predicate, help) = if names.contains(name) {
            ("is in `include` too, which wins, so the tool is offered", "remove it from `include`")
        } else if patterns.iter().any(|pattern| fits_pattern(name, pattern)) {
            let help = "narrow `include`; beside it, `exclude` is not read";
            ("fits a pattern in `include`, which wins, so the tool is offered", help)
        } else {
            continue;
        };
        cx.report(tool.finding_at_key(&RULE, Severity::Error, predicate).help(help));
    }
}

fn empty_include<'t>(cx: &Context<'t>, tools: &Setting<'_, 't>) -> Option<Diagnostic> {
    let include = written_or_empty(cx, &tools.get("include"))?;
    if include.node.kind() != Kind::List || !include.node.is_empty() {
        return None;
    }
    // Beside an `exclude` it is a blank of the template in Hermes's docs.
    let quirk = Quirk::EmptyMcpIncludeAdmitsAll;
    if tools.get("exclude").origin().is_some() || !cx.release.has(quirk) {
        return None;
    }
    let note = cx.release.accepted_note(quirk.range().until);
    let predicate = format!("is empty, which filters nothing, so every tool is offered{note}");
    let finding = include.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("list the tools that you want, or write `enabled: false` for the server"))
}
