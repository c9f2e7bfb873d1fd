//! The tools that each platform gains and loses.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::View;
use crate::catalog::{Quirk, toolsets};
use crate::model::toolsets::{Selection, Setup};
use crate::secret;

/// One change, and the platforms that have just that one.
#[derive(Clone, PartialEq)]
pub struct ToolChange {
    pub platforms: Vec<String>,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

pub fn tool_changes<'t>(old: &View<'t>, new: &View<'t>) -> Vec<ToolChange> {
    let mut changes: Vec<ToolChange> = Vec::new();
    if !new.options.dialect.is_hermes_config() {
        return changes;
    }
    let setups = [old, new].map(|view| view.effective.toolsets());
    let platforms: IndexSet<String> = setups.iter().flat_map(|setup| setup.platforms([].into_iter())).collect();
    for platform in platforms {
        // What a platform has once it has left for a plugin is not known.
        let [was_built_in, is_built_in] =
            setups.each_ref().map(|it| toolsets::platforms(it.release).any(|name| name == platform));
        if was_built_in != is_built_in {
            continue;
        }
        let [before, after] = setups.each_ref().map(|setup| names(setup, &platform));
        let [gained, lost] = [&after - &before, &before - &after].map(Vec::from_iter);
        let platform = secret::scrub(&platform).into_owned();
        match changes.iter_mut().find(|change| change.gained == gained && change.lost == lost) {
            Some(same) => same.platforms.push(platform),
            None if before == after => {}
            None => changes.push(ToolChange { platforms: vec![platform], gained, lost }),
        }
    }
    changes
}

/// An MCP server stands for its tools, which only it knows.
fn names(setup: &Setup, platform: &str) -> BTreeSet<String> {
    let Selection { mut tools, servers, .. } = Selection::of(setup, platform, &setup.disabled);
    let release = setup.release.only_newest();
    // Before a list decides on them, every bundle names these, and only a worker of the board gets them.
    if !setup.unlocks_kanban && !release.has(Quirk::KanbanIsListed) {
        tools.retain(|tool| toolsets::owner(tool, release).is_none_or(|owner| owner.name != "kanban"));
    }
    let servers = servers.into_iter().map(|server| format!("mcp-{}", secret::scrub(&server)));
    tools.into_iter().map(str::to_owned).chain(servers).collect()
}
