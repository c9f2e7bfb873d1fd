use super::helpers::{error_if_catalogued, mcp_servers_with, renaming, written};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "unmatchable-pattern",
    summary: "A name or pattern is compared in a way that nothing can match.",
    explanation: "Hermes keeps the entry, and never finds anything that it applies to:

- An MCP server's `include` and `exclude` hold whole names, so `delete_*` matches no tool.
- Quick commands are looked up in lower case and without the slash, so `/Deploy` can never be typed.

It is an error on the releases that are known to compare in this way. The fix renames a quick command. That makes it \
run, so it needs `--unsafe`.",
    bad: "mcp_servers:\n  notes:\n    command: notes-server\n    tools:\n      exclude: [delete_*]\n",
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
        let finding = command.finding_at_key(&RULE, error_if_catalogued(cx), predicate);
        cx.report(finding.help("write the name that way").fix(renaming(&command, &typed)));
    }
}

fn mcp_filters(cx: &mut Context) {
    if !cx.release.has(Quirk::McpFiltersAreWholeNames) {
        return;
    }
    for server in mcp_servers_with(cx, "tools") {
        let tools = server.get("tools");
        for name in ["include", "exclude"] {
            let Some(filter) = written(cx, &tools.get(name)) else { continue };
            // A filter may be one name in place of a list.
            for tool in filter.items().chain([filter]) {
                if tools.is_map() && tool.node.text().contains('*') {
                    let predicate = "is compared as a whole name and not as a pattern, so it matches no tool";
                    cx.report(tool.finding(&RULE, Severity::Error, predicate).help("list each tool by its name"));
                }
            }
        }
    }
}
