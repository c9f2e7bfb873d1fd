//! Descriptions: their sentences, what they say of each parameter, and where their words stand in the file.

use super::data::Data;
use crate::text::{Span, lines};

/// A description, or a part of one.
#[derive(Clone, Copy)]
pub struct Prose<'d> {
    pub text: &'d str,
    /// Where `text` begins in the whole description.
    offset: usize,
    pub whole: &'d Data,
}

impl<'d> Prose<'d> {
    pub fn of(whole: &'d Data) -> Option<Prose<'d>> {
        Some(Prose { text: whole.as_str().filter(|text| !text.trim().is_empty())?, offset: 0, whole })
    }

    /// A range of the text, without the white space at its ends.
    pub fn part(self, range: std::ops::Range<usize>) -> Prose<'d> {
        let text = self.text[range.clone()].trim_start();
        Prose { text: text.trim_end(), offset: self.offset + range.end - text.len(), whole: self.whole }
    }

    /// Where it begins in a longer part of the same description.
    pub fn start_in(self, outer: Prose) -> usize {
        self.offset - outer.offset
    }

    /// The sentences and lines.
    pub fn sentences(self) -> impl Iterator<Item = Prose<'d>> {
        let text = self.text;
        let ends = text.char_indices().filter_map(move |(at, char)| {
            let end = at + char.len_utf8();
            let is_abbreviation = || ["e.g", "i.e", "vs"].iter().any(|short| text[..at].ends_with(short));
            let is_stop = matches!(char, '.' | '!' | '?') && text[end..].starts_with([' ', '\n']) && !is_abbreviation();
            (is_stop || matches!(char, '。' | '！' | '？' | '\n')).then_some(end)
        });
        let mut start = 0;
        let parts = ends.chain([text.len()]).map(move |end| self.part(std::mem::replace(&mut start, end)..end));
        parts.filter(|sentence| !sentence.text.is_empty())
    }

    /// The sentence that tells a model when to call the tool.
    pub fn trigger(self) -> Option<Prose<'d>> {
        let says_when = pattern!(
            r"(?ix-u) \b(use|call|invoke)\ (this\ |it\ )?(tool\ |function\ )?(only\ )?(when|whenever|if|for|to|before|after|instead)\b
            | \b(useful|used|called)\ (when|for)\b | \b(when|if)\ the\ user\ (asks|wants|needs|requests) 
            | (?u: [当當].{1,60}[时時] | [时時].{0,3}(调用|使用) | 用[于於]  )"
        );
        let heading = pattern!(r"(?i)^[#* ]*(when(:| to (use|call))|使用场景|何时)");
        let is_headed = self.sentences().any(|sentence| heading.is_match(sentence.text));
        let opening = if is_headed { heading } else { says_when };
        let mut sentences = self.sentences().skip_while(|sentence| !opening.is_match(sentence.text));
        let first = sentences.next()?;
        // A heading says it together with the line below.
        let goes_on = first.text.ends_with([':', '：']) || is_headed && first.text.len() < 20;
        let last = sentences.next().filter(|_| goes_on).unwrap_or(first);
        Some(self.part(first.start_in(self)..last.start_in(self) + last.text.len()))
    }
}

pub fn unquoted(value: &str) -> &str {
    value.trim_matches(['"', '\'', '`', '“', '”', '「', '」'])
}

/// Finds parts of descriptions in the file.
///
/// Folding and indentation change only white space, so the nth other character of a text is the nth of its spelling.
#[derive(Default)]
pub struct Locator {
    /// For the description that was last asked about, each such character's offset in the text and its place.
    characters: Vec<(usize, Span)>,
    whole: Span,
}

impl Locator {
    pub fn span(&mut self, source: &str, part: Prose) -> Span {
        let (whole, text) = (part.whole.span, part.whole.as_str().unwrap_or_default());
        if part.text.len() == text.len() {
            return whole;
        }
        if self.whole != whole {
            let offsets = text.char_indices().filter(|(_, char)| !char.is_whitespace()).map(|(offset, _)| offset);
            *self = Locator { characters: offsets.zip(spelled_characters(source, whole)).collect(), whole };
        }
        let index = |offset| self.characters.partition_point(|&(at, _)| at < offset);
        let characters = &self.characters[index(part.offset)..index(part.offset + part.text.len())];
        characters.first().zip(characters.last()).map_or(whole, |(first, last)| Span::new(first.1.start, last.1.end))
    }
}

/// The place of each character of a scalar that is not white space.
fn spelled_characters(source: &str, scalar: Span) -> impl Iterator<Item = Span> {
    let (start, unit) = match source.as_bytes()[scalar.start] {
        b'"' => (scalar.start + 1, pattern!(r"(?s)\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u.{4}|\\U.{8}|\\x..|\\.|\S")),
        b'\'' => (scalar.start + 1, pattern!(r"''|\S")),
        b'|' | b'>' => (lines::end(source, scalar.start).min(scalar.end), pattern!(r"\S")),
        _ => (scalar.start, pattern!(r"\S")),
    };
    let is_blank = |spelling: &str| match spelling.strip_prefix('\\') {
        Some(code) if code.starts_with(['u', 'U', 'x']) => {
            u32::from_str_radix(&code[1..], 16).ok().and_then(char::from_u32).is_some_and(char::is_whitespace)
        }
        Some(code) => code.starts_with(|char: char| char.is_whitespace() || "nrtfvN_LP".contains(char)),
        None => false,
    };
    let units = unit.find_iter(&source[start..scalar.end]).filter(move |unit| !is_blank(unit.as_str()));
    units.map(move |unit| Span::new(unit.start(), unit.end()).shifted(start))
}
