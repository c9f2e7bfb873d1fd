use std::collections::BTreeSet;

use super::helpers::{written, written_or_empty};
use crate::catalog::Quirk;
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::toolsets::{DISABLED_KEY, LISTS_KEY, Selection, browser, is_protected};
use crate::yaml::Kind;

pub static RULE: Rule = Rule {
    name: "ineffective-toolset",
    summary: "A list of toolsets selects or removes nothing, or more than it names.",
    explanation: "The agent ends up with other tools than the list suggests:

- The root `toolsets` list does not decide which tools the agent has. `platform_toolsets` does, and an empty list there \
leaves the CLI with none.
- From 0.21.3 on, `kanban` in the root list does not reach a platform that has a list of its own.
- Disabling `hermes-cli` or `coding` removes no tool. Before 0.21.3, disabling `mcp-NAME` leaves the server on in the TUI \
and the API server.
- Disabling `memory` also takes away the tools of a memory provider. Before 0.21.3, disabling `browser` takes \
`web_search` from a search backend.

It is a warning, since the result may be what you want. `asmeant tools` shows what each platform gets. The fixes move \
the root list to `platform_toolsets.cli` and drop the prefix `mcp-`, and need `--unsafe`.",
    bad: "toolsets: [file, web]\n",
    good: "platform_toolsets:\n  cli: [file, web]\n",
};

pub fn check(cx: &mut Context) {
    cx.report(root_list(cx));
    cx.report(unlisted_kanban(cx));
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
    let cli = cx.effective.at(&[LISTS_KEY, "cli"]);
    let Some(cli_list) = cx.effective.toolsets().lists.remove("cli") else {
        let predicate = "is not where Hermes chooses tools, so the agent has the default toolsets and not these";
        let help = "move the list to `platform_toolsets.cli`, and write one for each other platform";
        let fix = cli.origin().is_none().then(|| move_to_cli(&list)).flatten();
        return Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help(help).fix(fix));
    };
    let names: BTreeSet<_> = list.items().map(|item| item.node.text()).filter(|&name| name != "kanban").collect();
    if names.into_iter().eq(cli_list.iter().filter(|&name| name != "kanban")) {
        return None;
    }
    let predicate = "is not where Hermes chooses tools, so the CLI has those of `platform_toolsets.cli` and not these";
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("put what you want into `platform_toolsets.cli`, and remove this list"))
}

/// A root list with `kanban` is copied, since some releases look for that name only there.
fn move_to_cli(list: &Field) -> Option<Fix> {
    let root = list.node.tree().root();
    let (map, path) = match root.get(LISTS_KEY) {
        Some(lists) if lists.kind() == Kind::Map || lists.is_null() => (lists, vec!["cli".into()]),
        Some(_) => return None,
        None => (root, vec![LISTS_KEY.into(), "cli".into()]),
    };
    let mut operations = Vec::new();
    let value = if list.items().any(|item| item.node.text() == "kanban") {
        Draft::from(list.node.value())
    } else {
        operations.push(Operation::Remove(list.written.id()));
        Draft::Existing(list.written.id())
    };
    operations.push(Operation::Insert { map: map.id(), path, value });
    Some(Fix::new("List them under `platform_toolsets.cli`", operations))
}

fn unlisted_kanban(cx: &Context) -> Option<Diagnostic> {
    let list = written(cx, &cx.effective.at(&["toolsets"]))?;
    let item = list.items().find(|item| item.node.text() == "kanban")?;
    let setup = cx.effective.toolsets();
    let has_board = |platform: &String| Selection::of(&setup, platform, &BTreeSet::new()).tools.contains("kanban_show");
    if setup.platforms([].into_iter()).iter().any(has_board) {
        return None;
    }
    let predicate = format!(
        "is `kanban`, which Hermes {} gives only to a platform without a list of its own, so the CLI has no kanban tools",
        Quirk::KanbanIsListed.range()
    );
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help("add `kanban` to `platform_toolsets.cli` too"))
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
    let name = item.node.text();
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
    if !cx.release.has(Quirk::DisabledToolsetsGoByName) || !is_server(bare_name) || is_server(name) {
        return None;
    }
    let predicate = "has the prefix `mcp-`, so the server stays enabled in the TUI and the API server".to_owned()
        + &cx.release.accepted_note(Quirk::DisabledToolsetsGoByName.range().until);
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
    let predicate = format!(
        "is `browser`, which {}{}, so the backend under `web` searches nothing",
        browser::SIDE_EFFECT,
        browser::releases(cx.release)
    );
    let help = format!("{}, or leave `browser` out of `platform_toolsets`", browser::remedy(cx.release));
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}

fn lost_memory_tools(cx: &Context, disabled: &Field) -> Option<Diagnostic> {
    let item = disabled.items().find(|item| item.node.text() == "memory")?;
    if !cx.effective.at(&["memory", "provider"]).is_set() {
        return None;
    }
    let predicate = "is `memory`, which also takes the tools of `memory.provider` away";
    let help = "to turn off only the built-in memory, write `memory_enabled: false` and `user_profile_enabled: false`";
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}
