//! The names that Hermes resolves without an entry in the config.

use super::builtin::{PROVIDERS_RESOLVED_FIRST, SPECIAL_PROVIDER_NAMES, VENDORS};
use super::{Quirk, Range, Release, vendors};

/// The releases that resolve a normalised name.
pub fn range_of(name: &str) -> Option<Range> {
    if SPECIAL_PROVIDER_NAMES.contains(&name) || PROVIDERS_RESOLVED_FIRST.contains(&name) {
        return Some(Range::ALWAYS);
    }
    if name == "openai" {
        return Some(Quirk::OpenaiIsAProvider.range());
    }
    let spans = VENDORS.iter().filter(|vendor| vendor.has_name(name)).map(|vendor| vendor.range);
    spans.reduce(|first, later| Range { until: later.until, ..first })
}

/// The names that work on the newest candidate, sorted.
pub fn names(release: Release) -> impl Iterator<Item = &'static str> {
    let mut names: Vec<_> = vendors::all(release).flat_map(|vendor| vendor.names()).collect();
    names.extend(SPECIAL_PROVIDER_NAMES.iter().chain(PROVIDERS_RESOLVED_FIRST));
    names.sort_unstable();
    names.dedup();
    names.into_iter()
}

/// Whether the built-in provider wins over a custom one under this bare name. An alias, such as `kimi`, yields.
pub fn is_shadowing(name: &str, release: Release) -> bool {
    name == "auto" || (name != "custom" && vendors::all(release).any(|vendor| vendor.id == name))
}
