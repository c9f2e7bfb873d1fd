//! Finds known secrets again, wherever else they stand.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::place::Reading;
use super::{embedded, shape};
use crate::text::Span;

/// A longer secret is recognised by its beginning, which keeps the automaton small.
const LONGEST_PATTERN: usize = 256;

pub struct Copies(Option<AhoCorasick>);

impl Copies {
    /// Secrets of fewer than `shortest` bytes are left out, since they would match ordinary words.
    pub fn of<'t>(secrets: impl IntoIterator<Item = &'t str>, shortest: usize) -> Copies {
        let long = secrets.into_iter().filter(|text| text.len() >= shortest);
        let patterns: Vec<_> = long.map(|text| &text[..text.floor_char_boundary(LONGEST_PATTERN)]).collect();
        if patterns.is_empty() {
            return Copies(None);
        }
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::NoncontiguousNFA)).prefilter(false);
        Copies(builder.build(patterns).ok())
    }

    pub fn find(&self, text: &str, reading: Reading) -> Vec<Span> {
        let Some(automaton) = &self.0 else { return Vec::new() };
        let mut spans: Vec<Span> = Vec::new();
        for found in automaton.find_iter(text) {
            // A dummy key such as `lmstudio` is also a part of the names of hosts and models.
            let is_word = !shape::looks_like_password(&text[found.range()]);
            let is_covered = spans.last().is_some_and(|last| last.end >= found.end());
            if is_covered || (is_word && reading == Reading::Setting) {
                continue;
            }
            let is_cut = found.len() + 4 > LONGEST_PATTERN;
            spans.push(Span::new(
                found.start(),
                if is_cut { embedded::end_of_token(text, found.end()) } else { found.end() },
            ));
        }
        spans
    }
}

/// What a fix may make of a secret: `$NAME` becomes `${NAME}`, `a:b` gets a space, and a text is split into items.
pub fn respellings(secret: &str) -> Vec<String> {
    let is_punctuation = |char: char| !char.is_alphanumeric();
    let core = secret.trim_matches(is_punctuation);
    let mut forms = vec![secret.to_owned(), core.to_owned(), core.replacen([':', '=', '：'], ": ", 1)];
    for item in secret.split(|char: char| char.is_whitespace() || ",\"'".contains(char)) {
        if item != "Bearer" {
            forms.extend([item.to_owned(), item.trim_matches(is_punctuation).to_owned()]);
        }
    }
    if let Some((_, value)) = core.split_once([':', '=', '：']) {
        forms.push(value.trim_matches(is_punctuation).to_owned());
    }
    forms
}
