//! Which releases of Hermes a file may run on, from `rules/releases.toml`.

use std::fmt;

use super::builtin::RELEASES;
use super::{Quirk, Range, Version};
use crate::yaml::{Tree, Typing, Value};

/// A line of `rules/releases.toml`.
#[derive(Debug)]
pub struct KnownRelease {
    pub version: Version,
    pub config_version: i128,
    /// Its code was read, and not run.
    pub is_only_read: bool,
}

/// The known releases that a file may run on: one, or several in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release {
    /// Indices into the known releases.
    first: u8,
    last: u8,
    fit: Fit,
    /// What the installed code shows, which may lie between two releases.
    has_ruamel: Option<bool>,
    /// The catalogue was given the keys of the installed code.
    has_installed_keys: bool,
}

/// How well the candidates describe the Hermes that runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fit {
    /// The user named this very release.
    Exact,
    /// Hermes may be somewhat later: an install from git, or one that has not stamped the file yet.
    Approximate,
    /// The newest known release stands in for a later one.
    Outrun,
}

/// Every known release.
impl Default for Release {
    fn default() -> Release {
        Release::between(0, RELEASES.len() - 1, Fit::Approximate)
    }
}

impl Release {
    fn between(first: usize, last: usize, fit: Fit) -> Release {
        Release { first: first as u8, last: last as u8, fit, has_ruamel: None, has_installed_keys: false }
    }

    /// One that is not known counts as the one before it.
    pub fn named(version: Version) -> Release {
        let index = RELEASES.iter().rposition(|known| known.version <= version).unwrap_or(0);
        let fit = match RELEASES[index].version {
            known if known == version && !RELEASES[index].is_only_read => Fit::Exact,
            known if known < version && index + 1 == RELEASES.len() => Fit::Outrun,
            _ => Fit::Approximate,
        };
        Release::between(index, index, fit)
    }

    /// Those that write this `_config_version`, or else the nearest below.
    pub fn writing(config_version: i128) -> Release {
        let last = RELEASES.iter().rposition(|known| known.config_version <= config_version).unwrap_or(0);
        let first = RELEASES.iter().position(|known| known.config_version == config_version).unwrap_or(last);
        let is_newer = RELEASES.iter().all(|known| known.config_version < config_version);
        Release::between(first, last, if is_newer { Fit::Outrun } else { Fit::Approximate })
    }

    /// The release of installed code. Its config version is the better sign, since a checkout keeps its last tag's number.
    pub fn installed(config_version: i128, version: Option<Version>, has_ruamel: bool) -> Release {
        let writers = Release::writing(config_version);
        let named = version.map(Release::named).filter(|named| (writers.first..=writers.last).contains(&named.first));
        let release = match named {
            Some(named) if named.fit == Fit::Outrun => named,
            Some(named) => Release { fit: writers.fit, ..named },
            None => writers,
        };
        Release { has_ruamel: Some(has_ruamel), ..release }
    }

    /// The same release, as a sign of what runs and not as the user's word.
    pub fn loosely(self) -> Release {
        Release { fit: if self.fit == Fit::Exact { Fit::Approximate } else { self.fit }, ..self }
    }

    pub fn with_installed_keys(self) -> Release {
        Release { has_installed_keys: true, ..self }
    }

    /// The candidates from this release on, or else the newest.
    pub fn since(self, since: Version) -> Release {
        let older = self.candidates().iter().filter(|known| known.version < since).count();
        Release { first: self.last.min(self.first + older as u8), ..self }
    }

