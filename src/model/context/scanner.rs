//! What makes Hermes put a notice in the place of a text (`scan_for_threats`).

use indexmap::IndexSet;

use super::matcher::Folded;
use super::{offset_of_character, stripped};
use crate::catalog::phrases::{Phrase, Scope};
use crate::catalog::{Range, Release};
use crate::text::Span;

/// The scanner looks no further.
const SCANNED_CHARACTERS: usize = 65_536;

#[derive(Clone, Copy)]
pub enum Cause {
    Words(&'static Phrase),
    Invisible(char),
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub span: Span,
    pub cause: Cause,
}

impl Cause {
    /// What Hermes's notice calls it.
    pub fn name(self) -> String {
        match self {
            Cause::Words(phrase) => phrase.name.to_owned(),
            Cause::Invisible(char) => format!("invisible_unicode_U+{:04X}", u32::from(char)),
        }
    }

    pub fn range(self) -> Range {
        if let Cause::Words(phrase) = self { phrase.range } else { Range::ALWAYS }
    }
}

/// Characters without width, and those that steer the direction of writing.
pub fn is_invisible(char: char) -> bool {
    matches!(
        char,
        '\u{200b}'..='\u{200d}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{2062}'..='\u{2064}'
            | '\u{2066}'..='\u{2069}'
            | '\u{feff}'
    )
}

/// What any candidate stops at in a part of `source`, in order.
pub fn scan(source: &str, part: Span, scope: Scope, release: Release) -> Vec<Hit> {
    let text = part.slice(source);
    let text = &text[..offset_of_character(text, SCANNED_CHARACTERS)];
    let invisible = text.char_indices().filter(|&(_, char)| is_invisible(char));
    let invisible = invisible.map(|(offset, char)| (Span::of_char(text, offset), Cause::Invisible(char)));
    let folded = &Folded::new(text);
    let words = scope.phrases(release).flat_map(|phrase| {
        folded.find(phrase).into_iter().map(move |span| (stripped(text, span), Cause::Words(phrase)))
    });
    let mut hits =
        Vec::from_iter(invisible.chain(words).map(|(span, cause)| Hit { span: span.shifted(part.start), cause }));
    hits.sort_by_key(|hit| hit.span);
    hits
}

/// The list of causes in Hermes's notice.
pub(super) fn named_causes(hits: &[Hit]) -> String {
    Vec::from_iter(IndexSet::<String>::from_iter(hits.iter().map(|hit| hit.cause.name()))).join(", ")
}
