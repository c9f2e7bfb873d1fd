//! The tools that a platform gets. Hermes 0.19.0 first selects toolsets by name, and then subtracts tools.

use std::collections::BTreeSet;

use super::setup::Setup;
use crate::catalog::toolsets::{self, Toolset, ToolsetKind};

type Tools = BTreeSet<&'static str>;

/// What the scheduler disables for every job, whatever the config says.
const DISABLED_FOR_CRON: [&str; 2] = ["clarify", "cronjob"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The built-in tools, before Hermes drops those whose check fails.
    pub tools: Tools,
    pub servers: BTreeSet<String>,
    pub has_context_engine: bool,
}

impl Selection {
    pub fn of(setup: &Setup, platform: &str, disabled: &BTreeSet<String>) -> Selection {
        let mut names = selected_names(setup, platform);
        names.retain(|name| !disabled.contains(name));
        let mut tools: Tools = names.iter().flat_map(|name| tools_of(name)).collect();
        let mut servers = BTreeSet::from_iter(named_servers(setup, &names).cloned());
        // The API server leaves out the second step.
        if platform != "api_server" {
            let always = DISABLED_FOR_CRON.into_iter().filter(|_| platform == "cron");
            for tool in disabled.iter().map(String::as_str).chain(always).flat_map(removed_by) {
                tools.remove(tool);
            }
            for server in named_servers(setup, disabled) {
                servers.remove(server);
            }
        }
        Selection { tools, servers, has_context_engine: names.contains("context_engine") }
    }
}

fn is_everything(name: &str) -> bool {
    matches!(name, "all" | "*")
}

fn is_kind(name: &str, kind: ToolsetKind) -> bool {
    toolsets::find(name).is_some_and(|toolset| toolset.kind == kind)
}

fn tools_of(name: &str) -> Tools {
    match toolsets::find(name) {
        Some(toolset) => toolset.tools.iter().copied().collect(),
        None if is_everything(name) => toolsets::tools().iter().map(|tool| tool.name).collect(),
        None => Tools::new(),
    }
}

/// Whether all its tools are core tools, which stay when a bundle is disabled.
pub fn is_protected(name: &str) -> bool {
    matches!(name, "hermes-cli" | "coding")
}

/// The tools that go when this name is disabled.
fn removed_by(name: &str) -> Tools {
    let spares_core = name == "coding" || is_kind(name, ToolsetKind::Bundle);
    if spares_core { &tools_of(name) - &tools_of("hermes-cli") } else { tools_of(name) }
}

fn named_servers<'a>(setup: &'a Setup, names: &'a BTreeSet<String>) -> impl Iterator<Item = &'a String> {
    let has_all = names.iter().any(|name| is_everything(name));
    setup.servers.iter().filter(move |&name| has_all || names.contains(name) || names.contains(&format!("mcp-{name}")))
}

/// The first step, up to the subtraction of disabled names.
fn selected_names(setup: &Setup, platform: &str) -> BTreeSet<String> {
    let bundle = toolsets::default_bundle(platform);
    let default = BTreeSet::from([bundle.clone()]);
    let list = setup.lists.get(platform).unwrap_or(&default);
    let built_in = configurable(setup, platform, list).into_iter().chain(native(&bundle));
    let mut names: BTreeSet<_> = built_in.map(str::to_owned).collect();
    if setup.has_context_engine && !list.is_empty() {
        names.insert("context_engine".into());
    }
    let (servers, others): (Vec<_>, Vec<_>) = list
        .iter()
        .filter(|name| !is_kind(name, ToolsetKind::Configurable) && !toolsets::is_default_bundle(name))
        .partition(|name| setup.servers.contains(*name));
    names.extend(others.into_iter().cloned());
    if !list.contains("no_mcp") {
        // To list one server is to leave out the others.
        names.extend(if servers.is_empty() { setup.servers.iter().collect() } else { servers }.into_iter().cloned());
    }
    names
}

/// The configurable toolsets that the list names, or whose tools its other names cover.
fn configurable(setup: &Setup, platform: &str, list: &BTreeSet<String>) -> Vec<&'static str> {
    let is_explicit = list.iter().any(|name| is_kind(name, ToolsetKind::Configurable));
    let covered: Tools = list
        .iter()
        .filter(|name| !is_kind(name, ToolsetKind::Configurable))
        .filter(|name| !is_explicit || toolsets::find(name).is_some())
        .flat_map(|name| covered_by(name))
        .collect();
    let is_for_discord = |toolset: &Toolset| matches!(toolset.name, "discord" | "discord_admin");
    let has_x_search = setup.has_xai_key && !is_explicit;
    let is_opted_in = |toolset: &Toolset| match toolset.name {
        _ if is_for_discord(toolset) => setup.lists.contains_key(platform),
        "homeassistant" if setup.has_home_assistant_token => true,
        name => !toolset.opt_in || name == platform,
    };
    let is_selected = |toolset: &&Toolset| {
        list.contains(toolset.name)
            || (toolset.name == "x_search" && has_x_search)
            || (is_covered(toolset, &covered) && is_opted_in(toolset))
    };
    let offered = toolsets::all().iter().filter(|toolset| toolset.kind == ToolsetKind::Configurable);
    let allowed = offered.filter(|toolset| !is_for_discord(toolset) || platform == "discord");
    allowed.filter(is_selected).map(|toolset| toolset.name).collect()
}

/// The toolsets of a platform's bundle that `hermes tools` does not offer. No list can leave them out.
fn native(bundle: &str) -> impl Iterator<Item = &'static str> + use<> {
    let covered = covered_by(bundle);
    let has_own_tools = |toolset: &Toolset| {
        toolset.tools.iter().filter_map(|tool| toolsets::owner(tool)).any(|owner| owner.name == toolset.name)
    };
    let extras = toolsets::all().iter().filter(|toolset| toolset.kind == ToolsetKind::Extra);
    extras.filter(move |toolset| is_covered(toolset, &covered) && has_own_tools(toolset)).map(|toolset| toolset.name)
}

/// The first step knows the bundles of plugins and not the legacy names; the second, the other way round.
fn covered_by(name: &str) -> Tools {
    match toolsets::find(name) {
        Some(toolset) if toolset.kind == ToolsetKind::Legacy => Tools::new(),
        None if toolsets::is_plugin_bundle(name) => tools_of("hermes-cli"),
        _ => tools_of(name),
    }
}

fn is_covered(toolset: &Toolset, tools: &Tools) -> bool {
    !toolset.tools.is_empty() && toolset.tools.iter().all(|tool| tools.contains(tool) || toolset.late.contains(tool))
}
