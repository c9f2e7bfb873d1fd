//! Names of toolsets beyond the built-in ones.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::model::Effective;
use crate::yaml::Node;

/// The toolsets that MCP servers and plugins bring, in the profile and in the overlay.
pub struct AddedNames<'t> {
    /// Also those that are turned off, whose names are still no typos.
    pub servers: IndexSet<&'t str>,
    plugins: FxHashSet<String>,
}

impl<'t> AddedNames<'t> {
    pub(in crate::model) fn of(effective: &Effective<'t>) -> Self {
        let mut servers = IndexSet::new();
        for source in effective.at(&["mcp_servers"]).sources() {
            servers.extend(source.value().entries().map(|server| server.name()));
        }
        let mut lists = Vec::from_iter(effective.at(&["plugins", "enabled"]).node());
        lists.extend(effective.at(&["known_plugin_toolsets"]).entries().filter_map(|platform| platform.node()));
        let names = lists.into_iter().flat_map(Node::items).chain(effective.at(&["memory", "provider"]).node());
        // A plugin may be listed with its folder, as in `memory/honcho`.
        let plugins = names.filter_map(|name| name.resolved().text().rsplit('/').next()).map(normalised).collect();
        AddedNames { servers, plugins }
    }

    pub fn contains(&self, name: &str) -> bool {
        self.servers.contains(name)
            || name.strip_prefix("mcp-").is_some_and(|server| self.servers.contains(server))
            || self.plugins.contains(&normalised(name))
    }
}

fn normalised(plugin: &str) -> String {
    plugin.replace('-', "_")
}

/// Whether a list takes this word although it names no toolset.
pub fn is_keyword(name: &str) -> bool {
    matches!(name, "all" | "*" | "no_mcp")
}

/// The toolset that people mean by a word which is too far from its name to be a typo.
pub fn meant_by(word: &str) -> Option<&'static str> {
    match word {
        "cron" | "cronjobs" => Some("cronjob"),
        "files" | "filesystem" => Some("file"),
        "shell" | "bash" => Some("terminal"),
        "delegate" | "subagents" => Some("delegation"),
        "code" | "code_exec" => Some("code_execution"),
        "image" | "image_generation" => Some("image_gen"),
        _ => None,
    }
}
