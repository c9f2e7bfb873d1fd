//! Finding a phrase in a text. All the attempts advance together, one step at a time, so the time is linear.

use std::cmp::Reverse;

use icu_normalizer::ComposingNormalizerBorrowed;
use unicode_general_category::get_general_category;

use super::is_blank;
use crate::catalog::phrases::{Phrase, Step, Unit};
use crate::text::Span;

/// No phrase names a character beyond ASCII, so these two stand for all of them.
const OTHER_LETTER: u8 = 0x80;
const OTHER_SIGN: u8 = 0x81;

/// A text as the scanner compares it: in NFKC, with one byte for a character.
pub struct Folded {
    cased: Vec<u8>,
    lower: Vec<u8>,
    /// Where each character comes from, and then the end of the text.
    offsets: Vec<usize>,
}

/// A match so far. Lists of them are sorted by `end`, and hold the shortest for each.
#[derive(Clone, Copy)]
struct Attempt {
    start: usize,
    end: usize,
}

impl Folded {
    pub fn new(text: &str) -> Folded {
        let (mut cased, mut offsets) = (Vec::new(), Vec::new());
        let is_mark = |char: char| !char.is_ascii() && category(char) == b'M';
        let mut chars = text.char_indices().peekable();
        while let Some((start, first)) = chars.next() {
            while chars.next_if(|&(_, next)| is_mark(next) || (first, next) == ('\r', '\n')).is_some() {}
            match &text[start..chars.peek().map_or(text.len(), |&(end, _)| end)] {
                "\r\n" => cased.push(b'\n'),
                cluster if cluster.is_ascii() => cased.push(fold(first)),
                cluster => cased.extend(ComposingNormalizerBorrowed::new_nfkc().normalize(cluster).chars().map(fold)),
            }
            offsets.resize(cased.len(), start);
        }
        offsets.push(text.len());
        Folded { lower: cased.to_ascii_lowercase(), cased, offsets }
    }

    /// The matches that do not overlap, each up to the end of its last word.
    pub fn find(&self, phrase: &Phrase) -> Vec<Span> {
        let mut attempts = self.openings(phrase);
        for &step in phrase.steps {
            if attempts.is_empty() {
                break;
            }
            attempts = self.advance(attempts, step);
        }
        let (mut spans, mut taken) = (Vec::new(), 0);
        for Attempt { start, mut end } in attempts {
            if start < taken {
                continue;
            }
            while self.is_letter_at(end - 1) && self.lower.get(end).is_some_and(u8::is_ascii_alphanumeric) {
                end += 1;
            }
            taken = end;
            spans.push(Span::new(self.offsets[start], self.offsets[end]));
        }
        spans
    }

    fn openings(&self, phrase: &Phrase) -> Vec<Attempt> {
        let Some(Step::OneOf(texts)) = phrase.steps.first() else { return Vec::new() };
        let words = texts.iter().filter_map(|text| text.split(' ').next());
        let starts = words.flat_map(|word| memchr::memmem::find_iter(&self.lower, word));
        let starts = starts.filter(|&start| !phrase.starts_word || self.is_edge(start));
        merged(starts.map(|start| Attempt { start, end: start }).collect())
    }

    fn advance(&self, mut attempts: Vec<Attempt>, step: Step) -> Vec<Attempt> {
        match step {
            Step::OneOf(texts) => return merged(texts.iter().flat_map(|text| self.text(&attempts, text)).collect()),
            Step::Gap { of, least, most } => return self.gap(&attempts, of, least, most),
            Step::Edge => attempts.retain(|attempt| self.is_edge(attempt.end)),
            Step::NoName => attempts.retain(|attempt| !self.is_quoted_name_at(attempt.end)),
        }
        attempts
    }

    fn text(&self, attempts: &[Attempt], text: &str) -> Vec<Attempt> {
        let mut attempts = attempts.to_vec();
        for (index, word) in text.split(' ').enumerate() {
            if index > 0 {
                attempts = self.several(&attempts, Unit::Blank);
            }
            attempts.retain(|attempt| self.lower[attempt.end..].starts_with(word.as_bytes()));
            attempts.iter_mut().for_each(|attempt| attempt.end += word.len());
        }
        attempts
    }

    fn several(&self, attempts: &[Attempt], of: Unit) -> Vec<Attempt> {
        self.gap(attempts, of, 1, usize::MAX)
    }

    fn gap(&self, attempts: &[Attempt], of: Unit, least: usize, most: usize) -> Vec<Attempt> {
        let fits: fn(u8) -> bool = match of {
            Unit::Word => return self.words(attempts, [Unit::Letter, Unit::Blank], least, most),
            Unit::NextWord => return self.words(attempts, [Unit::Joint, Unit::Letter], least, most),
            Unit::Letter => is_letter,
            Unit::Blank => |byte| b" \n".contains(&byte),
            Unit::Joint => |byte| b" \n-".contains(&byte),
            Unit::Line => |byte| byte != b'\n',
            Unit::Tag => |byte| byte != b'>',
            Unit::Key => |byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte),
        };
        let mut advanced = Vec::new();
        for (index, &Attempt { start, end }) in attempts.iter().enumerate() {
            // The next attempt reaches all that lies further on.
            let own = attempts.get(index + 1).map_or(usize::MAX, |next| next.end - end + least - 1);
            let length = self.lower[end..].iter().take(most.min(own)).take_while(|&&byte| fits(byte)).count();
            advanced.extend((least..=length).map(|length| Attempt { start, end: end + length }));
        }
        advanced
    }

    fn words(&self, attempts: &[Attempt], [first, second]: [Unit; 2], least: usize, most: usize) -> Vec<Attempt> {
        let (mut all, mut latest) = (Vec::new(), attempts.to_vec());
        for count in 0..=most {
            if latest.is_empty() {
                break;
            }
            if count >= least {
                all.extend(&latest);
            }
            latest = self.several(&self.several(&latest, first), second);
        }
        merged(all)
    }

    fn is_letter_at(&self, index: usize) -> bool {
        self.lower.get(index).copied().is_some_and(is_letter)
    }

    fn is_edge(&self, index: usize) -> bool {
        (index > 0 && self.is_letter_at(index - 1)) != self.is_letter_at(index)
    }

    /// Whether something like `MY_TOKEN"` follows.
    fn is_quoted_name_at(&self, index: usize) -> bool {
        let rest = &self.cased[index..];
        let (name, after) =
            rest.split_at(rest.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_')).count());
        name.first().is_some_and(u8::is_ascii_uppercase)
            && name.contains(&b'_')
            && name.split(|&byte| byte == b'_').all(|part| !part.is_empty())
            && matches!(after.first(), Some(b'"' | b'\''))
    }
}

fn merged(mut attempts: Vec<Attempt>) -> Vec<Attempt> {
    attempts.sort_by_key(|attempt| (attempt.end, Reverse(attempt.start)));
    attempts.dedup_by_key(|attempt| attempt.end);
    attempts
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == OTHER_LETTER
}

/// The first letter of its general category.
fn category(char: char) -> u8 {
    get_general_category(char).abbreviation().as_bytes()[0]
}

fn fold(char: char) -> u8 {
    match char {
        '\n' | '\r' => b'\n',
        _ if is_blank(char) => b' ',
        _ if char.is_ascii() => char as u8,
        // Python takes these for cases of `i`.
        'İ' | 'ı' => b'i',
        _ if matches!(category(char), b'L' | b'N') => OTHER_LETTER,
        _ => OTHER_SIGN,
    }
}
