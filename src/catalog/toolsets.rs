//! The toolsets of Hermes, from `rules/toolsets.toml`.

use super::builtin::{PLATFORMS, PLUGIN_PLATFORMS, TOOLS, TOOLSETS};
use super::{Range, Version, Words};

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
    /// Known only by its name.
    Unlisted,
}

#[derive(Debug)]
pub struct Toolset {
    pub name: &'static str,
    pub kind: ToolsetKind,
    pub range: Range,
    pub tools: Words,
    /// Those of its tools that join it at run time, so that a bundle need not hold them to select it.
    pub late: Words,
    /// A bundle does not select it.
    pub opt_in: bool,
    /// What Hermes checks before it sends the gated tools.
    pub needs: Option<&'static str>,
    /// What else is lost with it.
    pub caveat: Option<&'static str>,
}

#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    /// The length of its declaration as JSON.
    pub bytes: u64,
    /// It is sent only when a check passes, such as for a key or a program.
    pub gated: bool,
    /// What it adds to the declaration of `execute_code`, if scripts can call it.
    pub script_bytes: u64,
}

/// The release whose tools and sizes these are.
pub fn measured_release() -> Version {
    super::builtin::MEASURED_RELEASE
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

/// Sorted by name.
pub fn tools() -> &'static [Tool] {
    TOOLS
}

pub fn tool(name: &str) -> Option<&'static Tool> {
    TOOLS.binary_search_by_key(&name, |tool| tool.name).ok().map(|index| &TOOLS[index])
}

/// The platforms that come with Hermes. Some are named twice.
pub fn platforms() -> impl Iterator<Item = &'static str> {
    PLATFORMS.iter().map(|&(name, _)| name).chain(PLUGIN_PLATFORMS.iter().copied())
}

/// What a platform has without a list of its own.
pub fn default_bundle(platform: &str) -> String {
    let built_in = PLATFORMS.iter().find(|&&(name, _)| name == platform);
    built_in.map_or_else(|| format!("hermes-{platform}"), |&(_, bundle)| bundle.to_owned())
}

/// Whether this is the default of a built-in platform.
pub fn is_default_bundle(name: &str) -> bool {
    PLATFORMS.iter().any(|&(_, bundle)| bundle == name)
}

/// Whether Hermes makes up a bundle of this name for a plugin's platform.
pub fn is_plugin_bundle(name: &str) -> bool {
    name.strip_prefix("hermes-").is_some_and(|platform| PLUGIN_PLATFORMS.contains(&platform))
}
