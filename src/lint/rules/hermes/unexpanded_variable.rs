//! MCP servers are often copied from an editor, which has variables of its own.

use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{mcp_servers_where, written};
use crate::lint::rules::unexpanded_variable::RULE;
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Node;

pub fn check(cx: &mut Context) {
    if !cx.release.has(Quirk::McpKeepsEditorVariables) {
        return;
    }
    let has_variable = |args: Node| args.items().any(|argument| editor_variable(argument).is_some());
    for server in mcp_servers_where(cx, |server| server.get("args").is_some_and(has_variable)) {
        if let Some(args) = written(cx, &server.get("args")) {
            cx.report(args.items().find_map(|argument| check_argument(cx, &argument)));
        }
    }
}

fn editor_variable(argument: Node) -> Option<&'static str> {
    ["${workspaceFolder}", "${userHome}"].into_iter().find(|variable| argument.resolved().text().contains(variable))
}

fn check_argument(cx: &Context, argument: &Field) -> Option<Diagnostic> {
    let variable = editor_variable(argument.node)?;
    let note = cx.release.accepted_note(Quirk::McpKeepsEditorVariables.range().until);
    let predicate = format!("holds `{variable}`, which only an editor sets, so the server gets that very text{note}");
    Some(argument.finding(&RULE, Severity::Warning, predicate).help("write the path itself"))
}
