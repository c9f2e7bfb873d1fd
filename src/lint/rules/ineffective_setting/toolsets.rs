//! Lists of toolsets that select or remove nothing, or more than they name.

use super::{RULE, doubtful, is_set, text_of};
use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Kind;

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(root.get("toolsets").and_then(|list| root_list(&list)));
    if let Some(agent) = root.get("agent")
        && let Some(list) = agent.get("disabled_toolsets")
    {
        findings.extend(list.items().filter_map(|item| protected(&item).or_else(|| prefixed_server(cx, &item))));
        let listed =
            ["browser", "memory"].iter().filter_map(|name| list.items().find(|item| item.node.text() == *name));
        findings.extend(listed.filter_map(|item| takes_more(cx, &list, &item)));
    }
    if let Some(platforms) = root.get("platform_toolsets") {
        findings.extend(platforms.get("cli").and_then(|list| no_tools(&list)));
    }
    findings
}

fn root_list(list: &Field) -> Option<Diagnostic> {
    let names = || list.node.items().map(|item| item.resolved().text());
    let restricts = names().any(|name| name != "kanban")
        && !names().any(|name| matches!(name, "hermes-cli" | "hermes" | "all" | "*"));
    restricts.then(|| {
        list.finding_at_key(&RULE, Severity::Warning, "selects no tools, so every default toolset stays enabled")
            .help("list them under `platform_toolsets.cli`, and likewise for each other platform")
    })
}

fn protected(item: &Field) -> Option<Diagnostic> {
    let toolset = toolsets::find(item.node.text())?;
    matches!((toolset.kind, toolset.name), (ToolsetKind::Bundle, "hermes-cli") | (_, "coding")).then(|| {
        item.finding(
            &RULE,
            Severity::Warning,
            format!("is `{}`, whose tools are all protected, so it disables nothing", toolset.name),
        )
        .help("list the toolsets themselves, such as `terminal` and `file`")
    })
}

fn prefixed_server(cx: &Context, item: &Field) -> Option<Diagnostic> {
    let (name, servers) = (item.node.text(), cx.tree.root().get("mcp_servers")?);
    let bare =
        name.strip_prefix("mcp-").filter(|bare| servers.entry(bare).is_some() && servers.entry(name).is_none())?;
    let finding = doubtful(item, "has the prefix `mcp-`, so the server stays enabled in the TUI and the API server");
    (cx.release.has(Quirk::PrefixedServerStaysEnabled)).then(|| bad_value::suggesting(item, finding, Some(bare)))
}

/// Only where the file sets up what is lost, since most people who disable these do not miss it.
fn takes_more(cx: &Context, list: &Field, item: &Field) -> Option<Diagnostic> {
    let root = cx.tree.root();
    let (predicate, help) = match item.node.text() {
        "browser" if cx.release.has(Quirk::BrowserHoldsWebSearch) => {
            let has_search = root.get("web").is_some_and(|web| is_set(web, "backend") || is_set(web, "search_backend"));
            let is_wanted = has_search && !list.node.items().any(|other| matches!(other.text(), "web" | "search"));
            is_wanted.then_some((
                "is `browser`, which also takes `web_search` away, so the backend under `web` searches nothing",
                "disable `browser_tools` and `browser-cdp` instead, or leave `browser` out of `platform_toolsets`",
            ))?
        }
        "memory" if cx.release.has(Quirk::MemoryHoldsProviderTools) => {
            (!text_of(root.get("memory")?, "provider").is_empty()).then_some((
                "is `memory`, which also takes the tools of `memory.provider` away",
                "to turn off only the built-in memory, write `memory_enabled: false` and `user_profile_enabled: false`",
            ))?
        }
        _ => return None,
    };
    Some(doubtful(item, predicate).help(help))
}

/// A chat platform may be meant to go without tools, but hardly the CLI.
fn no_tools(list: &Field) -> Option<Diagnostic> {
    (list.node.kind() == Kind::List && list.node.is_empty()).then(|| {
        doubtful(list, "is an empty list, so the CLI gets none of the built-in tools")
            .help("remove the key to get the default toolsets")
    })
}
