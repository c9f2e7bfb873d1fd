//! Characters that PyYAML refuses, or takes for a line break.

use super::{Cause, Failure};
use crate::lint::Fix;
use crate::text::{Span, Splice, lines};
use crate::yaml::{Style, Tree, write};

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
                    .fix(Fix::new("Write a space", vec![Splice::replace(span, " ")]).certain()),
            );
        }
    }
}
