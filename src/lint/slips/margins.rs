//! Web pages indent with no-break spaces, and Chinese and Japanese keyboards with wide ones. YAML takes both as text.

use super::Mistake;
use super::line::Line;
use super::repairs::Repair;
use crate::text::{Span, Splice, lines};

const IDEOGRAPHIC_SPACE: char = '\u{3000}';

pub fn is_false_space(char: char) -> bool {
    char.is_whitespace() && !char.is_ascii() && !matches!(char, '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Plain spaces for every such margin in the file, with a wide space taken as two columns and as one.
pub fn repairs(source: &str) -> Vec<Repair> {
    let margins = false_margins(source);
    // A blank line or a comment is not what the user should be shown.
    let has_content = |margin: &&Span| !lines::ends_line(source, margin.end);
    let Some(first) = margins.iter().find(has_content).or(margins.first()) else { return Vec::new() };
    let line = lines::around(source, first.start);
    let has_wide = margins.iter().any(|margin| margin.slice(source).contains(IDEOGRAPHIC_SPACE));
    let repair = |wide: usize| {
        let width = |char| if char == IDEOGRAPHIC_SPACE { wide } else { 1 };
        let spaces =
            |&margin: &Span| Splice::replace(margin, " ".repeat(margin.slice(source).chars().map(width).sum()));
        Repair {
            mistake: Mistake::FalseMargin,
            span: line,
            entry_line: line,
            splices: margins.iter().map(spaces).collect(),
        }
    };
    if has_wide { vec![repair(2), repair(1)] } else { vec![repair(1)] }
}

fn false_margins(source: &str) -> Vec<Span> {
    let mut margins = Vec::new();
    // The column of the key whose text these lines are. Prose may well begin with a wide space.
    let mut text_of = None;
    for line in lines::all(source).filter_map(|span| Line::at(source, span)) {
        if text_of.is_some_and(|column| line.indent > column) {
            continue;
        }
        let content = line.text.trim_start_matches(|char| char == ' ' || is_false_space(char));
        let is_false = content.len() < line.text.len();
        if is_false {
            margins.push(Span::new(line.span.start, line.content().end - content.len()));
        }
        let is_quoted =
            line.entry().is_some_and(|(_, value)| value.starts_with(['"', '\'']) && !value.ends_with(&value[..1]));
        text_of = ((line.opens_block_scalar() || is_quoted) && !is_false).then(|| line.body_column());
    }
    margins
}
