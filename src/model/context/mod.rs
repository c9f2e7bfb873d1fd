//! The prose that Hermes puts into every prompt: `SOUL.md`, the context files of a project, and the memories.

pub mod limit;
mod matcher;
pub mod memory;
pub mod project;
pub mod scanner;
pub mod size;
pub mod soul;
pub mod strays;

use std::path::Path;

use super::Setting;
use crate::text::{self, Span};
use crate::yaml::Value;

/// White space, as Python sees it.
fn is_blank(char: char) -> bool {
    char.is_whitespace() || matches!(char, '\u{1c}'..='\u{1f}')
}

/// Without the white space at its ends.
fn stripped(source: &str, span: Span) -> Span {
    let rest = span.slice(source).trim_start_matches(is_blank);
    Span::new(0, rest.trim_end_matches(is_blank).len()).shifted(span.end - rest.len())
}

/// The part of a context file that Hermes scans and sends.
pub fn body(path: &Path, source: &str) -> Span {
    let whole = stripped(source, Span::new(text::content_start(source), source.len()));
    let has_front_matter = project::OWN.contains(&file_name(path)) && whole.slice(source).starts_with("---");
    let closing = "\n---";
    let end = has_front_matter.then(|| whole.slice(source).find(closing)).flatten();
    let rest = end.map(|end| stripped(source, Span::new(whole.start + end + closing.len(), whole.end)));
    rest.filter(|rest| !rest.is_empty()).unwrap_or(whole)
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// With their offsets. Python reads CRLF as one character.
fn characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().filter(|&(offset, char)| char != '\n' || !text[..offset].ends_with('\r'))
}

fn length(text: &str) -> usize {
    characters(text).count()
}

fn offset_of_character(text: &str, index: usize) -> usize {
    characters(text).nth(index).map_or(text.len(), |(offset, _)| offset)
}

/// The text as Python reads it from a file.
fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

fn positive_number(setting: &Setting) -> Option<usize> {
    let number = match setting.value()? {
        Value::Int(number) => usize::try_from(number).ok()?,
        Value::Float(number) => number as usize,
        _ => return None,
    };
    (number > 0).then_some(number)
}
