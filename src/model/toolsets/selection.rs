//! The tools that a platform gets. Hermes first selects toolsets by name, and then subtracts tools.

use std::collections::BTreeSet;

use super::setup::Setup;
use crate::catalog::toolsets::{self, CORE, Toolset, ToolsetKind};
use crate::catalog::{Quirk, Release};

type Tools = BTreeSet<&'static str>;
type Names = BTreeSet<String>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    /// The built-in tools, before Hermes drops those whose check fails.
    pub tools: Tools,
    pub servers: Names,
    pub has_context_engine: bool,
}

impl Selection {
    /// On the newest of the setup's releases.
    pub fn of(setup: &Setup, platform: &str, disabled: &Names) -> Selection {
        let selector = Selector { setup, platform, release: setup.release.only_newest() };
        let names = selector.without(selector.selected_names(), disabled);
        let mut tools: Tools = names.iter().flat_map(|name| selector.tools_of(name)).collect();
        let mut servers = selector.named_servers(&names);
        // The API server leaves out the second step.
        if platform != "api_server" {
            tools =
                &tools - &selector.removed_by(disabled.iter().map(String::as_str).chain(selector.always_disabled()));
            servers = &servers - &selector.named_servers(disabled);
        }
        for reserved in selector.of_kind(ToolsetKind::Reserved) {
            tools.retain(|tool| !reserved.tools.contains(tool));
        }
        if selector.release.has(Quirk::BrowserExecNeedsTerminal) && !tools.contains("terminal") {
            tools.remove("browser_exec");
        }
        Selection { tools, servers, has_context_engine: names.contains("context_engine") }
    }
}

/// The tools that go when this name is disabled. A bundle spares the core tools, and so does `coding`.
pub fn removed_by(name: &str, release: Release) -> Tools {
    let is_bundle = toolsets::find(name, release).is_some_and(|toolset| toolset.kind == ToolsetKind::Bundle);
    let tools = tools_of(name, release);
    if is_bundle || name == "coding" { &tools - &tools_of(CORE, release) } else { tools }
}

pub fn is_everything(name: &str) -> bool {
    matches!(name, "all" | "*")
}

fn tools_of(name: &str, release: Release) -> Tools {
    match toolsets::find(name, release) {
        Some(toolset) => toolset.all_tools(release).collect(),
        None if is_everything(name) => toolsets::tools(release).map(|tool| tool.name).collect(),
        None => Tools::new(),
    }
}

fn is_covered(toolset: &Toolset, tools: &Tools) -> bool {
    let mut needed = toolset.tools.iter().filter(|tool| !toolset.late.contains(tool)).peekable();
    needed.peek().is_some() && needed.all(|tool| tools.contains(tool))
}

struct Selector<'a> {
    setup: &'a Setup,
    platform: &'a str,
    /// A single one.
    release: Release,
}

