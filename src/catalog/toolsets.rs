//! The toolsets and tools of Hermes, from `rules/derived` and `rules/toolsets.toml`.
//!
//! A look-up that takes a [`Release`] answers for the newest of its candidates.

use super::builtin::{BUNDLES, TOOL_SEARCH, TOOLS, TOOLSETS};
use super::{Range, Release, Words};

/// The bundle whose tools most others hold too.
pub const CORE: &str = "hermes-cli";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ToolsetKind {
    /// Offered by `hermes tools`.
    Configurable,
    /// Brought by a plugin that comes with Hermes.
    Plugin,
    Extra,
    /// Only for sessions that Hermes sets up itself, such as those of its desktop app.
    Reserved,
    /// Made of other toolsets.
    Composite,
    /// The default of one platform.
    Bundle,
    /// An old name that still works.
    Legacy,
    /// Brought by a plugin that Hermes installs for those who use it, and known only by its name.
    External,
    /// Gone before the oldest known release, though earlier ones wrote it into configs.
    Retired,
}

/// A toolset as it is on some releases.
#[derive(Debug)]
pub struct Toolset {
    pub name: &'static str,
    pub kind: ToolsetKind,
    pub range: Range,
    /// It holds the tools of [`CORE`] besides `tools`.
    pub has_core: bool,
    pub tools: Words,
    /// Those of its tools that join it at run time, so that a bundle need not hold them to select it.
    pub late: Words,
    /// A bundle does not select it.
    pub opt_in: bool,
    /// It is new, so Hermes adds it to the lists that were saved before `hermes tools` offered it.
    pub joins_lists: bool,
    /// What Hermes checks before it sends the gated tools.
    pub needs: Option<&'static str>,
    /// What else is lost with it.
    pub caveat: Option<&'static str>,
}

impl Toolset {
    pub fn all_tools(&self, release: Release) -> impl Iterator<Item = &'static str> + use<> {
        let core = if self.has_core { find(CORE, release) } else { None };
        core.into_iter().flat_map(|core| core.tools).chain(self.tools).copied()
    }
}

/// A tool as it is on some releases.
#[derive(Debug)]
pub struct Tool {
    pub name: &'static str,
    pub range: Range,
    /// The length of its declaration as JSON.
    pub bytes: u64,
    /// It is sent only when a check passes, such as for a key or a program.
    pub gated: bool,
    /// Chats and the gateway send it, and `hermes prompt-size` leaves it out.
    pub live_only: bool,
    /// By default it is not sent, and the model finds it through `tool_search`.
    pub deferred: bool,
    /// So it is whatever `tools.tool_search.defer` lists.
    pub always_deferred: bool,
    /// What it adds to the list in `tool_search`, if it can be deferred.
    pub listed_bytes: u64,
    /// What it adds to the declaration of `execute_code`, if scripts can call it.
    pub script_bytes: u64,
}

/// The three tools that stand in for the deferred ones, as they are on some releases.
#[derive(Debug)]
pub struct ToolSearch {
    pub range: Range,
    pub bytes: u64,
    /// The words around the list of deferred tools.
    pub list_bytes: u64,
    /// What they say of `manage_connections`, which has them sent even if no tool is deferred.
    pub connections_bytes: u64,
}

/// A platform that comes with Hermes.
#[derive(Debug)]
pub struct PlatformBundle {
    pub platform: &'static str,
    pub range: Range,
    /// Its default, if `hermes tools` offers the platform.
    pub bundle: Option<&'static str>,
    /// Hermes makes up the bundle `hermes-NAME` for a plugin's platform, with the tools of [`CORE`].
    pub is_plugin: bool,
}

/// Sorted by name.
pub fn all(release: Release) -> impl Iterator<Item = &'static Toolset> {
    TOOLSETS.iter().filter(move |toolset| toolset.range.contains(release.newest()))
}

/// What a name has stood for on any release, oldest first.
pub fn history(name: &str) -> &'static [Toolset] {
    let rest = &TOOLSETS[TOOLSETS.partition_point(|toolset| toolset.name < name)..];
    &rest[..rest.partition_point(|toolset| toolset.name == name)]
}

pub fn find(name: &str, release: Release) -> Option<&'static Toolset> {
    history(name).iter().find(|toolset| toolset.range.contains(release.newest()))
}

/// Whether only earlier releases have a toolset of this name.
pub fn is_retired(name: &str, release: Release) -> bool {
    history(name).last().is_some_and(|last| {
        last.kind == ToolsetKind::Retired || last.range.until.is_some_and(|until| until <= release.newest())
    })
}

/// Those worth suggesting.
pub fn current(release: Release) -> impl Iterator<Item = &'static Toolset> {
    all(release)
        .filter(|toolset| !matches!(toolset.kind, ToolsetKind::Reserved | ToolsetKind::Legacy | ToolsetKind::Retired))
}

/// The toolset that a tool belongs to first: `web_search` is also in `search`, but is `web`'s.
pub fn owner(tool: &str, release: Release) -> Option<&'static Toolset> {
    first_holder(tool, all(release))
}

/// Likewise for a tool that may be another release's, as `todo` is since it became `todo_list`.
pub fn owner_on_any_release(tool: &str, release: Release) -> Option<&'static Toolset> {
    owner(tool, release).or_else(|| first_holder(tool, TOOLSETS.iter()))
}

fn first_holder(tool: &str, toolsets: impl Iterator<Item = &'static Toolset>) -> Option<&'static Toolset> {
    let holders = toolsets.filter(|toolset| toolset.kind <= ToolsetKind::Reserved && toolset.tools.contains(&tool));
    holders.min_by_key(|toolset| (toolset.kind, toolset.tools.len()))
}

/// Sorted by name.
pub fn tools(release: Release) -> impl Iterator<Item = &'static Tool> {
    TOOLS.iter().filter(move |tool| tool.range.contains(release.newest()))
}

pub fn tool(name: &str, release: Release) -> Option<&'static Tool> {
    tools(release).find(|tool| tool.name == name)
}

/// `None` where Hermes defers tools only once they fill a share of the context.
pub fn tool_search(release: Release) -> Option<&'static ToolSearch> {
    TOOL_SEARCH.iter().find(|search| search.range.contains(release.newest()))
}

/// Whether any release has a tool of this name.
pub fn is_tool(name: &str) -> bool {
    TOOLS.binary_search_by_key(&name, |tool| tool.name).is_ok()
}

fn bundles(release: Release) -> impl Iterator<Item = &'static PlatformBundle> {
    BUNDLES.iter().filter(move |line| line.range.contains(release.newest()))
}

/// The platforms that come with Hermes.
pub fn platforms(release: Release) -> impl Iterator<Item = &'static str> {
    bundles(release).map(|line| line.platform)
}

/// What a platform has without a list of its own. No release has renamed one.
pub fn default_bundle(platform: &str) -> String {
    let named = BUNDLES.iter().filter(|line| line.platform == platform).find_map(|line| line.bundle);
    named.map_or_else(|| format!("hermes-{platform}"), str::to_owned)
}

/// Whether this is the default of a platform that `hermes tools` offers.
pub fn is_default_bundle(name: &str, release: Release) -> bool {
    bundles(release).any(|line| line.bundle == Some(name))
}

/// Whether Hermes makes up a bundle of this name for a plugin's platform.
pub fn is_plugin_bundle(name: &str, release: Release) -> bool {
    bundles(release).any(|line| line.is_plugin && name.strip_prefix("hermes-") == Some(line.platform))
}
