use super::helpers::{written, written_or_empty};
use crate::catalog::{Quirk, toolsets};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::toolsets::{DISABLED_KEY, LISTS_KEY, browser, is_protected};
use crate::yaml::Kind;

pub static RULE: Rule = Rule {
    name: "ineffective-toolset",
    summary: "A list of toolsets selects or removes nothing, or more than it names.",
    explanation: "The agent ends up with other tools than the list suggests:

- The root `toolsets` list selects no tools. `platform_toolsets` does, and an empty list there leaves the CLI with none.
- Disabling `hermes-cli` or `coding` removes no tool, and disabling `mcp-NAME` leaves the server on in the TUI and the \
API server.
- Disabling `browser` or `memory` also takes away the tools of a search backend or memory provider that is set up.

It is a warning, since the result may be what you want. `asmeant tools` shows what each platform gets. The one fix \
drops the prefix `mcp-`, and needs `--unsafe`.",
    bad: "toolsets: [file, web]\n",
    good: "platform_toolsets:\n  cli: [file, web]\n",
};

pub fn check(cx: &mut Context) {
    cx.report(root_list(cx));
    cx.report(empty_cli_list(cx));
    let Some(disabled) = written(cx, &cx.effective.at(&DISABLED_KEY)) else { return };
    for item in disabled.items() {
        cx.report(protected_toolset(&item));
        cx.report(prefixed_server(cx, &item));
    }
    // These two speak only where the lost tools are set up, since most people who disable them miss nothing.
    cx.report(lost_web_search(cx, &disabled));
    cx.report(lost_memory_tools(cx, &disabled));
}

fn root_list(cx: &Context) -> Option<Diagnostic> {
    let list = written(cx, &cx.effective.at(&["toolsets"]))?;
    // `kanban` is the one name that Hermes looks for here.
    let is_only_kanban = list.items().all(|item| item.node.text() == "kanban");
    let asks_for_all = list.items().any(|item| matches!(item.node.text(), "hermes-cli" | "hermes" | "all" | "*"));
    if is_only_kanban || asks_for_all {
        return None;
    }
    let predicate = "selects no tools, so every default toolset stays enabled";
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("list them under `platform_toolsets.cli`, and likewise for each other platform"))
}

/// A chat platform may be meant to go without tools, but hardly the CLI.
fn empty_cli_list(cx: &Context) -> Option<Diagnostic> {
    let list = written_or_empty(cx, &cx.effective.at(&[LISTS_KEY, "cli"]))?;
    if list.node.kind() != Kind::List || !list.node.is_empty() {
        return None;
    }
    let predicate = "is an empty list, so the CLI gets none of the built-in tools";
    Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help("remove the key to get the default toolsets"))
}

fn protected_toolset(item: &Field) -> Option<Diagnostic> {
    let name = toolsets::find(item.node.text())?.name;
    if !is_protected(name) {
        return None;
    }
    let predicate = format!("is `{name}`, whose tools are all protected, so it disables nothing");
    let finding = item.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("list the toolsets themselves, such as `terminal` and `file`"))
}

fn prefixed_server(cx: &Context, item: &Field) -> Option<Diagnostic> {
    let name = item.node.text();
    let bare_name = name.strip_prefix("mcp-")?;
    let is_server = |name| cx.effective.at(&["mcp_servers", name]).origin().is_some();
    if !cx.release.has(Quirk::PrefixedServerStaysEnabled) || !is_server(bare_name) || is_server(name) {
        return None;
    }
    let predicate = "has the prefix `mcp-`, so the server stays enabled in the TUI and the API server";
    let finding = item.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(bad_value::suggesting(item, finding, Some(bare_name)))
}

fn lost_web_search(cx: &Context, disabled: &Field) -> Option<Diagnostic> {
    let item = disabled.items().find(|item| item.node.text() == "browser")?;
    let web = cx.effective.at(&["web"]);
    let has_backend = web.get("backend").is_set() || web.get("search_backend").is_set();
    let is_meant = disabled.items().any(|other| matches!(other.node.text(), "web" | "search"));
    if !cx.release.has(Quirk::BrowserHoldsWebSearch) || !has_backend || is_meant {
        return None;
    }
    let predicate =
        format!("is `browser`, which {}, so the backend under `web` searches nothing", browser::SIDE_EFFECT);
    let help = format!("{}, or leave `browser` out of `platform_toolsets`", browser::remedy());
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}

fn lost_memory_tools(cx: &Context, disabled: &Field) -> Option<Diagnostic> {
    let item = disabled.items().find(|item| item.node.text() == "memory")?;
    if !cx.release.has(Quirk::MemoryHoldsProviderTools) || !cx.effective.at(&["memory", "provider"]).is_set() {
        return None;
    }
    let predicate = "is `memory`, which also takes the tools of `memory.provider` away";
    let help = "to turn off only the built-in memory, write `memory_enabled: false` and `user_profile_enabled: false`";
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}
