//! What each toolset adds to a request on one platform.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::servers;
use super::usage::BRIDGE_TOOLS;
use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, Tool, Toolset, ToolsetKind};
use crate::model::toolsets::Selection;
use crate::model::toolsets::Setup;

/// Each declaration brings a comma and a space into the array, or its brackets.
pub const SEPARATOR_BYTES: u64 = 2;

/// One byte in so many of Hermes's own declarations is a space after a comma or a colon.
const BYTES_PER_SPACE: u64 = 50;

/// The measured bytes of each toolset, from a Hermes that reports them.
pub type Breakdown = BTreeMap<String, u64>;

/// Where a [`Breakdown`] has the tools of no toolset: those for searching, and those that a plugin injects.
pub const UNATTRIBUTED: &str = "(unknown)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// What any install sends.
    pub bytes: u64,
    /// With the tools that are sent only when their check passes.
    pub ceiling: u64,
}

impl Size {
    fn new(bytes: u64, is_sure: bool) -> Size {
        Size { bytes: if is_sure { bytes } else { 0 }, ceiling: bytes }
    }

    pub fn less(self, other: Size) -> Size {
        Size { bytes: self.bytes.saturating_sub(other.bytes), ceiling: self.ceiling.saturating_sub(other.ceiling) }
    }
}

