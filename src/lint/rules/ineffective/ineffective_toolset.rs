use std::collections::BTreeSet;

use super::helpers::{is_disabled, written, written_or_empty};
use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, CORE, ToolsetKind};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::toolsets::{DISABLED_KEY, LISTS_KEY, Selection, Setup, browser, is_everything, removed_by};
use crate::yaml::{Kind, Value};

pub static RULE: Rule = Rule {
    name: "ineffective-toolset",
    summary: "A list of toolsets selects or removes nothing, or more than it names.",
    explanation: "The agent ends up with other tools than the list suggests:

- The root `toolsets` list does not decide which tools the agent has. `platform_toolsets` does, and an empty list there \
leaves the CLI with none. From 0.21.3 and before 0.22.2, it gives the TUI all.
- From 0.21.3 on, `kanban` in the root list does not reach a platform that has a list of its own.
- `discord` and `discord_admin` work only in the list of `discord`.
- Disabling `coding`, `no_mcp`, `stt` or a bundle such as `hermes-cli` removes no tool. Before 0.21.3, disabling `mcp-NAME` leaves the server on in the TUI \
and the API server.
- From 0.20.4 on, disabling `browser_tools` leaves the newer tools of the browser on.
- Disabling `memory` also takes away the tools of a memory provider. Before 0.21.3, disabling `browser` takes \
`web_search` from a search backend.

It is a warning, since the result may be what you want. `asmeant tools` shows what each platform gets. The fixes move \
the root list to `platform_toolsets.cli`, or remove it where that exists, and drop the prefix `mcp-`, and need `--unsafe`.",
    bad: "toolsets: [file, web]\n",
    good: "platform_toolsets:\n  cli: [file, web]\n",
};

pub fn check(cx: &mut Context) {
    cx.report(root_list(cx));
    cx.report(unlisted_kanban(cx));
    cx.report(empty_cli_list(cx));
    for platform in cx.effective.at(&[LISTS_KEY]).entries().filter(|platform| platform.name() != "discord") {
        cx.report(written(cx, &platform).and_then(|list| discord_elsewhere(&list)));
    }
    let Some(disabled) = written(cx, &cx.effective.at(&DISABLED_KEY)) else { return };
    for item in disabled.items() {
        cx.report(protected_toolset(cx, &item));
        cx.report(server_keyword(&item));
        cx.report(prefixed_server(cx, &item));
    }
    cx.report(speech_switch(cx, &disabled));
    cx.report(half_disabled_browser(cx, &disabled));
    // These two speak only where the lost tools are set up, since most people who disable them miss nothing.
    cx.report(lost_web_search(cx, &disabled));
    cx.report(lost_memory_tools(cx, &disabled));
}

fn root_list(cx: &Context) -> Option<Diagnostic> {
    let list = written(cx, &cx.effective.at(&["toolsets"]))?;
    // `kanban` is the one name that Hermes looks for here.
    let names: BTreeSet<_> = list.items().map(|item| item.node.text()).filter(|&name| name != "kanban").collect();
    if names.is_empty() {
        return None;
    }
    if names.iter().any(|&name| matches!(name, CORE | "hermes") || is_everything(name)) {
        return unselected_extra(cx, &list);
    }
    let setup = cx.effective.toolset_lists();
    let Some(cli_list) = setup.lists.get("cli") else {
        let predicate = "is ignored when Hermes chooses tools, so the agent has all the default toolsets";
        let help = "move the list to `platform_toolsets.cli`, and write one for each other platform";
        let fix = cx.effective.at(&[LISTS_KEY, "cli"]).origin().is_none().then(|| move_to_cli(&list)).flatten();
        return Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help(help).fix(fix));
    };
    if names.into_iter().eq(cli_list.iter().filter(|&name| name != "kanban")) {
        return None;
    }
    let predicate = "is ignored when Hermes chooses tools, so the CLI has the toolsets of `platform_toolsets.cli`";
    let finding = list.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(
        finding
            .help("put what you want into `platform_toolsets.cli`, and remove this list")
            .fix(remove_root_list(&list)),
    )
}

