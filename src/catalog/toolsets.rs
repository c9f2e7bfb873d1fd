//! The toolsets of Hermes, from `rules/toolsets.toml`.

use super::Words;
use super::builtin::TOOLSETS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolsetKind {
    /// Offered by `hermes tools`.
    Configurable,
    Extra,
    /// Made of other toolsets.
    Composite,
    /// The default of one platform.
    Bundle,
    /// An old name that still works.
    Legacy,
    /// Gone from Hermes, though earlier releases wrote it into configs.
    Retired,
    /// Only in releases after 0.19.0.
    Later,
}

#[derive(Debug)]
pub struct Toolset {
    pub name: &'static str,
    pub kind: ToolsetKind,
    pub tools: Words,
}

/// Sorted by name.
pub fn all() -> &'static [Toolset] {
    TOOLSETS
}

pub fn find(name: &str) -> Option<&'static Toolset> {
    TOOLSETS.binary_search_by_key(&name, |toolset| toolset.name).ok().map(|index| &TOOLSETS[index])
}

/// The names worth suggesting.
pub fn current_names() -> impl Iterator<Item = &'static str> {
    TOOLSETS
        .iter()
        .filter(|toolset| !matches!(toolset.kind, ToolsetKind::Legacy | ToolsetKind::Retired))
        .map(|toolset| toolset.name)
}

/// The toolset that a tool belongs to first: `web_search` is also in `browser`, but is `web`'s.
pub fn owner(tool: &str) -> Option<&'static Toolset> {
    let holders = TOOLSETS.iter().filter(|toolset| toolset.tools.contains(&tool));
    let basic = holders.filter(|toolset| matches!(toolset.kind, ToolsetKind::Configurable | ToolsetKind::Extra));
    basic.min_by_key(|toolset| (toolset.kind != ToolsetKind::Configurable, toolset.tools.len()))
}
