//! What a catalogue knows about a key. The build script compiles this file too.

use bitflags::bitflags;

use super::version::Version;

bitflags! {
    /// The forms of a value that a key's reader takes: the `type` words of `docs/catalogues.md`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Shapes: u16 {
        const STRING = 1;
        const STRING_ONLY = 1 << 1;
        const BOOL = 1 << 2;
        const BOOL_WORD = 1 << 3;
        const BOOL_ONLY = 1 << 4;
        const INT = 1 << 5;
        const INT_ONLY = 1 << 6;
        const NUMBER = 1 << 7;
        const NUMBER_ONLY = 1 << 8;
        const LIST = 1 << 9;
        const MAP = 1 << 10;
        const CSV = 1 << 11;
        const JSON = 1 << 12;
        const ANY = 1 << 13;
    }
}

bitflags! {
    /// The yes-or-no attributes of a key.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Traits: u32 {
        const EXACT_CASE = 1;
        const REQUIRED = 1 << 1;
        const OPEN = 1 << 2;
        const NULL_CRASHES = 1 << 3;
        const LITERAL = 1 << 4;
        const SECRET = 1 << 5;
        const GRANTS = 1 << 6;
        const ARGUMENTS = 1 << 7;
        const RESTART = 1 << 8;
        const TRUE_FAILS = 1 << 9;
        /// Set by the loader on a mapping with a `required` key, so that others skip the search.
        const HAS_REQUIRED = 1 << 10;
        /// Set by the loader on a key whose name suggests a secret, so that no run has to work that out again.
        const TELLING_NAME = 1 << 11;
        const BLANK_CRASHES = 1 << 12;
        /// `literal = false`, which ends the trait of a key above.
        const EXPANDED = 1 << 13;
        /// `grants = false`, which ends the trait of a key above.
        const HARMLESS = 1 << 14;
        const DENIES = 1 << 15;
        const EMPTY_ADMITS = 1 << 16;
        const PROSE = 1 << 17;
        const REPEATS_SECTION = 1 << 23;
        const BASE_ADDRESS = 1 << 18;
        const PATH = 1 << 19;
        const STRING_NAMES = 1 << 20;
        const ENV_YIELDS = 1 << 21;
        /// `secret = false`, for a key whose name suggests otherwise.
        const NO_SECRET = 1 << 24;
        /// Set by the loader on a key that has no line here, and that its parent `lifts` from a child.
        const LIFTED = 1 << 30;
        /// Set by the loader on a mapping in which some key is an alias, so that others skip the search.
        const HAS_ALIASES = 1 << 28;
        const MAY_BE_EMPTY = 1 << 29;
    }
}

/// What a string must look like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Url,
    Timezone,
    EnvName,
    Toolset,
    Provider,
    Id,
}

/// Whether the program reads a key, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Read,
    /// Read, as another name for the key at this path.
    AliasOf(&'static str),
    /// Never read here, only at this path.
    Belongs(&'static str),
    /// Once read here, now at this path.
    Moved(&'static str),
    Retired,
    /// Documented but never read. The text says what works instead.
    Dead(&'static str),
}

pub type Words = &'static [&'static str];

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unit {
    Seconds,
    Minutes,
    Hours,
    Days,
    HourOfDay,
    Megabytes,
    Percent,
}

pub type Pairs = &'static [(&'static str, &'static str)];

/// The facts about one key, with the keys below it. `docs/catalogues.md` explains the attributes.
///
/// Everything is `'static` so that the built-in catalogues are plain constant data.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub shapes: Shapes,
    pub traits: Traits,
    pub status: Status,
    pub format: Option<Format>,
    pub unit: Option<Unit>,
    pub doc: &'static str,
    pub effect: Option<&'static str>,
    pub env: Option<&'static str>,
    /// As JSON.
    pub default: Option<&'static str>,
    /// The value that allows least, as JSON.
    pub strictest: Option<&'static str>,
    /// The word that allows most, where others lie between it and the strictest.
    pub loosest: Option<&'static str>,
    /// What follows for someone who sets the key where it is no longer read.
    pub lost: Option<&'static str>,
    /// The value that describes what Hermes does without the key, as JSON.
    pub acts_as: Option<&'static str>,
    /// The word that the reader takes in place of one that is not among the `values`.
    pub fallback: Option<&'static str>,
    /// The child that a bare scalar in this place is meant for.
    pub shorthand: Option<&'static str>,
    /// The config version whose migration moved or retired the key.
    pub version: Option<u32>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub values: Words,
    pub synonyms: Words,
    pub examples: Words,
    pub true_words: Words,
    pub mistaken: Words,
    /// Wrong values, each with the one that it means.
    pub suggest: Pairs,
    /// Values of a retired key, each with the switch beside it that now says the same.
    pub replaced_by: Pairs,
    /// The first release that reads the key in this place.
    pub since: Option<Version>,
    /// The key as it is from each of these releases on, oldest first.
    pub changes: &'static [(Version, &'static Key)],
    /// Sorted by [`lookup_order`].
    pub children: &'static [(&'static str, &'static Key)],
    /// What every key without a line of its own takes.
    pub any_child: Option<&'static Key>,
    pub item: Option<&'static Key>,
}

impl Key {
    /// A key of which nothing is known yet.
    pub const BLANK: Key = Key {
        shapes: Shapes::empty(),
        traits: Traits::empty(),
        status: Status::Read,
        format: None,
        unit: None,
        doc: "",
        effect: None,
        env: None,
        default: None,
        strictest: None,
        loosest: None,
        lost: None,
        acts_as: None,
        fallback: None,
        shorthand: None,
        version: None,
        min: None,
        max: None,
        values: &[],
        synonyms: &[],
        examples: &[],
        true_words: &[],
        mistaken: &[],
        suggest: &[],
        replaced_by: &[],
        since: None,
        changes: &[],
        children: &[],
        any_child: None,
        item: None,
    };

    /// The child that has a line of its own under this name.
    pub fn named(&self, name: &str) -> Option<&'static Key> {
        let shorter = self.children.partition_point(|(other, _)| other.len() < name.len());
        let mut as_long = self.children[shorter..].iter().take_while(|(other, _)| other.len() == name.len());
        let first = name.as_bytes().first();
        as_long.find(|(other, _)| other.as_bytes().first() == first && *other == name).map(|&(_, key)| key)
    }

    /// The facts that hold on one release.
    pub fn at(&'static self, version: Version) -> &'static Key {
        self.changes.iter().rfind(|(since, _)| *since <= version).map_or(self, |&(_, key)| key)
    }

    /// The facts on the first release, then after each change.
    pub fn history(&'static self) -> impl Iterator<Item = &'static Key> {
        std::iter::once(self).chain(self.changes.iter().map(|&(_, key)| key))
    }

    pub fn is_read(&self) -> bool {
        matches!(self.status, Status::Read | Status::AliasOf(_))
    }
}

/// The keys of one kind of file.
#[derive(Clone, Copy, Debug)]
pub struct Catalog {
    pub root: &'static Key,
    /// Each key that is read, as its name and its parent's path, sorted by name.
    pub places: &'static [(&'static str, &'static str)],
}

/// How the children of a key are sorted. Most names differ in length, which is quicker to compare than their text.
pub fn lookup_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}