    /// The candidates before this release.
    pub fn before(self, until: Version) -> Option<Release> {
        let older = self.candidates().iter().filter(|known| known.version < until).count();
        Some(Release { last: self.first + older.checked_sub(1)? as u8, ..self })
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

    /// Whether the user named just this release, so that what only later ones do is sure not to work.
    pub fn is_exact(self) -> bool {
        self.fit == Fit::Exact
    }

    /// Whether the newest known release stands in for a later one, which may know more values, providers and toolsets.
    pub fn is_newer_than_known(self) -> bool {
        self.fit == Fit::Outrun
    }

    pub fn has_installed_keys(self) -> bool {
        self.has_installed_keys
    }

    /// Whether a key that the catalogue lacks is one that Hermes lacks too.
    pub fn knows_every_key(self) -> bool {
        !self.is_newer_than_known() || self.has_installed_keys
    }

    /// Whether any candidate has the quirk.
    pub fn has(self, quirk: Quirk) -> bool {
        match self.has_ruamel {
            Some(has_ruamel) if quirk == Quirk::ParsesWithRuamel => has_ruamel,
            Some(has_ruamel) if quirk == Quirk::ParsesWithLibyaml => !has_ruamel,
            _ => self.first_in(quirk.range()).is_some(),
        }
    }

    /// How unquoted values are read. Where the candidates differ, that is as on the oldest, and a rule tells of the rest.
    pub fn typing(self) -> Typing {
        if self.has(Quirk::ParsesWithLibyaml) { Typing::PyYaml } else { Typing::Ruamel }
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

/// The `_config_version` of a parsed `config.yaml`.
pub fn stamp_of(config: &Tree) -> Option<i128> {
    match config.root().get("_config_version")?.value() {
        Value::Int(version) => Some(version),
        _ => None,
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

    fn named(text: &str) -> Release {
        Release::named(text.parse().unwrap())
    }

    #[test]
    fn a_named_release_counts_as_the_known_one_before_it() {
        for (text, known) in
            [("0.21.3", "0.21.3"), ("v0.21.2", "0.21.0"), ("0.20.4.post1", "0.20.4"), ("0.13", "0.19.0")]
        {
            assert_eq!(named(text).to_string(), known);
        }
        assert!(named("0.21.3").is_exact() && !named("0.21.2").is_exact());
    }

    #[test]
    fn a_release_that_was_only_read_can_be_named_but_is_never_exact() {
        for (text, config_version) in [("0.22.3", 51), ("0.22.5", 51), ("0.22.7", 52), ("0.23.0", 52), ("0.23.1", 53)] {
            assert_eq!(named(text), Release::writing(config_version), "{text}");
        }
    }

    #[test]
    fn a_config_version_selects_the_releases_that_write_it_or_the_nearest_below() {
        let chosen = [33, 40, 12].map(|stamp| Release::writing(stamp).to_string());
        assert_eq!(chosen, ["0.19.0 to 0.20.0", "0.21.0", "0.19.0"]);
    }

    #[test]
    fn installed_code_is_told_by_its_config_version_and_then_its_number() {
        let installed = |stamp, number: &str| Release::installed(stamp, number.parse().ok(), false).to_string();
        assert_eq!(installed(39, "0.20.6"), "0.20.6");
        assert_eq!(installed(39, "none"), "0.20.6 to 0.21.0");
        assert_eq!(installed(50, "0.21.6"), "0.22.2");
    }

    #[test]
    fn the_installed_parser_wins_over_that_of_the_nearest_release() {
        assert_eq!(Release::writing(48).typing(), Typing::PyYaml);
        assert_eq!(Release::installed(48, None, true).typing(), Typing::Ruamel);
    }

    #[test]
    fn the_newest_release_stands_in_for_later_ones() {
        for release in [named("9.0"), Release::writing(9000), Release::installed(9000, "0.22.2".parse().ok(), true)] {
            assert_eq!(release.oldest(), Release::default().newest());
            assert!(release.is_newer_than_known() && !release.knows_every_key());
        }
        assert!(!Release::named(Release::default().newest()).is_newer_than_known());
    }

    #[test]
    fn nonsense_is_no_version() {
        for text in ["", "latest", "33", "0.x", "0.21.3.4", "v2026.7.20", "-1.0"] {
            assert!(text.parse::<Version>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_quirk_holds_if_any_candidate_has_it() {
        let releases = [Release::default(), Release::writing(39), Release::writing(44)];
        assert_eq!(releases.map(|release| release.has(Quirk::BrowserHoldsWebSearch)), [true, true, false]);
    }
}