impl std::iter::Sum for Size {
    fn sum<I: Iterator<Item = Size>>(sizes: I) -> Size {
        sizes.fold(Size::default(), |sum, size| Size {
            bytes: sum.bytes.saturating_add(size.bytes),
            ceiling: sum.ceiling.saturating_add(size.ceiling),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    On,
    /// Only some of its tools are left.
    Partial,
    /// `agent.disabled_toolsets` takes it away.
    Disabled,
    /// The platform does not select it.
    Off,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            State::On => "on",
            State::Partial => "partial",
            State::Disabled => "disabled",
            State::Off => "off",
        }
    }

    pub fn is_in_effect(self) -> bool {
        self <= State::Partial
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Provider {
    Hermes(&'static Toolset),
    McpServer,
    /// The three tools that stand in for the deferred ones.
    ToolSearch,
    /// Only a measurement shows these.
    Plugin,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    pub provider: Provider,
    pub state: State,
    /// The built-in tools that are in effect.
    pub tools: Vec<&'static str>,
    /// `None` where only the running agent knows.
    pub size: Option<Size>,
    pub is_measured: bool,
    /// Those of its tools that are only a line in the list of `tool_search`.
    pub deferred: Vec<&'static str>,
    /// How many declarations any install sends for it.
    pub declared: u64,
    /// The part of `size` that `hermes chat -q` and `hermes -z` leave out.
    interactive_bytes: u64,
    /// The bytes of `size` as compact JSON, where the declarations are at hand.
    compact_bytes: Option<u64>,
    /// The part of `size` that a [`Breakdown`] does not have under this name.
    elsewhere: Size,
}

/// Those in effect come first, the largest at the top.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub rows: Vec<Row>,
}

impl Sheet {
    /// What a chat sends. A `breakdown` has to be one from [`Sheet::without_search`].
    pub fn new(setup: &Setup, platform: &str, breakdown: Option<&Breakdown>) -> Sheet {
        Sheet::priced(setup, platform, true, breakdown)
    }

    /// What `hermes prompt-size` should find, which runs no live session and starts no MCP server.
    pub fn for_measuring(setup: &Setup, platform: &str) -> Sheet {
        Sheet::priced(setup, platform, false, None)
    }

    /// The breakdown less the search tools, whose list the rows account for line by line.
    pub fn without_search(&self, mut breakdown: Breakdown) -> Breakdown {
        let search: Size = self.rows.iter().map(|row| row.elsewhere).sum();
        let rest = breakdown.remove(UNATTRIBUTED).filter(|&bytes| bytes > search.ceiling);
        breakdown.extend(rest.map(|bytes| (UNATTRIBUTED.to_owned(), bytes - search.bytes)));
        breakdown
    }

    fn priced(setup: &Setup, platform: &str, is_live: bool, breakdown: Option<&Breakdown>) -> Sheet {
        let selection = Selection::of(setup, platform, &setup.disabled);
        let unpruned = Selection::of(setup, platform, &BTreeSet::new());
        let pricing = Pricing { setup, platform, is_live, selection: &selection, unpruned: &unpruned };
        let mut rows: Vec<Row> = toolsets::all(setup.release).filter_map(|toolset| pricing.toolset(toolset)).collect();
        rows.extend(pricing.tool_search(&rows));
        rows.extend(setup.servers.iter().map(|name| pricing.server(name)));
        if let Some(breakdown) = breakdown {
            take_measurements(&mut rows, breakdown);
        }
        rows.sort_by_key(|row| {
            let size = row.size.unwrap_or_default();
            (row.state.max(State::Partial), Reverse((size.bytes, size.ceiling)))
        });
        Sheet { rows }
    }

    pub fn total(&self) -> Size {
        self.rows.iter().filter_map(|row| row.size).sum()
    }

    /// What `hermes chat -q` and `hermes -z` send, if this is the sheet of `cli`.
    pub fn one_shot_bytes(&self) -> u64 {
        self.total().bytes.saturating_sub(self.rows.iter().map(|row| row.interactive_bytes).sum())
    }

    /// The same as the request has it. Hermes counts a space after each comma and colon, and sends none.
    pub fn one_shot_request_bytes(&self) -> u64 {
        let compact = |row: &Row| {
            let spaced = row.size.unwrap_or_default().bytes.saturating_sub(row.interactive_bytes);
            row.compact_bytes.unwrap_or(spaced - spaced / BYTES_PER_SPACE)
        };
        self.rows.iter().map(compact).sum()
    }
}

impl Row {
    fn unpriced(name: &str, provider: Provider, state: State) -> Row {
        Row {
            name: name.to_owned(),
            provider,
            state,
            tools: Vec::new(),
            size: None,
            is_measured: false,
            deferred: Vec::new(),
            declared: 0,
            interactive_bytes: 0,
            compact_bytes: None,
            elsewhere: Size::default(),
        }
    }
}

fn state_of([is_selected, would_be]: [bool; 2]) -> State {
    match (is_selected, would_be) {
        (true, _) => State::On,
        (false, true) => State::Disabled,
        (false, false) => State::Off,
    }
}

struct Pricing<'a> {
    setup: &'a Setup,
    platform: &'a str,
    is_live: bool,
    selection: &'a Selection,
    /// The selection if nothing were disabled.
    unpruned: &'a Selection,
}

impl Pricing<'_> {
    /// A tool stands in one row, so a toolset that only borrows tools has none.
    fn toolset(&self, toolset: &'static Toolset) -> Option<Row> {
        let (selections, release) = ([self.selection, self.unpruned], self.setup.release);
        let row = |state| Row::unpriced(toolset.name, Provider::Hermes(toolset), state);
        if toolset.name == "context_engine" {
            let state = state_of(selections.map(|selection| selection.has_context_engine));
            // The built-in engine has no tools.
            return Some(Row { size: (!self.setup.has_context_engine).then(Size::default), ..row(state) });
        }
        if !matches!(toolset.kind, ToolsetKind::Configurable | ToolsetKind::Plugin | ToolsetKind::Extra) {
            return None;
        }
        let is_own = |tool: &&str| toolsets::owner(tool, release).is_some_and(|owner| owner.name == toolset.name);
        let own: Vec<_> = toolset.tools.iter().copied().filter(is_own).collect();
        let [tools, unpruned] = selections
            .map(|selection| own.iter().copied().filter(|tool| selection.tools.contains(tool)).collect::<Vec<_>>());
        let is_partial = !tools.is_empty() && tools.len() < own.len();
        let state = if is_partial { State::Partial } else { state_of([!tools.is_empty(), !unpruned.is_empty()]) };
        let mut declared: Vec<_> = tools.iter().filter_map(|tool| toolsets::tool(tool, release)).collect();
        declared.retain(|tool| (self.is_live || !tool.live_only) && (toolset.name != "kanban" || self.has_board()));
        let is_deferred = |tool: &&&Tool| self.setup.deferral.defers(tool);
        let is_set_up = toolset.name == "kanban" || (toolset.name == "vision" && self.setup.has_custom_provider);
        let size = |tool: &&Tool| self.tool(tool, !tool.gated || is_set_up);
        let is_interactive = |tool: &&&Tool| tool.name == "skill_manage" && release.has(Quirk::OneShotLacksSkillManage);
        (!own.is_empty()).then(|| Row {
            tools,
            size: Some(declared.iter().map(size).sum()),
            deferred: declared.iter().filter(is_deferred).map(|tool| tool.name).collect(),
            declared: declared.iter().filter(|tool| (!tool.gated || is_set_up) && !is_deferred(tool)).count() as u64,
            interactive_bytes: declared.iter().filter(is_interactive).map(|tool| size(tool).bytes).sum(),
            elsewhere: declared.iter().filter(|tool| tool.live_only || is_deferred(tool)).map(size).sum(),
            ..row(state)
        })
    }

    fn server(&self, name: &str) -> Row {
        let state = state_of([self.selection, self.unpruned].map(|selection| selection.servers.contains(name)));
        let row = Row::unpriced(name, Provider::McpServer, state);
        let Some(known) = self.setup.server_tools.get(name) else { return row };
        let tools = if self.is_live && state.is_in_effect() { known.as_slice() } else { &[] };
        let size = Some(Size::new(servers::bytes(name, tools, self.setup), true));
        if servers::are_deferred(self.setup) {
            return Row { size, ..row };
        }
        let compact_bytes = Some(tools.iter().map(|tool| tool.compact_bytes + ",".len() as u64).sum());
        Row { size, declared: tools.len() as u64, compact_bytes, ..row }
    }

    /// Hermes sends the search tools as soon as one tool is deferred, as each of an MCP server is.
    fn tool_search(&self, rows: &[Row]) -> Option<Row> {
        let (deferral, release) = (&self.setup.deferral, self.setup.release);
        let search = toolsets::tool_search(release).filter(|_| !deferral.is_off)?;
        let deferred = rows.iter().flat_map(|row| &row.deferred).filter_map(|tool| toolsets::tool(tool, release));
        // For each reason to send them, whether it holds on any install.
        let mut listed: Vec<bool> = deferred.map(|tool| !tool.gated).collect();
        listed.extend((self.is_live && !self.selection.servers.is_empty()).then_some(true));
        let connections =
            toolsets::tool("manage_connections", release).filter(|tool| self.selection.tools.contains(tool.name));
        let connections = connections.map(|tool| !tool.gated);
        let listed = listed.into_iter().max();
        let parts = [
            listed.max(connections).map(|is_sure| Size::new(search.bytes, is_sure)),
            listed.filter(|_| !deferral.is_unlisted).map(|is_sure| Size::new(search.list_bytes, is_sure)),
            connections.map(|is_sure| Size::new(search.connections_bytes, is_sure)),
        ];
        let size: Size = parts.into_iter().flatten().sum();
        let row = Row::unpriced("tool_search", Provider::ToolSearch, State::On);
        let declared = if size.bytes > 0 { BRIDGE_TOOLS.len() as u64 } else { 0 };
        (size.ceiling > 0).then_some(Row { size: Some(size), declared, elsewhere: size, ..row })
    }

    /// Whether the kanban tools are sent to a session that is no worker of a board.
    fn has_board(&self) -> bool {
        let is_listed = self.setup.lists.get(self.platform).is_some_and(|list| list.contains("kanban"));
        self.setup.unlocks_kanban || (is_listed && self.setup.release.has(Quirk::KanbanIsListed))
    }

    fn tool(&self, tool: &Tool, is_sure: bool) -> Size {
        if self.setup.deferral.defers(tool) {
            return Size::new(if self.setup.deferral.is_unlisted { 0 } else { tool.listed_bytes }, is_sure);
        }
        let described = toolsets::tools(self.setup.release)
            .filter(|other| tool.name == "execute_code" && self.selection.tools.contains(other.name))
            .map(|other| Size::new(other.script_bytes, !other.gated));
        described.chain([Size::new(tool.bytes + SEPARATOR_BYTES, is_sure)]).sum()
    }
}

fn take_measurements(rows: &mut Vec<Row>, breakdown: &Breakdown) {
    let mut unclaimed = breakdown.clone();
    for row in rows.iter_mut().filter(|row| matches!(row.provider, Provider::Hermes(_))) {
        let measured = unclaimed.remove(&row.name);
        let is_all_elsewhere = row.elsewhere.ceiling > 0 && row.size == Some(row.elsewhere);
        // A release that we do not know may send what we take to be deferred.
        let elsewhere = if is_all_elsewhere && measured.is_some() { Size::default() } else { row.elsewhere };
        if row.state.is_in_effect() && (measured.is_some() || (row.size.is_some() && !is_all_elsewhere)) {
            row.size = Some([Size::new(measured.unwrap_or(0), true), elsewhere].into_iter().sum());
            row.is_measured = true;
        }
    }
    rows.extend(unclaimed.iter().map(|(name, &bytes)| Row {
        size: Some(Size::new(bytes, true)),
        is_measured: true,
        ..Row::unpriced(name, Provider::Plugin, State::On)
    }));
}
