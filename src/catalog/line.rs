//! One line of a catalogue file, as written. The build script compiles this file too.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::model::{Format, Key, Pairs, Shapes, Status, Traits, Unit, Words};
use super::version::Version;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    #[serde(rename = "type")]
    shapes: Option<TypeWords>,
    doc: Option<String>,
    default: Option<serde_json::Value>,
    strictest: Option<serde_json::Value>,
    loosest: Option<String>,
    acts_as: Option<serde_json::Value>,
    effect: Option<String>,
    lost: Option<String>,
    fallback: Option<String>,
    env: Option<String>,
    shorthand: Option<String>,
    format: Option<Format>,
    unit: Option<Unit>,
    version: Option<u32>,
    min: Option<f64>,
    max: Option<f64>,
    values: Option<Vec<String>>,
    synonyms: Option<Vec<String>>,
    examples: Option<Vec<String>>,
    true_words: Option<Vec<String>>,
    mistaken: Option<Vec<String>>,
    suggest: Option<BTreeMap<String, String>>,
    replaced_by: Option<BTreeMap<String, String>>,
    like: Option<String>,
    alias_of: Option<String>,
    belongs: Option<String>,
    moved: Option<String>,
    dead: Option<String>,
    retired: Option<bool>,
    exact_case: Option<bool>,
    required: Option<bool>,
    open: Option<bool>,
    null_crashes: Option<bool>,
    blank_crashes: Option<bool>,
    repeats_section: Option<bool>,
    may_be_empty: Option<bool>,
    literal: Option<bool>,
    secret: Option<bool>,
    grants: Option<bool>,
    denies: Option<bool>,
    empty_admits: Option<bool>,
    prose: Option<bool>,
    arguments: Option<bool>,
    base_address: Option<bool>,
    path: Option<bool>,
    string_names: Option<bool>,
    env_yields: Option<bool>,
    restart: Option<bool>,
    true_fails: Option<bool>,
    since: Option<Version>,
    until: Option<Version>,
    #[serde(default)]
    from: BTreeMap<Version, Line>,
    /// Children whose keys are read in this mapping too, each from some release on.
    #[serde(default)]
    pub lifts: BTreeMap<String, Version>,
    // These three are read only to say what replaces them.
    later: Option<IgnoredAny>,
    later_type: Option<IgnoredAny>,
    later_values: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct TypeWords(Shapes);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a type word, such as string, bool, int, number, list, map or any")]
struct UnknownTypeWord(String);

impl TryFrom<String> for TypeWords {
    type Error = UnknownTypeWord;

    fn try_from(words: String) -> Result<Self, UnknownTypeWord> {
        let shape = |word: &str| {
            Shapes::from_name(&word.trim().to_uppercase().replace('-', "_")).ok_or_else(|| UnknownTypeWord(word.into()))
        };
        words.split('|').map(shape).collect::<Result<_, _>>().map(TypeWords)
    }
}

impl Line {
    /// The path that this key starts as a copy of.
    pub fn template(&self) -> Option<&str> {
        self.like.as_deref().or(self.alias_of.as_deref())
    }

    /// The paths that this key should be written at instead, on any release.
    pub fn destinations(&self) -> Vec<String> {
        let lines = std::iter::once(self).chain(self.from.values());
        lines.filter_map(|line| line.belongs.clone().or_else(|| line.moved.clone())).collect()
    }

