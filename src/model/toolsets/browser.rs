//! The words for [`Quirk::BrowserHoldsWebSearch`], for each command that speaks of it.

use super::removed_by;
use crate::catalog::{Quirk, Release, toolsets};

/// What disabling `browser` does.
pub const SIDE_EFFECT: &str = "also removes `web_search`";

/// Where the substitutes fall short.
pub fn limits(release: Release) -> String {
    let left = removed_by("browser", release).into_iter().any(|tool| tool.starts_with("browser_vault"));
    let vault = if left { ", and leave the password vault of later releases on" } else { "" };
    format!("have no effect on `hermes -z`, the TUI and the API server{vault}")
}

/// Together these remove the tools of `browser` but for `web_search`.
pub fn substitutes(release: Release) -> Vec<&'static str> {
    let is_known = |name: &&str| toolsets::find(name, release).is_some();
    ["browser_tools", "browser-cdp", "browser-use"].into_iter().filter(is_known).collect()
}

pub fn remedy(release: Release) -> String {
    let mut names: Vec<_> = substitutes(release).iter().map(|name| format!("`{name}`")).collect();
    let last = names.pop().unwrap_or_default();
    format!("disable {} and {last} instead", names.join(", "))
}

/// What a message adds where only some of the candidates have the quirk.
pub fn releases(release: Release) -> String {
    let range = Quirk::BrowserHoldsWebSearch.range();
    if release.is_within(range) { String::new() } else { format!(" on Hermes {range}") }
}
