//! How often each tool and toolset was called.

use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::Release;
use crate::catalog::toolsets::{self, Toolset, ToolsetKind};

pub const SECONDS_A_DAY: f64 = 86_400.0;

/// The tools through which Hermes offers those that it has deferred.
pub const BRIDGE_TOOLS: [&str; 3] = ["tool_call", "tool_describe", "tool_search"];

/// Times are Unix seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub calls: u64,
    pub first: Option<f64>,
    pub last: Option<f64>,
}

impl Tally {
    pub fn one(time: Option<f64>) -> Tally {
        Tally { calls: 1, first: time, last: time }
    }

    pub fn add(&mut self, other: Tally) {
        self.calls += other.calls;
        self.first = self.first.into_iter().chain(other.first).reduce(f64::min);
        self.last = self.last.into_iter().chain(other.last).reduce(f64::max);
    }

    /// The whole days from the first call to the last.
    pub fn days(self) -> u64 {
        self.first.zip(self.last).map_or(0, |(first, last)| ((last - first) / SECONDS_A_DAY) as u64)
    }
}

/// With less history than this, a toolset or a skill may simply not have been needed yet.
#[derive(Clone, Copy, Debug)]
pub struct Floor {
    pub calls: u64,
    pub days: u64,
}

impl Floor {
    pub const DEFAULT: Floor = Floor { calls: 200, days: 7 };

    pub fn is_met_by(self, history: Tally) -> bool {
        history.calls >= self.calls && history.days() >= self.days
    }
}

/// The calls of a history.
#[derive(Clone, Debug, Default)]
pub struct Calls {
    /// Those that the model made itself.
    pub total: Tally,
    /// With those that its scripts made.
    pub by_tool: BTreeMap<String, Tally>,
    /// Those that load or change a skill, by the name that they give.
    pub by_skill: BTreeMap<String, Tally>,
    /// Where the conversations were held: a platform, or such as `acp` and `subagent`.
    pub sources: BTreeSet<String>,
}

impl Calls {
    pub fn count(&mut self, tool: &str, tally: Tally) {
        match self.by_tool.get_mut(tool) {
            Some(known) => known.add(tally),
            None => drop(self.by_tool.insert(tool.to_owned(), tally)),
        }
    }

    pub fn absorb(&mut self, other: &Calls) {
        self.total.add(other.total);
        other.by_tool.iter().for_each(|(tool, tally)| self.count(tool, *tally));
        other.by_skill.iter().for_each(|(skill, tally)| self.by_skill.entry(skill.clone()).or_default().add(*tally));
        self.sources.extend(other.sources.iter().cloned());
    }
}

/// Calls by the name that would disable them.
#[derive(Debug, Default)]
pub struct Usage {
    pub total: Tally,
    by_toolset: BTreeMap<String, Tally>,
    /// The called tools of each MCP server, without their prefix and [`underscored`].
    by_server: BTreeMap<String, BTreeSet<String>>,
    /// Called tools of no known toolset or server: those of plugins, and those that the model made up.
    pub foreign: BTreeMap<String, Tally>,
    /// An MCP tool was called that fits none of the servers, so it may be that of one which was renamed.
    pub has_stray_server_calls: bool,
}

impl Usage {
    pub fn new(calls: &Calls, servers: &BTreeSet<String>, release: Release) -> Usage {
        let mut usage = Usage { total: calls.total, ..Usage::default() };
        let mut server_tools = BTreeMap::<String, Tally>::new();
        for (tool, &tally) in &calls.by_tool {
            if let Some(toolset) = toolset_of(tool, release) {
                usage.by_toolset.entry(toolset.to_owned()).or_default().add(tally);
            } else if tool.starts_with("mcp_") || tool.starts_with("mcp.") {
                server_tools.entry(underscored(tool)).or_default().add(tally);
            } else if !BRIDGE_TOOLS.contains(&tool.as_str()) {
                usage.foreign.insert(tool.clone(), tally);
            }
        }
        let mut claimed = BTreeSet::new();
        for server in servers {
            let name = underscored(server);
            // Earlier releases wrote single underscores, which is also what Codex's dots have become.
            for prefix in [format!("mcp__{name}__"), format!("mcp_{name}_")] {
                let own = server_tools.range(prefix.clone()..).take_while(|(tool, _)| tool.starts_with(&prefix));
                for (tool, &tally) in own {
                    usage.by_toolset.entry(server.clone()).or_default().add(tally);
                    usage.by_server.entry(server.clone()).or_default().insert(tool[prefix.len()..].to_owned());
                    claimed.insert(tool);
                }
            }
        }
        usage.has_stray_server_calls = claimed.len() < server_tools.len();
        usage
    }

    pub fn of(&self, toolset: &str) -> Tally {
        self.by_toolset.get(toolset).copied().unwrap_or_default()
    }

    pub fn called_tools_of(&self, server: &str) -> Option<&BTreeSet<String>> {
        self.by_server.get(server)
    }
}

/// A name as it stands in that of an MCP tool.
pub fn underscored(name: &str) -> String {
    name.replace(|char: char| !char.is_ascii_alphanumeric(), "_")
}

/// The tool of Hermes that a recorded name stands for. The Codex runtime has names of its own.
fn own_name(recorded: &str) -> &str {
    match recorded {
        "exec_command" => "terminal",
        "apply_patch" => "patch",
        name if name.starts_with("connectors__") => "manage_connections",
        name => name.strip_prefix("mcp.hermes-tools.").unwrap_or(name),
    }
}

/// A history spans updates. One to a release that we do not know may add tools, so those go by their first word.
fn toolset_of(recorded: &str, release: Release) -> Option<&'static str> {
    let tool = own_name(recorded);
    let owner = |tool| toolsets::owner_on_any_release(tool, release);
    let by_first_word = || {
        let word = tool.split('_').next()?;
        let is_basic = |toolset: &&Toolset| toolset.kind == ToolsetKind::Configurable || toolset.name == "kanban";
        owner(word).or_else(|| toolsets::find(word, release).filter(is_basic))
    };
    owner(tool).or_else(by_first_word).map(|toolset| toolset.name)
}
