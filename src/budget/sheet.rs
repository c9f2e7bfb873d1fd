//! What each toolset adds to a request on one platform.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, Tool, Toolset, ToolsetKind};
use crate::model::toolsets::Selection;
use crate::model::toolsets::Setup;

/// Each declaration brings a comma and a space into the array, or its brackets.
pub const SEPARATOR_BYTES: u64 = 2;

/// The measured bytes of each toolset, from a Hermes that reports them.
pub type Breakdown = BTreeMap<String, u64>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    /// What any install sends.
    pub bytes: u64,
    /// With the tools that are sent only when their check passes, or when they are not deferred.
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
    /// Those of them that Hermes by default leaves out of the request, for the model to search for.
    pub deferred: Vec<&'static str>,
}

/// Those in effect come first, the largest at the top.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub rows: Vec<Row>,
}

impl Sheet {
    pub fn new(setup: &Setup, platform: &str, breakdown: Option<&Breakdown>) -> Sheet {
        let selection = Selection::of(setup, platform, &setup.disabled);
        let unpruned = Selection::of(setup, platform, &BTreeSet::new());
        let pricing = Pricing { setup, platform, selection: &selection, unpruned: &unpruned };
        let mut rows: Vec<Row> = toolsets::all(setup.release).filter_map(|toolset| pricing.toolset(toolset)).collect();
        rows.extend(setup.servers.iter().map(|name| {
            let state = state_of([&selection, &unpruned].map(|selection| selection.servers.contains(name)));
            Row::unpriced(name, Provider::McpServer, state)
        }));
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
        let declared: Vec<_> = tools.iter().filter_map(|tool| toolsets::tool(tool, release)).collect();
        let deferred = declared.iter().filter(|tool| tool.deferred).map(|tool| tool.name).collect();
        let size = match declared.into_iter().map(|tool| self.tool(tool)).sum() {
            Size { ceiling, .. } if toolset.name == "kanban" && self.has_board() => Size::new(ceiling, true),
            _ if toolset.name == "kanban" => Size::default(),
            size => size,
        };
        (!own.is_empty()).then(|| Row { tools, size: Some(size), deferred, ..row(state) })
    }

    /// Whether the kanban tools are sent to a session that is no worker of a board.
    fn has_board(&self) -> bool {
        let is_listed = self.setup.lists.get(self.platform).is_some_and(|list| list.contains("kanban"));
        self.setup.unlocks_kanban || (is_listed && self.setup.release.has(Quirk::KanbanIsListed))
    }

    fn tool(&self, tool: &Tool) -> Size {
        let described = toolsets::tools(self.setup.release)
            .filter(|other| tool.name == "execute_code" && self.selection.tools.contains(other.name))
            .map(|other| Size::new(other.script_bytes, !other.gated));
        described.chain([Size::new(tool.bytes + SEPARATOR_BYTES, !tool.gated && !tool.deferred)]).sum()
    }
}

fn take_measurements(rows: &mut Vec<Row>, breakdown: &Breakdown) {
    let mut unclaimed = breakdown.clone();
    for row in rows.iter_mut().filter(|row| matches!(row.provider, Provider::Hermes(_))) {
        let measured = unclaimed.remove(&row.name);
        // `prompt-size` is no live session, so it leaves out `cronjob`, which a real request has unless it is deferred.
        let is_left_out = row.name == "cronjob" && row.deferred.is_empty();
        let is_seen = measured.is_some() || (!is_left_out && row.size.is_some());
        if row.state.is_in_effect() && is_seen {
            (row.size, row.is_measured) = (Some(Size::new(measured.unwrap_or(0), true)), true);
        }
    }
    rows.extend(unclaimed.iter().map(|(name, &bytes)| Row {
        size: Some(Size::new(bytes, true)),
        is_measured: true,
        ..Row::unpriced(name, Provider::Plugin, State::On)
    }));
}
