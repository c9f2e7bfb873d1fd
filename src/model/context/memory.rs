//! The two files of the built-in memory (`MemoryStore`).

use std::path::Path;

use indexmap::IndexMap;

use super::scanner::{self, Hit};
use super::{length, positive_number, stripped};
use crate::catalog::phrases::Scope;
use crate::catalog::{Quirk, Release};
use crate::model::{Effective, Setting};
use crate::text::{self, Span, lines};

/// It stands alone on a line between two entries.
pub const SIGN: &str = "§";
pub const SEPARATOR: &str = "\n§\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Store {
    /// In the home.
    pub path: &'static str,
    /// Keys of `memory`.
    pub switch: &'static str,
    pub limit: &'static str,
    /// The length of its title in the prompt.
    pub(super) title_bytes: usize,
}

pub const NOTES: Store =
    Store { path: "memories/MEMORY.md", switch: "memory_enabled", limit: "memory_char_limit", title_bytes: 28 };
pub const USER: Store =
    Store { path: "memories/USER.md", switch: "user_profile_enabled", limit: "user_char_limit", title_bytes: 30 };
pub const STORES: [Store; 2] = [NOTES, USER];

impl Store {
    pub fn at(path: &Path) -> Option<Store> {
        STORES.into_iter().find(|store| path.ends_with(store.path))
    }

    pub fn switch_in<'e, 't>(self, effective: &'e Effective<'t>) -> Setting<'e, 't> {
        effective.at(&["memory", self.switch])
    }

    pub fn is_off(self, effective: &Effective) -> bool {
        self.switch_in(effective).flag() == Some(false)
    }

    /// In characters.
    pub fn limit_in(self, effective: &Effective) -> Option<usize> {
        positive_number(&effective.at(&["memory", self.limit]))
    }
}

/// What lies between the separators, with any white space around it.
pub fn pieces(source: &str, release: Release) -> Vec<Span> {
    let mut start = if release.has(Quirk::MemoryKeepsBom) { 0 } else { text::content_start(source) };
    let (mut pieces, mut above) = (Vec::new(), None::<Span>);
    for line in lines::all(source) {
        // A separator takes the line breaks on both its sides.
        match above.replace(line) {
            Some(above) if line.slice(source) == SIGN && above.end >= start && line.end < source.len() => {
                pieces.push(Span::new(start, above.end));
                start = lines::next_start(source, line.end);
            }
            _ => {}
        }
    }
    pieces.push(Span::new(start, source.len()));
    pieces
}

/// Without those that are empty or repeated.
pub fn entries(source: &str, release: Release) -> Vec<Span> {
    let mut entries = IndexMap::new();
    for entry in pieces(source, release).into_iter().map(|piece| stripped(source, piece)) {
        entries.entry(entry.slice(source)).or_insert(entry);
    }
    entries.into_values().filter(|entry| !entry.is_empty()).collect()
}

/// The characters that count against the limit.
pub fn used(source: &str, entries: &[Span]) -> usize {
    let separators = entries.len().saturating_sub(1) * length(SEPARATOR);
    separators + entries.iter().map(|entry| length(entry.slice(source))).sum::<usize>()
}

/// The file's text around and between the entries, wherever it is not what Hermes would write there.
pub fn untidy_gaps(source: &str, release: Release) -> Vec<Span> {
    let pieces = pieces(source, release);
    let filled = Vec::from_iter(pieces.iter().map(|&piece| stripped(source, piece)).filter(|it| !it.is_empty()));
    let (Some(first), Some(last)) = (filled.first(), filled.last()) else { return Vec::new() };
    let between = filled.windows(2).map(|pair| Span::new(pair[0].end, pair[1].start));
    let between = between.filter(|gap| super::with_line_feeds(gap.slice(source)) != SEPARATOR);
    let ends = [Span::new(pieces[0].start, first.start), Span::new(last.end, source.len())];
    between.chain(ends.into_iter().filter(|gap| gap.slice(source).contains(SIGN))).collect()
}

pub fn scan(source: &str, entry: Span, release: Release) -> Vec<Hit> {
    let is_notice = entry.slice(source).starts_with("[BLOCKED:");
    if is_notice { Vec::new() } else { scanner::scan(source, entry, Scope::Memory, release) }
}