impl Selector<'_> {
    fn kind(&self, name: &str) -> Option<ToolsetKind> {
        toolsets::find(name, self.release).map(|toolset| toolset.kind)
    }

    fn of_kind(&self, kind: ToolsetKind) -> impl Iterator<Item = &'static Toolset> + use<> {
        toolsets::all(self.release).filter(move |toolset| toolset.kind == kind)
    }

    fn tools_of(&self, name: &str) -> Tools {
        tools_of(name, self.release)
    }

    /// The first step knows the bundles of plugins and not the legacy names; the second, the other way round.
    fn covered_by(&self, name: &str) -> Tools {
        match self.kind(name) {
            Some(ToolsetKind::Legacy) => Tools::new(),
            None if toolsets::is_plugin_bundle(name, self.release) => self.tools_of(CORE),
            _ => self.tools_of(name),
        }
    }

    /// The tools that go when these names are disabled.
    fn removed_by<'n>(&self, names: impl Iterator<Item = &'n str>) -> Tools {
        names.flat_map(|name| removed_by(name, self.release)).collect()
    }

    /// What the scheduler disables for every job.
    fn always_disabled<'n>(&self) -> Vec<&'n str> {
        if self.platform != "cron" {
            return Vec::new();
        }
        let may_schedule = self.setup.lets_jobs_schedule && self.release.has(Quirk::CronMaySchedule);
        let mut names = vec!["clarify"];
        names.extend((!may_schedule).then_some("cronjob"));
        names.extend(self.release.has(Quirk::CronLacksMemory).then_some("memory"));
        names
    }

    fn named_servers(&self, names: &Names) -> Names {
        let has_all = names.iter().any(|name| is_everything(name));
        let is_named = |name: &&String| has_all || names.contains(*name) || names.contains(&format!("mcp-{name}"));
        self.setup.servers.iter().filter(is_named).cloned().collect()
    }

    /// The end of the first step. Later releases also drop each name that the second step would leave without a tool.
    fn without(&self, mut names: Names, disabled: &Names) -> Names {
        names.retain(|name| !disabled.contains(name));
        if disabled.is_empty() || self.release.has(Quirk::DisabledToolsetsGoByName) {
            return names;
        }
        let (lost_tools, lost_servers) =
            (self.removed_by(disabled.iter().map(String::as_str)), self.named_servers(disabled));
        names.retain(|name| {
            let tools = if self.kind(name) == Some(ToolsetKind::Legacy) { Tools::new() } else { self.tools_of(name) };
            let servers = self.servers_of(name);
            let is_emptied = tools.is_subset(&lost_tools) && servers.iter().all(|&name| lost_servers.contains(name));
            !is_emptied || (tools.is_empty() && servers.is_empty())
        });
        names
    }

    fn servers_of(&self, name: &str) -> Vec<&String> {
        let servers = &self.setup.servers;
        if is_everything(name) {
            return servers.iter().collect();
        }
        [name].into_iter().chain(name.strip_prefix("mcp-")).filter_map(|name| servers.get(name)).collect()
    }

    /// The platform's own list, or else its bundle.
    fn list(&self, bundle: &str) -> Names {
        let mut list = self.setup.lists.get(self.platform).cloned().unwrap_or_else(|| [bundle.to_owned()].into());
        if !self.release.has(Quirk::HermesIsNoToolset) && list.remove("hermes") {
            list.extend([CORE, "hermes-api-server"].map(str::to_owned));
        }
        list
    }

    /// The first step, up to the subtraction of disabled names.
    fn selected_names(&self) -> Names {
        let (setup, bundle) = (self.setup, toolsets::default_bundle(self.platform));
        let (list, default_tools) = (self.list(&bundle), self.covered_by(&bundle));
        let built_in = self.configurable(&list, &default_tools).into_iter().chain(self.native(&default_tools));
        let mut names: Names = built_in.map(str::to_owned).collect();
        if setup.has_context_engine && !list.is_empty() {
            names.insert("context_engine".into());
        }
        if setup.unlocks_kanban && !setup.lists.contains_key(self.platform) && self.release.has(Quirk::KanbanIsListed) {
            names.insert("kanban".into());
        }
        let (servers, others): (Vec<_>, Vec<_>) = list
            .iter()
            .filter(|name| self.kind(name) != Some(ToolsetKind::Configurable))
            .filter(|name| !toolsets::is_default_bundle(name, self.release))
            .partition(|name| setup.servers.contains(*name));
        names.extend(others.into_iter().cloned());
        if !list.contains("no_mcp") {
            // To list one server is to leave out the others.
            names
                .extend(if servers.is_empty() { setup.servers.iter().collect() } else { servers }.into_iter().cloned());
        }
        names
    }

    /// The configurable toolsets that the list names, or whose tools its other names cover.
    fn configurable(&self, list: &Names, default_tools: &Tools) -> Vec<&'static str> {
        let (setup, platform) = (self.setup, self.platform);
        let is_choice = |name: &String| match self.kind(name) {
            Some(ToolsetKind::Plugin) => self.release.has(Quirk::PluginToolsetMakesListExplicit),
            kind => kind == Some(ToolsetKind::Configurable),
        };
        let is_explicit = list.iter().any(is_choice);
        let groups = list.iter().filter(|name| !is_choice(name) && (!is_explicit || self.kind(name).is_some()));
        let covered: Tools = groups.flat_map(|name| self.covered_by(name)).collect();
        let is_for_discord = |toolset: &Toolset| matches!(toolset.name, "discord" | "discord_admin");
        let is_opted_in = |toolset: &Toolset| match toolset.name {
            _ if is_for_discord(toolset) => setup.lists.contains_key(platform),
            "homeassistant" if setup.has_home_assistant_token => true,
            name => !toolset.opt_in || name == platform,
        };
        let was_offered = |name| setup.offered.get(platform).is_some_and(|offered| offered.contains(name));
        let joins = |toolset: &Toolset| match toolset.name {
            "x_search" => !is_explicit && setup.has_xai_key,
            name => is_explicit && toolset.joins_lists && !was_offered(name) && is_covered(toolset, default_tools),
        };
        let is_selected = |toolset: &&Toolset| {
            list.contains(toolset.name) || joins(toolset) || (is_covered(toolset, &covered) && is_opted_in(toolset))
        };
        let offered = self.of_kind(ToolsetKind::Configurable);
        let allowed = offered.filter(|toolset| !is_for_discord(toolset) || platform == "discord");
        allowed.filter(is_selected).map(|toolset| toolset.name).collect()
    }

    /// The toolsets of a platform's bundle that `hermes tools` does not offer. No list can leave them out.
    fn native(&self, default_tools: &Tools) -> Vec<&'static str> {
        let has_own_tools = |toolset: &Toolset| {
            let mut owners = toolset.tools.iter().filter_map(|tool| toolsets::owner(tool, self.release));
            owners.any(|owner| owner.name == toolset.name)
        };
        let covered = self.of_kind(ToolsetKind::Extra).filter(|toolset| is_covered(toolset, default_tools));
        covered.filter(|toolset| has_own_tools(toolset)).map(|toolset| toolset.name).collect()
    }
}
