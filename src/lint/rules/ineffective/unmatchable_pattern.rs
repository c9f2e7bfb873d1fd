use super::helpers::{mcp_servers_with, renaming, written};
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::tools::is_pattern;
use crate::model::variables::has_reference;

pub static RULE: Rule = Rule {
    name: "unmatchable-pattern",
    summary: "A name or pattern is compared in a way that nothing can match.",
    explanation: "Hermes keeps the entry, and never finds anything that it applies to:

- An MCP server's `include` and `exclude` take no regular expressions. On 0.19.0 they hold whole names, so `delete_*` \
matches no tool either.
- Quick commands are looked up in lower case and without the slash, so `/Deploy` can never be typed.

The fix renames a quick command. That makes it run, so it needs `--unsafe`.",
    bad: "mcp_servers:\n  notes:\n    command: notes-server\n    tools:\n      exclude: [delete_.*]\n",
    good: "mcp_servers:\n  notes:\n    command: notes-server\n    tools:\n      exclude: [delete_note]\n",
};

pub fn check(cx: &mut Context) {
    quick_commands(cx);
    mcp_filters(cx);
}

fn quick_commands(cx: &mut Context) {
    let Some(commands) = written(cx, &cx.effective.at(&["quick_commands"])) else { return };
    for command in commands.entries() {
        let typed = command.name().trim_start_matches('/').to_lowercase();
        if typed == command.name() || typed.is_empty() {
            continue;
        }
        let predicate = "can never be typed, since names are looked up in lower case and without the slash";
        let finding = command.finding_at_key(&RULE, Severity::Error, predicate);
        cx.report(finding.help("write the name that way").fix(renaming(&command, &typed)));
    }
}

fn mcp_filters(cx: &mut Context) {
    for server in mcp_servers_with(cx, "tools") {
        let tools = server.get("tools");
        for name in ["include", "exclude"] {
            let Some(filter) = written(cx, &tools.get(name)).filter(|_| tools.is_map()) else { continue };
            // A filter may be one name in place of a list.
            for tool in filter.items().chain([filter]) {
                cx.report(mcp_pattern(cx, &tool));
            }
        }
    }
}

fn mcp_pattern(cx: &Context, tool: &Field) -> Option<Diagnostic> {
    // A list that is kept as a string has a rule of its own.
    let text = tool.node.as_str().filter(|text| !text.starts_with('[') && !has_reference(text))?;
    let is_regex = text.starts_with('^') || text.ends_with('$') || text.contains('|') || text.contains("_.*");
    let quirk = Quirk::McpFiltersAreWholeNames;
    if cx.release.has(quirk) && (is_regex || is_pattern(text)) {
        let note = cx.release.accepted_note(quirk.range().until.filter(|_| !is_regex));
        let predicate = format!("is compared as a whole name and not as a pattern, so it matches no tool{note}");
        return Some(tool.finding(&RULE, Severity::Error, predicate).help("list each tool by its name"));
    }
    let predicate = "is a regular expression, but is read as a shell pattern, so it matches no tool";
    is_regex.then(|| tool.finding(&RULE, Severity::Error, predicate).help("write `*` for any text, as in `delete_*`"))
}
