//! Moving about a text by lines, from any byte offset.

use super::search::{self, LINE_BREAKS};
use super::{Span, content_start};

/// Where the line that holds `offset` begins. A byte order mark is part of no line.
pub fn start(text: &str, offset: usize) -> usize {
    search::last(LINE_BREAKS, &text.as_bytes()[..offset]).map_or(content_start(text).min(offset), |found| found + 1)
}

/// Where the line that holds `offset` ends, before its line break.
pub fn end(text: &str, offset: usize) -> usize {
    search::first(LINE_BREAKS, &text.as_bytes()[offset..]).map_or(text.len(), |found| offset + found)
}

/// The line that holds `offset`, without its line break.
pub fn around(text: &str, offset: usize) -> Span {
    Span::new(start(text, offset), end(text, offset))
}

/// Where the next line begins, or the end of the text.
pub fn next_start(text: &str, offset: usize) -> usize {
    let end = end(text, offset);
    (end + if text[end..].starts_with("\r\n") { 2 } else { 1 }).min(text.len())
}

/// The line above the one that holds `offset`.
pub fn previous(text: &str, offset: usize) -> Option<Span> {
    let before = &text[..start(text, offset)];
    let above = before.strip_suffix("\r\n").or_else(|| before.strip_suffix(['\n', '\r']))?;
    Some(Span::new(start(text, above.len()), above.len()))
}

/// The lines from `offset` on, the first one beginning there.
pub fn from(text: &str, mut offset: usize) -> impl Iterator<Item = Span> {
    std::iter::from_fn(move || {
        let line = (offset < text.len()).then(|| Span::new(offset, end(text, offset)))?;
        offset = next_start(text, line.end);
        Some(line)
    })
}

pub fn all(text: &str) -> impl Iterator<Item = Span> {
    from(text, content_start(text))
}

/// The lines below the one that holds `offset`.
pub fn below(text: &str, offset: usize) -> impl Iterator<Item = Span> {
    from(text, next_start(text, offset))
}

/// The lines above the one that holds `offset`, nearest first.
pub fn above(text: &str, offset: usize) -> impl Iterator<Item = Span> {
    std::iter::successors(previous(text, offset), |line| previous(text, line.start))
}

/// The number of spaces that a line begins with.
pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// The number of characters between the start of the line and `offset`.
pub fn column(text: &str, offset: usize) -> usize {
    text[start(text, offset)..offset].chars().count()
}

/// Whether only white space precedes `offset` on its line.
pub fn begins_line(text: &str, offset: usize) -> bool {
    let before = &text[..skip_blanks_back(text, offset)];
    before.len() <= content_start(text) || before.ends_with(['\n', '\r'])
}

/// Whether only white space and a comment follow `offset` on its line.
pub fn ends_line(text: &str, offset: usize) -> bool {
    matches!(text.as_bytes().get(skip_blanks(text, offset)), None | Some(b'#' | b'\n' | b'\r'))
}

pub fn has_break(text: &str) -> bool {
    search::first(LINE_BREAKS, text.as_bytes()).is_some()
}

pub fn skip_blanks(text: &str, offset: usize) -> usize {
    offset + text.as_bytes()[offset..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

pub fn skip_blanks_back(text: &str, offset: usize) -> usize {
    offset - text.as_bytes()[..offset].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The first offset from `offset` on that is neither white space nor in a comment.
pub fn skip_trivia(text: &str, mut offset: usize) -> usize {
    loop {
        match text.as_bytes().get(offset) {
            Some(b' ' | b'\t' | b'\n' | b'\r') => offset += 1,
            Some(b'#') => offset = end(text, offset),
            _ => return offset,
        }
    }
}

/// The line break that the text uses first.
pub fn line_break(text: &str) -> &'static str {
    let rest = &text[end(text, 0)..];
    ["\r\n", "\r"].into_iter().find(|ending| rest.starts_with(ending)).unwrap_or("\n")
}
