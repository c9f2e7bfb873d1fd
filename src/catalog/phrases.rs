//! The sequences of words that Hermes's scanner stops at, from `rules/scanner.toml`, which explains the notation.

use super::builtin::PHRASES;
use super::{Range, Release};

/// The kind of text that is scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Context,
    Memory,
    /// The prompt of a scheduled job without skills.
    Job,
    /// The prompt and the skills of a job that has some.
    Skills,
}

pub struct Phrase {
    /// What Hermes's notice calls it.
    pub name: &'static str,
    pub scopes: &'static [Scope],
    pub range: Range,
    pub starts_word: bool,
    pub steps: &'static [Step],
    pub reword: &'static str,
}

#[derive(Clone, Copy)]
pub enum Step {
    OneOf(&'static [&'static str]),
    Gap { of: Unit, least: usize, most: usize },
    Edge,
    NoName,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Word,
    NextWord,
    Letter,
    Blank,
    Joint,
    Line,
    Tag,
    Key,
}

impl Scope {
    /// Those of any candidate.
    pub fn phrases(self, release: Release) -> impl Iterator<Item = &'static Phrase> {
        PHRASES.iter().filter(move |phrase| phrase.scopes.contains(&self) && release.first_in(phrase.range).is_some())
    }
}
