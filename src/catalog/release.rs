//! Which releases of Hermes a file may run on, from `rules/releases.toml`.

use std::fmt;

use super::builtin::RELEASES;
use super::{Quirk, Range, Version};
use crate::yaml::{Tree, Value};

/// A line of `rules/releases.toml`.
#[derive(Debug)]
pub struct KnownRelease {
    pub version: Version,
    pub config_version: i128,
}

/// The known releases that a file may run on: one, or several in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    /// Indices into the known releases.
    first: u8,
    last: u8,
    is_newer_than_known: bool,
}

/// Every known release.
impl Default for Release {
    fn default() -> Release {
        Release::between(0, RELEASES.len() - 1)
    }
}

impl Release {
    fn between(first: usize, last: usize) -> Release {
        Release { first: first as u8, last: last as u8, is_newer_than_known: false }
    }

    /// The release that the user names, or else those that write the file's `_config_version`, or else all.
    pub fn choose(explicit: Option<Version>, config_version: Option<i128>) -> Release {
        match (explicit, config_version) {
            (Some(version), _) => Release::named(version),
            (None, Some(config_version)) => Release::writing(config_version),
            (None, None) => Release::default(),
        }
    }

    /// [`Release::choose`] for a parsed `config.yaml`.
    pub fn of_config(explicit: Option<Version>, config: &Tree) -> Release {
        let config_version = match config.root().get("_config_version").map(|node| node.value()) {
            Some(Value::Int(version)) => Some(version),
            _ => None,
        };
        Release::choose(explicit, config_version)
    }

    fn named(version: Version) -> Release {
        let index = RELEASES.iter().rposition(|known| known.version <= version).unwrap_or(0);
        let is_newer_than_known = RELEASES.iter().all(|known| known.version < version);
        Release { is_newer_than_known, ..Release::between(index, index) }
    }

    fn writing(config_version: i128) -> Release {
        let last = RELEASES.iter().rposition(|known| known.config_version <= config_version).unwrap_or(0);
        let first = RELEASES.iter().position(|known| known.config_version == config_version).unwrap_or(last);
        let is_newer_than_known = RELEASES.iter().all(|known| known.config_version < config_version);
        Release { is_newer_than_known, ..Release::between(first, last) }
    }

    /// Oldest first, and never empty.
    pub fn candidates(self) -> &'static [KnownRelease] {
        &RELEASES[usize::from(self.first)..=usize::from(self.last)]
    }

    pub fn oldest(self) -> Version {
        RELEASES[usize::from(self.first)].version
    }

    pub fn newest(self) -> Version {
        RELEASES[usize::from(self.last)].version
    }

    /// Each candidate on its own, oldest first.
    pub fn each(self) -> impl Iterator<Item = Release> {
        (self.first..=self.last).map(move |index| Release { first: index, last: index, ..self })
    }

    pub fn only_newest(self) -> Release {
        Release { first: self.last, ..self }
    }

    /// Whether the newest known release stands in for a later one.
    pub fn is_newer_than_known(self) -> bool {
        self.is_newer_than_known
    }

    /// Whether the catalogue is whole for the candidates, so that what it lacks is sure to fail there.
    pub fn is_catalogued(self) -> bool {
        !self.is_newer_than_known
    }

    /// Whether any candidate has the quirk.
    pub fn has(self, quirk: Quirk) -> bool {
        self.first_in(quirk.range()).is_some()
    }

    /// The oldest candidate in the range.
    pub fn first_in(self, range: Range) -> Option<Version> {
        self.candidates().iter().map(|known| known.version).find(|&version| range.contains(version))
    }

    /// Whether every candidate is in the range.
    pub fn is_within(self, range: Range) -> bool {
        range.contains(self.oldest()) && range.contains(self.newest())
    }

    /// What a message adds about a form that works from `since` on.
    pub fn accepted_note(self, since: Option<Version>) -> String {
        let since = since.filter(|&since| since > self.oldest());
        since.map_or(String::new(), |since| format!(" (Hermes accepts this from {since} on)"))
    }
}

/// `0.22.2`, or `0.19.0 to 0.20.0`.
impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.oldest())
        } else {
            write!(f, "{} to {}", self.oldest(), self.newest())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(explicit: Option<&str>, config_version: Option<i128>) -> String {
        Release::choose(explicit.map(|text| text.parse().unwrap()), config_version).to_string()
    }

    #[test]
    fn a_named_release_wins_and_counts_as_the_known_one_before_it() {
        assert_eq!(chosen(Some("0.21.3"), Some(33)), "0.21.3");
        assert_eq!(chosen(Some("v0.21.2"), None), "0.21.0");
        assert_eq!(chosen(Some("0.20.4.post1"), None), "0.20.4");
        assert_eq!(chosen(Some("0.13"), None), "0.19.0");
    }

    #[test]
    fn a_config_version_selects_the_releases_that_write_it_or_the_nearest_below() {
        assert_eq!(chosen(None, Some(33)), "0.19.0 to 0.20.0");
        assert_eq!(chosen(None, Some(40)), "0.21.0");
        assert_eq!(chosen(None, Some(12)), "0.19.0");
        assert_eq!(Release::choose(None, None).candidates().len(), RELEASES.len());
    }

    #[test]
    fn the_newest_release_stands_in_for_later_ones() {
        for release in [Release::choose(Some("9.0".parse().unwrap()), None), Release::choose(None, Some(9000))] {
            assert_eq!(release.oldest(), Release::default().newest());
            assert!(release.is_newer_than_known() && !release.is_catalogued());
        }
        assert!(!Release::choose(Some(Release::default().newest()), None).is_newer_than_known());
    }

    #[test]
    fn nonsense_is_no_version() {
        for text in ["", "latest", "33", "0.x", "0.21.3.4", "v2026.7.20", "-1.0"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_quirk_holds_if_any_candidate_has_it() {
        let has = |config_version| Release::choose(None, config_version).has(Quirk::BrowserHoldsWebSearch);
        assert_eq!([None, Some(39), Some(44)].map(has), [true, true, false]);
    }
}
