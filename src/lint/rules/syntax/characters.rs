//! Characters that PyYAML refuses or takes for a line break, and those that only look like its punctuation.

use super::{Cause, Failure, Refusal};
use crate::lint::Fix;
use crate::lint::slips::look_alikes;
use crate::text::{Span, Splice, apply_splices, lines};
use crate::yaml::{self, ParseError, Style, Tree, write};

fn is_forbidden(char: char) -> bool {
    (char.is_control() && !matches!(char, '\t' | '\n' | '\r' | '\u{85}')) || matches!(char, '\u{fffe}' | '\u{ffff}')
}

fn is_yaml_1_1_break(char: char) -> bool {
    matches!(char, '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn control(span: Span, char: char) -> Cause {
    let what = format!("the control character U+{:04X} is not allowed in YAML", u32::from(char));
    Cause::new(span, what, format!("remove it, or write `{}` inside double quotes", write::escape(char)))
}

pub fn unprintable(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    if matches!(source.as_bytes(), [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]) {
        return Some(Cause::new(Span::of_char(source, 0), "the file is saved as UTF-16", "save it as UTF-8"));
    }
    let lines = failure.line_above().map_or(failure.line.start, |above| above.start)..failure.line.end;
    let is_stray_bom = |char: char| char == '\u{feff}';
    let (at, char) =
        source[lines.clone()].char_indices().find(|&(_, char)| is_forbidden(char) || is_stray_bom(char))?;
    let span = Span::of_char(source, lines.start + at);
    let cause = match is_stray_bom(char) {
        true => Cause::new(span, "a byte order mark stands in the middle of the file", "remove it"),
        false => control(span, char),
    };
    // A crash can leave thousands of NULs in a file, and each would hide the next.
    let alike = source.match_indices(char).filter(|&(at, _)| at >= span.start);
    let removals = alike.map(|(at, _)| Splice::delete(Span::of_char(source, at)));
    Some(cause.fix(Fix::new("Remove the character everywhere", removals.collect::<Vec<_>>())))
}

/// A look-alike on the line of `offset`, such as a curly closing quote, if the parser gets further once it is retyped.
pub fn look_alike(failure: &Failure, offset: usize) -> Option<Cause> {
    const MOST_TRIED_ALONE: usize = 8;
    let source = failure.source;
    let line = lines::around(source, offset);
    let retype =
        |(at, char)| Some(Splice::replace(Span::of_char(source, line.start + at), look_alikes::retyped(char)?));
    let all: Vec<Splice> = line.slice(source).char_indices().filter_map(retype).collect();
    // Counted from the end, since retyping moves what follows it.
    let after_failure = source.len() - failure.line.end.max(line.end);
    let gets_further = |splices: &Vec<Splice>| {
        let text = apply_splices(source, splices.clone());
        match yaml::parse(&text) {
            Ok(_) => true,
            Err(ParseError::Syntax(next)) => text.len() - next.offset < after_failure,
            Err(ParseError::Limit(_)) => false,
        }
    };
    // One alone is tried first, since the others may be part of a text.
    let alone = all.iter().rev().take(MOST_TRIED_ALONE).map(|splice| vec![splice.clone()]);
    let splices = alone.chain((all.len() > 1).then(|| all.clone())).find(gets_further)?;
    let span = splices[0].span;
    let char = span.slice(source).chars().next()?;
    let (what, help) = match look_alikes::plain_twin(char) {
        Some(plain) => (format!("`{char}` only looks like the `{plain}` that YAML wants"), "write the plain character"),
        None => (format!("YAML takes the invisible character U+{:04X} for text", u32::from(char)), "remove it"),
    };
    Some(Cause::new(span, what, help).fix(Fix::new("Write plain characters", splices)))
}

pub fn check(tree: &Tree, causes: &mut Vec<Cause>) {
    const CHUNK: usize = 64;
    let source = tree.source();
    // Whole chunks of printable ASCII are passed over at once, by a test that is simple enough to be vectorised.
    let is_unusual = |byte: u8| !(b' '..=b'~').contains(&byte) & (byte != b'\n') & (byte != b'\r');
    let may_begin = |byte: u8| is_unusual(byte) && matches!(byte, 0..=0x7F | 0xC2 | 0xE2 | 0xEF);
    let chunks = source.as_bytes().chunks(CHUNK).enumerate();
    let chunks = chunks.filter(|(_, chunk)| chunk.iter().fold(false, |any, &byte| any | is_unusual(byte)));
    let offsets = chunks.flat_map(|(index, chunk)| {
        (0..chunk.len()).filter(|&at| may_begin(chunk[at])).map(move |at| index * CHUNK + at)
    });
    for offset in offsets {
        let Some(char) = source[offset..].chars().next().filter(|&char| is_forbidden(char) || is_yaml_1_1_break(char))
        else {
            continue;
        };
        let (span, scalar) = (Span::of_char(source, offset), tree.scalar_at(offset));
        let style = scalar.map(|scalar| scalar.style());
        if is_forbidden(char) {
            causes.push(match style {
                Some(Style::DoubleQuoted) => control(span, char)
                    .fix(Fix::new("Escape the character", vec![Splice::replace(span, write::escape(char))]).certain()),
                _ => control(span, char)
                    .fix(Fix::new("Remove the character", vec![Splice::delete(span)]).certain_if(style.is_none())),
            });
        } else if !matches!(style, Some(Style::SingleQuoted | Style::DoubleQuoted))
            && !lines::ends_line(source, span.end)
        {
            let what = format!("YAML 1.1 breaks the line at the invisible character U+{:04X}", u32::from(char));
            causes.push(
                Cause::new(span, what, "replace it with a space")
                    .refused_by(Refusal::PyYaml)
                    .fix(Fix::new("Write a space", vec![Splice::replace(span, " ")]).certain()),
            );
        }
    }
}
