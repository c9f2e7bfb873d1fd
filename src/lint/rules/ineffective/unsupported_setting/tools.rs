//! What a web backend, a local MCP server or the runner of hooks cannot do.

use super::RULE;
use crate::catalog::own_names::OwnName;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{mcp_servers_with, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::tools::unquoted_parts;

pub fn check(cx: &mut Context) {
    cx.report(extract_backend(cx));
    for key in ["headers", "identity_header"] {
        for server in mcp_servers_with(cx, key) {
            cx.report(header_without_address(cx, &server, key));
        }
    }
    for event in cx.effective.at(&["hooks"]).entries() {
        let Some(hooks) = written(cx, &event) else { continue };
        for hook in hooks.items() {
            cx.report(shell_syntax(&hook));
        }
    }
}

fn extract_backend(cx: &Context) -> Option<Diagnostic> {
    let backend = written(cx, &cx.effective.at(&["web", "extract_backend"]))?;
    if !OwnName::SearchOnlyBackend.has(backend.node.text(), cx.release) {
        return None;
    }
    let predicate = format!("is {}, which can only search, so it extracts no page", cx.show(backend.node));
    Some(
        backend
            .finding(&RULE, Severity::Warning, predicate)
            .help("write a backend that does, such as firecrawl, exa or parallel"),
    )
}

fn header_without_address<'t>(cx: &Context<'t>, server: &Setting<'_, 't>, key: &str) -> Option<Diagnostic> {
    if !server.get("command").is_set() || server.get("url").origin().is_some() {
        return None;
    }
    let predicate = "is sent only to a server with a `url`, so this one does not get it";
    let finding = written(cx, &server.get(key))?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("pass the value under `env` or `args`"))
}

fn shell_syntax(hook: &Field) -> Option<Diagnostic> {
    let command = hook.get("command")?;
    // What is in quotes may be meant for a shell that the command starts itself.
    let mut words = unquoted_parts(command.node.text()).flat_map(str::split_whitespace);
    let operator = words.find(|word| matches!(*word, "|" | "||" | "&&" | ">" | ">>" | "2>&1"))?;
    let predicate = format!("is run without a shell, so `{operator}` is only an argument");
    let finding = command.finding(&RULE, Severity::Error, predicate);
    Some(finding.help("wrap it in `sh -c '...'`, or move it into a script"))
}