/// A toolset that is off by default, and that only the root list adds to the default ones.
fn unselected_extra(cx: &Context, list: &Field) -> Option<Diagnostic> {
    let is_opt_in = |name| toolsets::find(name, cx.release).is_some_and(|toolset| toolset.opt_in);
    let extras: BTreeSet<_> =
        list.items().map(|item| item.node.text()).filter(|&name| name != "kanban" && is_opt_in(name)).collect();
    if extras.is_empty() {
        return None;
    }
    let setup = cx.effective.toolset_lists();
    // Keys in `.env`, which a repository lacks, switch these on.
    let is_automatic = |name| matches!(name, "homeassistant" | "x_search");
    let is_decided = |name| setup.disabled.contains(name) || setup.lists.values().any(|list| list.contains(name));
    let name =
        extras.into_iter().find(|&name| !is_automatic(name) && !name.starts_with("discord") && !is_decided(name))?;
    let item = list.items().find(|item| item.node.text() == name)?;
    let predicate =
        format!("is `{name}`, but Hermes ignores this list when it chooses tools, so that toolset stays off");
    let help = format!("list `{name}` in `platform_toolsets.cli`, beside the toolsets that you have now");
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}

/// `kanban` stays, since some releases look for that name only there.
fn remove_root_list(list: &Field) -> Fix {
    match list.items().any(|item| item.node.text() == "kanban") {
        true => list.rewrite("Keep only `kanban`", Value::List(vec![Value::String("kanban".into())])),
        false => Fix::new("Remove it", vec![Operation::Retract(list.written.id())]),
    }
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
    let mut predicate = "is an empty list, so the CLI gets none of the built-in tools".to_owned();
    if cx.release.has(Quirk::TuiTakesNoToolsetsAsAll) && cx.effective.toolset_lists().servers.is_empty() {
        predicate += &format!(", while the TUI of Hermes {} gets all", Quirk::TuiTakesNoToolsetsAsAll.range());
    }
    Some(list.finding_at_key(&RULE, Severity::Warning, predicate).help("remove the key to get the default toolsets"))
}

fn discord_elsewhere(list: &Field) -> Option<Diagnostic> {
    let item = list.items().find(|item| matches!(item.node.text(), "discord" | "discord_admin"))?;
    let predicate = format!("is `{}`, which Hermes gives only to Discord, so it adds no tools here", item.node.text());
    Some(item.finding_at_key(&RULE, Severity::Warning, predicate).help("list it in `platform_toolsets.discord`"))
}

fn protected_toolset(cx: &Context, item: &Field) -> Option<Diagnostic> {
    let name = item.node.text();
    let is_group = matches!(toolsets::find(name, cx.release)?.kind, ToolsetKind::Bundle | ToolsetKind::Composite);
    if !is_group || !removed_by(name, cx.release).is_empty() {
        return None;
    }
    let predicate = format!("is `{name}`, whose tools are all protected, so it disables nothing");
    let finding = item.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("list the toolsets themselves, such as `terminal` and `file`"))
}

fn server_keyword(item: &Field) -> Option<Diagnostic> {
    let predicate = "is `no_mcp`, which only a platform's list takes, so it disables no MCP server";
    let help = "list the servers by name, or add `no_mcp` to the lists in `platform_toolsets`";
    (item.node.text() == "no_mcp").then(|| item.finding(&RULE, Severity::Warning, predicate).help(help))
}

fn speech_switch(cx: &Context, disabled: &Field) -> Option<Diagnostic> {
    let item = disabled.items().find(|item| item.node.text() == "stt")?;
    // Hermes's own minimal setup lists every toolset, this one too.
    let is_generated = disabled.items().any(|other| other.node.text() == "context_engine");
    if is_generated || toolsets::find("stt", cx.release).is_none() || is_disabled(&cx.effective.at(&["stt"])) {
        return None;
    }
    let predicate = "is `stt`, which holds no tool, so voice messages are still transcribed";
    Some(item.finding(&RULE, Severity::Warning, predicate).help("write `enabled: false` under `stt`"))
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

/// The old name stands for the tools that the browser had then.
fn half_disabled_browser(cx: &Context, disabled: &Field) -> Option<Diagnostic> {
    let item = disabled.items().find(|item| item.node.text() == "browser_tools")?;
    let setup = cx.effective.toolsets();
    let newer_tool_on = |release| {
        let setup = Setup { release, ..setup.clone() };
        let platforms = setup.platforms([].into_iter());
        let mut tools = platforms.iter().flat_map(|platform| Selection::of(&setup, platform, &setup.disabled).tools);
        tools.find(|tool| *tool == "browser_exec" || tool.starts_with("browser_vault"))
    };
    // Where the oldest release needs these names, they are the best that the file can do.
    let tool = newer_tool_on(cx.release.each().next()?).and(newer_tool_on(cx.release))?;
    let predicate = format!("is `browser_tools`, an old name that leaves the browser's tool `{tool}` enabled");
    let finding = item.finding(&RULE, Severity::Warning, predicate);
    Some(match cx.release.has(Quirk::BrowserHoldsWebSearch) {
        true => finding.help("disable `browser-use` too"),
        false => finding.help("disable `browser`, which no longer takes `web_search` along"),
    })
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
