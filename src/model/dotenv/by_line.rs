//! The reader that takes each line by itself (`load_env`). No byte order mark or quote on another line disturbs it.

use crate::text::{Span, lines};

/// The name and the value of a line with an `=`. The value still has its quotes and its comment.
pub fn entry(source: &str, line: Span) -> Option<(Span, Span)> {
    let content = line.slice(source).trim_start();
    let content = content.strip_prefix("export ").unwrap_or(content).trim_start();
    let (name, value) = content.split_once('=').filter(|_| !content.starts_with('#'))?;
    let trimmed = |text: &str, end: usize| {
        let start = end - text.trim_start().len();
        Span::new(start, start + text.trim().len())
    };
    Some((trimmed(name, line.end - value.len() - 1), trimmed(value, line.end)))
}

pub fn entries(source: &str) -> impl Iterator<Item = (Span, Span)> {
    lines::all(source).filter_map(move |line| entry(source, line))
}

/// The value on the last line for a name, and where that name stands.
pub fn get<'s>(source: &'s str, name: &str) -> Option<(&'s str, Span)> {
    let (name, value) = entries(source).filter(|(own, _)| own.slice(source) == name).last()?;
    Some((unquoted(value.slice(source)), name))
}

pub fn unquoted(value: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(value)
}
