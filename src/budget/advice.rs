//! Which toolsets to disable. The list is one for all platforms, so a call on any of them keeps a toolset.

use std::collections::BTreeSet;

use super::servers;
use super::sheet::{Provider, Row, Sheet, Size};
use super::usage::{Usage, underscored};
use crate::catalog::{Quirk, Release, toolsets};
use crate::model::toolsets::{ServerTool, Setup, browser, is_everything};

#[derive(Debug, Default)]
pub struct Advice {
    /// The toolsets to do without.
    pub unused: BTreeSet<String>,
    /// The names that say so in `agent.disabled_toolsets`.
    pub names: Vec<String>,
    /// What else to know before following it.
    pub remarks: Vec<String>,
    pub includes: Vec<Include>,
}

/// Toolsets that something needs, which may run too seldom for the history to show its calls.
pub struct Demand {
    /// Completes "Kept, since ... it".
    pub reason: &'static str,
    pub names: BTreeSet<String>,
}

/// A `tools.include` for an MCP server that is partly used.
#[derive(Debug)]
pub struct Include {
    pub server: String,
    pub tools: Vec<String>,
    pub saved_bytes: u64,
}

impl Include {
    /// `None` also if a call fits none of its tools, since it may be meant for any of them.
    fn of(server: &str, setup: &Setup, usage: &Usage) -> Option<Include> {
        let (all, called) = (setup.server_tools.get(server)?, usage.called_tools_of(server)?);
        let is_kept = |tool: &&ServerTool| tool.name.as_ref().is_none_or(|name| called.contains(&underscored(name)));
        let tools = Vec::from_iter(all.iter().filter(is_kept).filter_map(|tool| tool.name.clone()));
        let known = BTreeSet::from_iter(tools.iter().map(|name| underscored(name)));
        let are_all_known =
            called.iter().all(|name| known.contains(name) || servers::ADDED_TOOLS.contains(&name.as_str()));
        let saved_bytes =
            servers::bytes(server, all, setup) - servers::bytes(server, all.iter().filter(is_kept), setup);
        (are_all_known && !tools.is_empty() && saved_bytes > 0).then(|| Include {
            server: server.to_owned(),
            tools,
            saved_bytes,
        })
    }
}

impl Advice {
    pub fn new(setup: &Setup, platforms: &[String], usage: &Usage, demands: &[Demand]) -> Advice {
        let mut advice = Advice::default();
        let demanded = Vec::from_iter(demands.iter().map(|demand| rows_of(&demand.names, setup)));
        let needs = Needs { usage, demanded: demanded.iter().flatten().cloned().collect() };
        let (mut seen, mut kept, mut servers) = (BTreeSet::new(), vec![Vec::new(); demands.len()], Vec::new());
        for row in platforms.iter().flat_map(|platform| Sheet::new(setup, platform, None).rows) {
            if !is_candidate(&row) || !seen.insert(row.name.clone()) {
                continue;
            }
            if usage.of(&row.name).calls > 0 {
                if !needs.demanded.contains(&row.name) && !usage.has_stray_server_calls {
                    advice.includes.extend(Include::of(&row.name, setup, usage));
                }
            } else if let Some(index) = demanded.iter().position(|rows| rows.contains(&row.name)) {
                kept[index].push(row.name);
            } else if matches!(row.provider, Provider::McpServer) && usage.has_stray_server_calls {
                servers.push(row.name);
            } else {
                advice.consider(row.name, setup, &needs);
            }
        }
        for (names, demand) in kept.iter().zip(demands) {
            advice.keep(names, demand.reason);
        }
        advice.keep(&servers, "calls to an unknown MCP server may be meant for");
        advice
    }

    fn keep(&mut self, names: &[String], reason: &str) {
        let them = if names.len() == 1 { "it" } else { "them" };
        self.remarks.extend((!names.is_empty()).then(|| format!("Kept, since {reason} {them}: {}.", names.join(", "))));
    }

