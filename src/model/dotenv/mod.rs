//! A `.env` as Hermes reads it (`load_hermes_dotenv`): it tidies the lines, and python-dotenv then parses them.
//!
//! For a provider's key and address, Hermes prefers a simpler reader of its own, which `by_line` follows.

pub mod by_line;
mod references;
mod statements;
pub mod tidy;

use rustc_hash::FxHashMap;

use super::variables::Lookup;
use crate::catalog::Release;
use crate::text::Span;

/// `NAME=value`, or a word on its own.
pub struct Assignment {
    /// From `export` or the name to the end of the comment.
    pub span: Span,
    pub name: String,
    pub name_span: Span,
    /// What the variable gets. It may be a secret. `None` without an `=`, which undoes the earlier lines for the name.
    pub value: Option<String>,
    /// With its quotes.
    pub value_span: Span,
    pub comment: Option<Span>,
    /// Whether the value refers to a variable that is not set at that point, and has no default for it.
    pub has_unset_reference: bool,
}

impl Assignment {
    pub fn text(&self) -> &str {
        self.value.as_deref().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Dotenv {
    /// In the order of the file.
    pub assignments: Vec<Assignment>,
    /// What does not parse, and is passed over. A quote can make that many lines.
    pub dropped: Vec<Span>,
    /// Whether a byte order mark is read as a part of the first line.
    pub keeps_mark: bool,
    last_by_name: FxHashMap<String, usize>,
}

impl Dotenv {
    /// `inherited` gives the variables that are set before the file is read.
    pub fn parse(source: &str, release: Release, inherited: Lookup) -> Dotenv {
        let tidied = tidy::tidy(source, release);
        let (assignments, dropped) = statements::parse(&tidied);
        let mut dotenv = Dotenv { dropped, keeps_mark: tidied.keeps_mark, ..Dotenv::default() };
        let mut expander = references::Expander::default();
        for mut assignment in assignments {
            let lookup =
                |name: &str| dotenv.last(name).map(|earlier| earlier.text().to_owned()).or_else(|| inherited(name));
            if let Some(value) = &mut assignment.value {
                (*value, assignment.has_unset_reference) = expander.expand(value, &lookup);
            }
            dotenv.last_by_name.insert(assignment.name.clone(), dotenv.assignments.len());
            dotenv.assignments.push(assignment);
        }
        for assignment in dotenv.assignments.iter_mut().filter(|assignment| is_kept_to_ascii(&assignment.name)) {
            assignment.value.iter_mut().for_each(|value| value.retain(|char| char.is_ascii()));
        }
        dotenv
    }

    /// Of two lines for one name, the later wins.
    pub fn last(&self, name: &str) -> Option<&Assignment> {
        self.last_by_name.get(name).map(|&index| &self.assignments[index])
    }

    /// The value, and where the name stands.
    pub fn get(&self, name: &str) -> Option<(&str, Span)> {
        let assignment = self.last(name)?;
        Some((assignment.value.as_deref()?, assignment.name_span))
    }

    /// The assignments that give a variable its value.
    pub fn in_force(&self) -> impl Iterator<Item = &Assignment> {
        let is_last = |own: &Assignment| self.last(&own.name).is_some_and(|last| last.span == own.span);
        self.assignments.iter().filter(move |assignment| assignment.value.is_some() && is_last(assignment))
    }
}

/// Whether Hermes removes all other characters from the value (`_sanitize_loaded_credentials`).
pub fn is_kept_to_ascii(name: &str) -> bool {
    ["_KEY", "_SECRET", "_TOKEN"].iter().any(|ending| name.ends_with(ending))
}

/// White space to Python.
fn is_space(char: char) -> bool {
    char.is_whitespace() || ('\x1c'..='\x1f').contains(&char)
}

/// How Hermes takes a file that is not UTF-8.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf32,
    Utf16 { is_little_endian: bool },
    Latin1,
}

impl Encoding {
    pub fn of(bytes: &[u8]) -> Encoding {
        match bytes {
            [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Encoding::Utf32,
            [0xFF, 0xFE, ..] => Encoding::Utf16 { is_little_endian: true },
            [0xFE, 0xFF, ..] => Encoding::Utf16 { is_little_endian: false },
            _ => Encoding::Latin1,
        }
    }
}

/// `None` if Hermes gets no variable out of these bytes.
pub fn decode(bytes: &[u8]) -> Option<String> {
    match (std::str::from_utf8(bytes), Encoding::of(bytes)) {
        (Ok(text), _) => Some(text.to_owned()),
        (_, Encoding::Utf32) => None,
        (_, Encoding::Utf16 { is_little_endian }) => {
            let unit = if is_little_endian { u16::from_le_bytes } else { u16::from_be_bytes };
            char::decode_utf16(bytes[2..].as_chunks::<2>().0.iter().copied().map(unit)).map(Result::ok).collect()
        }
        (_, Encoding::Latin1) => {
            // What is written back has a replacement character for each such byte.
            let spoilt = String::from_utf8_lossy(bytes);
            if !spoilt.starts_with('\u{fffd}') && tidy::tidy(&spoilt, Release::default()).is_rewritten {
                return Some(spoilt.into_owned());
            }
            let content = bytes.strip_prefix(crate::text::BOM.as_bytes()).unwrap_or(bytes);
            Some(content.iter().copied().map(char::from).collect())
        }
    }
}
