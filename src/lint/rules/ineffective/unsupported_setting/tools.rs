//! What a web backend or the runner of hooks cannot do.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::tools::SEARCH_ONLY_BACKENDS;

pub fn check(cx: &mut Context) {
    cx.report(extract_backend(cx));
    for event in cx.effective.at(&["hooks"]).entries() {
        let Some(hooks) = written(cx, &event) else { continue };
        for hook in hooks.items() {
            cx.report(shell_syntax(cx, &hook));
        }
    }
}

fn extract_backend(cx: &Context) -> Option<Diagnostic> {
    let backend = written(cx, &cx.effective.at(&["web", "extract_backend"]))?;
    if !SEARCH_ONLY_BACKENDS.contains(&backend.node.text()) {
        return None;
    }
    let predicate = format!("is {}, which can only search, so it extracts no page", cx.show(backend.node));
    Some(backend.finding(&RULE, Severity::Warning, predicate).help("write firecrawl, tavily, exa or parallel"))
}

fn shell_syntax(cx: &Context, hook: &Field) -> Option<Diagnostic> {
    let command = hook.get("command")?;
    // What is in quotes may be meant for a shell that the command starts itself.
    let unquoted = command.node.text().split(['\'', '"']).next()?;
    let operator = unquoted.split_whitespace().find(|word| matches!(*word, "|" | "||" | "&&" | ">" | ">>" | "2>&1"))?;
    let predicate = format!("is run without a shell, so `{operator}` is only an argument");
    let finding = command.finding(&RULE, Severity::error_if(cx.release.has(Quirk::HookRunsWithoutShell)), predicate);
    Some(finding.help("wrap it in `sh -c '...'`, or move it into a script"))
}
