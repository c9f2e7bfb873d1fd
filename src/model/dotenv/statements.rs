//! The grammar of python-dotenv 1.2.

use super::tidy::Tidied;
use super::{Assignment, is_space};
use crate::text::Span;

/// The assignments, with references as they are written, and what does not parse.
pub(super) fn parse(tidied: &Tidied) -> (Vec<Assignment>, Vec<Span>) {
    let (mut assignments, mut dropped) = (Vec::new(), Vec::new());
    let mut reader = Reader { tidied, at: 0 };
    loop {
        reader.take_while(is_space);
        if reader.rest().is_empty() {
            return (assignments, dropped);
        }
        let start = reader.at;
        if reader.eat("export") && reader.skip_blanks().is_empty() {
            reader.at = start;
        }
        if reader.rest().starts_with('#') {
            reader.rest_of_line();
        } else if let Some(assignment) = reader.assignment(start) {
            assignments.push(assignment);
        } else {
            reader.rest_of_line();
            dropped.push(reader.since(start));
        }
    }
}

/// It never passes the line break that ends the text, but between statements.
struct Reader<'t> {
    tidied: &'t Tidied,
    at: usize,
}

impl<'t> Reader<'t> {
    fn rest(&self) -> &'t str {
        &self.tidied.text[self.at..]
    }

    fn since(&self, start: usize) -> Span {
        self.tidied.origin(start, self.at)
    }

    fn take(&mut self, length: usize) -> &'t str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    fn take_while(&mut self, accepts: impl Fn(char) -> bool) -> &'t str {
        self.take(self.rest().find(|char| !accepts(char)).unwrap_or(self.rest().len()))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.rest().starts_with(word) && !self.take(word.len()).is_empty()
    }

    fn skip_blanks(&mut self) -> &'t str {
        self.take_while(|char| char != '\n' && is_space(char))
    }

    fn rest_of_line(&mut self) -> &'t str {
        self.take_while(|char| char != '\n')
    }

    fn assignment(&mut self, start: usize) -> Option<Assignment> {
        let name_start = self.at;
        let name = self.name()?.to_owned();
        let name_span = self.since(name_start);
        self.skip_blanks();
        let has_value = self.eat("=");
        self.skip_blanks();
        let value_start = self.at;
        let value = if has_value { Some(self.value()?) } else { None };
        let value_span = self.since(value_start);
        self.skip_blanks();
        let comment_start = self.at;
        let comment = match self.rest_of_line() {
            "" => None,
            rest if rest.starts_with('#') => Some(self.since(comment_start)),
            _ => return None,
        };
        let span = self.since(start);
        Some(Assignment { span, name, name_span, value, value_span, comment, has_unset_reference: false })
    }

    fn name(&mut self) -> Option<&'t str> {
        let Some(quoted) = self.rest().strip_prefix('\'') else {
            return Some(self.take_while(|char| !"=#".contains(char) && !is_space(char))).filter(|it| !it.is_empty());
        };
        let length = quoted.find('\'').filter(|&length| length > 0)?;
        self.take(length + 2);
        Some(&quoted[..length])
    }

    fn value(&mut self) -> Option<String> {
        let rest = self.rest();
        let Some(quote) = rest.chars().next().filter(|char| ['"', '\''].contains(char)) else {
            let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
            return Some(self.take(before_comment(line).len()).to_owned());
        };
        let inside = &rest[1..];
        // A backslash protects a quote even after another backslash, but not the last quote of the file.
        let unprotected = inside.match_indices(quote).map(|(at, _)| at).find(|&at| !inside[..at].ends_with('\\'));
        let length = unprotected.or_else(|| inside.rfind(quote))?;
        self.take(length + 2);
        Some(unescaped(&inside[..length], quote))
    }
}

/// In a value without quotes, only a `#` after white space begins a comment.
fn before_comment(value: &str) -> &str {
    let comment = value.match_indices('#').map(|(at, _)| at).find(|&at| value[..at].ends_with(is_space));
    value[..comment.unwrap_or(value.len())].trim_end_matches(is_space)
}

fn unescaped(text: &str, quote: char) -> String {
    let meaning = |char: char| match char {
        '\\' | '\'' => Some(char),
        _ if quote == '\'' => None,
        '"' => Some(char),
        _ => "abfnrtv".find(char).map(|index| char::from(b"\x07\x08\x0c\n\r\t\x0b"[index])),
    };
    let mut value = String::new();
    let mut chars = text.chars().peekable();
    while let Some(char) = chars.next() {
        let escaped = chars.peek().copied().filter(|_| char == '\\').and_then(meaning);
        if escaped.is_some() {
            chars.next();
        }
        value.push(escaped.unwrap_or(char));
    }
    value
}
