//! Release numbers, and ranges of them. The build script compiles this file too.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// The number of a Hermes release, known or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Version {
    pub number: [u16; 3],
}

impl Version {
    /// Stands for the oldest release, in which a history begins.
    pub const OLDEST: Version = Version { number: [0; 3] };
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not the number of a Hermes release, such as 0.21.3")]
pub struct NoVersion(String);

impl FromStr for Version {
    type Err = NoVersion;

    /// Takes `0.21.3`, `v0.21.3`, a package's `0.21.3.post1`, and `0.21` for `0.21.0`.
    fn from_str(text: &str) -> Result<Version, NoVersion> {
        let error = || NoVersion(text.to_owned());
        let bare = text.trim().strip_prefix('v').unwrap_or(text.trim());
        let bare = bare.split_once(".post").map_or(bare, |(release, _)| release);
        let numbers: Result<Vec<_>, _> = bare.split('.').map(str::parse::<u16>).collect();
        match numbers.as_deref() {
            // Hermes's git tags are dates, such as v2026.7.20, which would count as newer than every release.
            Ok([major, ..]) if *major >= 1000 => Err(error()),
            Ok(&[major, minor]) => Ok(Version { number: [major, minor, 0] }),
            Ok(&[major, minor, patch]) => Ok(Version { number: [major, minor, patch] }),
            _ => Err(error()),
        }
    }
}

impl TryFrom<String> for Version {
    type Error = NoVersion;

    fn try_from(text: String) -> Result<Version, NoVersion> {
        text.parse()
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [major, minor, patch] = self.number;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// The releases for which a fact holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    /// The first release with it.
    pub since: Option<Version>,
    /// The first release without it.
    pub until: Option<Version>,
}

impl Range {
    pub const ALWAYS: Range = Range { since: None, until: None };

    pub fn contains(self, version: Version) -> bool {
        self.since.is_none_or(|since| since <= version) && self.until.is_none_or(|until| version < until)
    }
}

/// A value of a fact in `rules/derived`, with the releases for which it holds.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dated<T> {
    pub since: Option<Version>,
    pub until: Option<Version>,
    pub value: T,
}

impl<T> Dated<T> {
    pub fn range(&self) -> Range {
        Range { since: self.since, until: self.until }
    }

    /// What a fact with this history is on one release.
    pub fn at(history: &[Dated<T>], version: Version) -> Option<&T> {
        history.iter().find(|dated| dated.range().contains(version)).map(|dated| &dated.value)
    }
}

/// Words that follow "Hermes".
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.since, self.until) {
            (Some(since), Some(until)) => write!(f, "from {since} and before {until}"),
            (Some(since), None) => write!(f, "from {since} on"),
            (None, Some(until)) => write!(f, "before {until}"),
            (None, None) => write!(f, "of any release"),
        }
    }
}
