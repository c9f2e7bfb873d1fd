//! The names of Hermes's own providers, from `rules/providers.toml`.

use super::builtin::{BUILTIN_PROVIDERS, RANGED_PROVIDERS};
use super::{Range, Release};

/// The releases that resolve a normalised name without an entry in the config.
pub fn range_of(name: &str) -> Option<Range> {
    if BUILTIN_PROVIDERS.contains(&name) {
        return Some(Range::ALWAYS);
    }
    RANGED_PROVIDERS.iter().find(|(_, names)| names.contains(&name)).map(|&(range, _)| range)
}

/// The names that work on every candidate.
pub fn names(release: Release) -> impl Iterator<Item = &'static str> {
    let ranged = RANGED_PROVIDERS.iter().filter(move |(range, _)| release.is_within(*range));
    BUILTIN_PROVIDERS.iter().chain(ranged.flat_map(|(_, names)| *names)).copied()
}
