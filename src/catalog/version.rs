//! Release numbers, and ranges of them. `build.rs` compiles this file too.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

/// The number of a Hermes release, known or not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Version(pub u16, pub u16, pub u16);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not the number of a Hermes release, such as 0.21.3")]
pub struct NoVersion(String);

impl FromStr for Version {
    type Err = NoVersion;

    /// Takes `0.21.3`, `v0.21.3`, a package's `0.21.3.post1`, and `0.21` for `0.21.0`.
    fn from_str(text: &str) -> Result<Version, NoVersion> {
        let bare = text.trim().strip_prefix('v').unwrap_or(text.trim());
        let bare = bare.split_once(".post").map_or(bare, |(release, _)| release);
        let numbers: Result<Vec<u16>, _> = bare.split('.').map(str::parse).collect();
        match numbers.as_deref() {
            // Hermes's git tags are dates, such as v2026.7.20, which would count as newer than every release.
            Ok([major, ..]) if *major >= 1000 => Err(NoVersion(text.to_owned())),
            Ok(&[major, minor]) => Ok(Version(major, minor, 0)),
            Ok(&[major, minor, patch]) => Ok(Version(major, minor, patch)),
            _ => Err(NoVersion(text.to_owned())),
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
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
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

/// Words that follow "Hermes".
impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.since, self.until) {
            (Some(since), Some(until)) => write!(f, "from {since} and before {until}"),
            (Some(since), None) => write!(f, "{since} and later"),
            (None, Some(until)) => write!(f, "before {until}"),
            (None, None) => write!(f, "of any release"),
        }
    }
}
