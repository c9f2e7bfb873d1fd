//! Which toolsets to disable. The list is one for all platforms, so a call on any of them keeps a toolset.

use std::collections::BTreeSet;

use super::sheet::{Provider, Row, Sheet, Size};
use super::usage::Usage;
use crate::catalog::{Quirk, Release, toolsets};
use crate::model::toolsets::{Setup, browser};

#[derive(Debug, Default)]
pub struct Advice {
    /// The toolsets to do without.
    pub unused: BTreeSet<String>,
    /// The names that say so in `agent.disabled_toolsets`.
    pub names: Vec<String>,
    /// What else to know before following it.
    pub remarks: Vec<String>,
}

impl Advice {
    pub fn new(setup: &Setup, platforms: &[String], usage: &Usage) -> Advice {
        let mut advice = Advice::default();
        if !usage.total.is_evidence() {
            return advice;
        }
        let mut seen = BTreeSet::new();
        for row in platforms.iter().flat_map(|platform| Sheet::new(setup, platform, None).rows) {
            if is_candidate(&row) && usage.of(&row.name).calls == 0 && seen.insert(row.name.clone()) {
                advice.consider(row.name, setup, usage);
            }
        }
        advice
    }

    fn consider(&mut self, name: String, setup: &Setup, usage: &Usage) {
        let release = setup.release;
        let toolset = toolsets::find(&name, release);
        let costs_a_used_tool = release.each().any(|release| holds_a_used_tool(&name, release, usage));
        let names = match name.as_str() {
            "memory" if setup.memory_provider.is_some() && !usage.foreign.is_empty() => {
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
                browser::LIMIT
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

fn holds_a_used_tool(name: &str, release: Release, usage: &Usage) -> bool {
    let tools = toolsets::find(name, release).into_iter().flat_map(|toolset| toolset.all_tools(release));
    tools.filter_map(|tool| toolsets::owner(tool, release)).any(|owner| usage.of(owner.name).calls > 0)
}

/// What costs nothing is left alone, as are the tools of a context engine, which go by names that only it knows.
fn is_candidate(row: &Row) -> bool {
    let has_cost = matches!(row.provider, Provider::McpServer) || row.size.is_some_and(|size| size != Size::default());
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