    fn consider(&mut self, name: String, setup: &Setup, needs: &Needs) {
        let release = setup.release;
        let toolset = toolsets::find(&name, release);
        let costs_a_used_tool = release.each().any(|release| needs.has_a_tool_of(&name, release));
        let names = match name.as_str() {
            "memory" if setup.memory_provider.is_some() && !needs.usage.foreign.is_empty() => {
                return self.remarks.push("`memory` stays, since the memory plugin's tools would go with it.".into());
            }
            "browser" if costs_a_used_tool => browser::substitutes(release),
            // An MCP server may have any name, also one that stands for other tools.
            "all" | "*" => return,
            _ if costs_a_used_tool => return,
            name => vec![name],
        };
        let new: Vec<_> = names.into_iter().filter(|&name| !setup.disabled.contains(name)).map(str::to_owned).collect();
        if new.is_empty() {
            return;
        }
        if costs_a_used_tool {
            self.remarks.push(format!(
                "Disabling `browser` {}{}, so {}. They {}.",
                browser::SIDE_EFFECT,
                browser::releases(release),
                browser::remedy(release),
                browser::limits(release)
            ));
        }
        self.remarks
            .extend(toolset.and_then(|toolset| toolset.caveat).map(|caveat| format!("Without `{name}`, {caveat}.")));
        self.names.extend(new);
        self.unused.insert(name);
    }

    /// The setup once the advice is followed.
    pub fn applied_to(&self, setup: &Setup) -> Setup {
        let mut setup = setup.clone();
        setup.disabled.extend(self.names.iter().cloned());
        setup
    }
}

/// What speaks against disabling a toolset.
struct Needs<'a> {
    usage: &'a Usage,
    demanded: BTreeSet<String>,
}

impl Needs<'_> {
    fn has_a_tool_of(&self, name: &str, release: Release) -> bool {
        owners(name, release).any(|owner| self.usage.of(owner).calls > 0 || self.demanded.contains(owner))
    }
}

/// The toolsets that the tools of this name belong to first.
fn owners(name: &str, release: Release) -> impl Iterator<Item = &'static str> + use<> {
    let tools = toolsets::find(name, release).into_iter().flat_map(move |toolset| toolset.all_tools(release));
    tools.filter_map(move |tool| toolsets::owner(tool, release)).map(|owner| owner.name)
}

/// The rows that these names bring, which may be those of groups.
fn rows_of(names: &BTreeSet<String>, setup: &Setup) -> BTreeSet<String> {
    if names.iter().any(|name| is_everything(name)) {
        let built_in = toolsets::all(setup.release).map(|toolset| toolset.name.to_owned());
        return built_in.chain(setup.servers.iter().cloned()).collect();
    }
    let built_in = names.iter().flat_map(|name| owners(name, setup.release)).map(|name| -> &str { name });
    let servers = names.iter().flat_map(|name| [name.as_str(), name.trim_start_matches("mcp-")]);
    built_in.chain(servers).map(str::to_owned).collect()
}

/// What costs nothing is left alone, as are the tools of a context engine, which go by names that only it knows.
fn is_candidate(row: &Row) -> bool {
    let has_cost = match row.provider {
        Provider::Hermes(_) => row.size.is_some_and(|size| size != Size::default()),
        Provider::McpServer => true,
        Provider::ToolSearch | Provider::Plugin => false,
    };
    row.state.is_in_effect() && has_cost
}

/// What adds to a request, or decides its tools, beyond the toolsets that can be named.
pub fn out_of_reach(setup: &Setup, sources: &BTreeSet<String>) -> Vec<String> {
    let memory = setup.memory_provider.iter().map(|provider| {
        format!("The memory plugin `{provider}` injects tools that no toolset names. They go only with `memory`.")
    });
    let has_acp = sources.contains("acp") && setup.release.has(Quirk::AcpIgnoresDisabledToolsets);
    let acp = has_acp.then(|| {
        let note = setup.release.accepted_note(Quirk::AcpIgnoresDisabledToolsets.range().until);
        format!("Editors that connect over ACP do not read the list{note}.")
    });
    memory.chain(acp).collect()
}
