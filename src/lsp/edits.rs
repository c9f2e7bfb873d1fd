//! The small changes that turn one text into another, so that an editor keeps its cursor, marks and folds.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use crate::text::{Span, Splice, lines};

/// After this the search for the fewest changes stops, and larger ones with the same result are sent.
const SEARCH_TIME: Duration = Duration::from_millis(200);

/// Splices of `old`, in order, that do not overlap.
pub fn between(old: &str, new: &str) -> Vec<Splice> {
    let [(old_starts, old_lines), (new_starts, new_lines)] = [old, new].map(|text| {
        let starts: Vec<usize> = lines::from(text, 0).map(|line| line.start).chain([text.len()]).collect();
        let lines: Vec<&str> = starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect();
        (starts, lines)
    });
    let deadline = Some(Instant::now() + SEARCH_TIME);
    let mut splices = Vec::new();
    for operation in similar::capture_diff_slices_deadline(Algorithm::Patience, &old_lines, &new_lines, deadline) {
        let (tag, before, after) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            continue;
        }
        if before.len() == after.len() {
            splices
                .extend(before.zip(after).map(|(from, to)| narrowed(old_starts[from], old_lines[from], new_lines[to])));
        } else {
            let start = old_starts[before.start];
            let replacement = &new[new_starts[after.start]..new_starts[after.end]];
            splices.push(narrowed(start, &old[start..old_starts[before.end]], replacement));
        }
    }
    splices
}

/// The change from `old`, which stands at `offset`, to `new`, without what the two share at either end.
fn narrowed(offset: usize, old: &str, new: &str) -> Splice {
    let can_cut =
        |text: &str, at| text.is_char_boundary(at) && !(text[..at].ends_with('\r') && text[at..].starts_with('\n'));
    let shared = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let head = (0..=shared).rfind(|&at| can_cut(old, at) && can_cut(new, at)).unwrap_or(0);
    let (old, new) = (&old[head..], &new[head..]);
    let shared = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
    let tail = (0..=shared).rfind(|tail| can_cut(old, old.len() - tail) && can_cut(new, new.len() - tail)).unwrap_or(0);
    Splice::replace(Span::new(0, old.len() - tail).shifted(offset + head), &new[..new.len() - tail])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lsp::positions::Positions;
    use crate::text::{BOM, ColumnUnit, apply_splices};

    #[test]
    fn edits_give_the_new_text_after_a_trip_through_positions() {
        let mut random = fastrand::Rng::with_seed(6);
        let pieces = ["a", "b", "名", "吐", "😀", "😁", "\n", "\r\n", "\r", BOM];
        for _ in 0..3000 {
            let mut text = || (0..random.usize(..12)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
            let (old, new) = (text(), text());
            for unit in [ColumnUnit::Byte, ColumnUnit::Utf16, ColumnUnit::Char] {
                let positions = Positions::new(&old, unit);
                let sent = |splice: Splice| Splice { span: positions.span(positions.range(splice.span)), ..splice };
                assert_eq!(apply_splices(&old, between(&old, &new).into_iter().map(sent).collect()), new, "{old:?}");
            }
        }
    }
}