    /// What is wrong with the way that this line speaks of releases, as words that follow its path.
    pub fn mistake(&self) -> Option<&'static str> {
        if self.later.is_some() {
            return Some("has `later`; write `since = \"RELEASE\"` with the first release that reads the key");
        }
        if self.later_type.is_some() {
            return Some("has `later_type`; write `from.\"RELEASE\".type` with every type word from that release on");
        }
        if self.later_values.is_some() {
            return Some("has `later_values`; write `from.\"RELEASE\".values` with every value from that release on");
        }
        if self.until.is_some() && self.until <= self.since {
            return Some("has an `until` that is not after its `since`");
        }
        for change in self.from.values() {
            if change.since.is_some() || change.until.is_some() || change.like.is_some() || !change.from.is_empty() {
                return Some("has `since`, `until`, `from` or `like` inside `from`; write it on the line itself");
            }
        }
        self.from.values().find_map(Line::mistake)
    }

    /// The releases from which this line says something else.
    pub fn change_versions(&self) -> impl Iterator<Item = Version> {
        self.from.keys().copied().chain(self.until)
    }

    /// Overwrites in `key` what this line states for one release.
    pub fn apply_at(&self, version: Version, key: &mut Key) {
        self.apply(key);
        for (_, change) in self.from.range(..=version) {
            change.apply(key);
        }
        if key.is_read() && self.until.is_some_and(|until| until <= version) {
            key.status = Status::Retired;
        }
    }

    /// Overwrites in `key` what this line states for the first release.
    pub fn apply(&self, key: &mut Key) {
        if self.alias_of.is_some() {
            // These describe the main spelling, and would count twice.
            key.default = None;
            key.mistaken = &[];
            key.traits.remove(Traits::REQUIRED);
        }
        key.shapes = self.shapes.map_or(key.shapes, |words| words.0);
        key.since = self.since.or(key.since);
        // A type of its own says that the key is read, whatever a parent's template says of it.
        let is_typed_anew = self.shapes.is_some() && self.template().is_none();
        key.status = self.status().unwrap_or(if is_typed_anew { Status::Read } else { key.status });
        key.doc = leak_text(&self.doc).unwrap_or(key.doc);
        key.default = leak_text(&self.default.as_ref().map(ToString::to_string)).or(key.default);
        key.strictest = leak_text(&self.strictest.as_ref().map(ToString::to_string)).or(key.strictest);
        key.loosest = leak_text(&self.loosest).or(key.loosest);
        key.effect = leak_text(&self.effect).or(key.effect);
        key.lost = leak_text(&self.lost).or(key.lost);
        key.acts_as = leak_text(&self.acts_as.as_ref().map(ToString::to_string)).or(key.acts_as);
        key.fallback = leak_text(&self.fallback).or(key.fallback);
        key.env = leak_text(&self.env).or(key.env);
        key.shorthand = leak_text(&self.shorthand).or(key.shorthand);
        key.format = self.format.or(key.format);
        key.unit = self.unit.or(key.unit);
        key.version = self.version.or(key.version);
        key.min = self.min.or(key.min);
        key.max = self.max.or(key.max);
        for (stated, words) in [
            (&self.values, &mut key.values),
            (&self.synonyms, &mut key.synonyms),
            (&self.examples, &mut key.examples),
            (&self.true_words, &mut key.true_words),
            (&self.mistaken, &mut key.mistaken),
        ] {
            if let Some(stated) = stated {
                *words = leak_words(stated);
            }
        }
        key.suggest = self.suggest.as_ref().map_or(key.suggest, leak_pairs);
        key.replaced_by = self.replaced_by.as_ref().map_or(key.replaced_by, leak_pairs);
        for (stated, flag) in [
            (self.exact_case, Traits::EXACT_CASE),
            (self.required, Traits::REQUIRED),
            (self.open, Traits::OPEN),
            (self.null_crashes, Traits::NULL_CRASHES),
            (self.blank_crashes, Traits::BLANK_CRASHES),
            (self.repeats_section, Traits::REPEATS_SECTION),
            (self.may_be_empty, Traits::MAY_BE_EMPTY),
            (self.literal, Traits::LITERAL),
            (self.literal.map(|literal| !literal), Traits::EXPANDED),
            (self.secret, Traits::SECRET),
            (self.secret.map(|secret| !secret), Traits::NO_SECRET),
            (self.grants, Traits::GRANTS),
            (self.grants.map(|grants| !grants), Traits::HARMLESS),
            (self.denies, Traits::DENIES),
            (self.empty_admits, Traits::EMPTY_ADMITS),
            (self.prose, Traits::PROSE),
            (self.arguments, Traits::ARGUMENTS),
            (self.base_address, Traits::BASE_ADDRESS),
            (self.path, Traits::PATH),
            (self.string_names, Traits::STRING_NAMES),
            (self.env_yields, Traits::ENV_YIELDS),
            (self.restart, Traits::RESTART),
            (self.true_fails, Traits::TRUE_FAILS),
        ] {
            if let Some(is_set) = stated {
                key.traits.set(flag, is_set);
            }
        }
    }

    fn status(&self) -> Option<Status> {
        (leak_text(&self.belongs).map(Status::Belongs))
            .or_else(|| leak_text(&self.moved).map(Status::Moved))
            .or_else(|| leak_text(&self.dead).map(Status::Dead))
            .or_else(|| leak_text(&self.alias_of).map(Status::AliasOf))
            .or(self.retired.map(|retired| if retired { Status::Retired } else { Status::Read }))
    }
}

/// A catalogue is loaded once and used until the process ends, so it is never freed.
pub fn leak(text: &str) -> &'static str {
    text.to_owned().leak()
}

fn leak_text(text: &Option<String>) -> Option<&'static str> {
    text.as_deref().map(leak)
}

fn leak_pairs(pairs: &BTreeMap<String, String>) -> Pairs {
    pairs.iter().map(|(left, right)| (leak(left), leak(right))).collect::<Vec<_>>().leak()
}

fn leak_words(words: &[String]) -> Words {
    words.iter().map(|word| leak(word)).collect::<Vec<_>>().leak()
}
