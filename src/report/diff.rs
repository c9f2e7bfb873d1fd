//! Unified diffs. The real lines are compared and the masked ones shown, so a secret that changes still shows as a change.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag};

use super::terminal::{BOLD, CYAN, GREEN, RED, escape, paint};
use crate::catalog::Catalog;
use crate::secret::Secrets;
use crate::text::{Span, lines};
use crate::yaml::Parsed;

const CONTEXT_LINES: usize = 2;
/// After this the search for the shortest diff stops, and a longer one that is just as true is shown.
const SEARCH_TIME: Duration = Duration::from_millis(500);

pub fn render(path: &str, old: &Parsed, new: &Parsed, catalog: Option<&Catalog>, colour: bool) -> String {
    let sides = [old, new].map(|parsed| (parsed.source, lines::all(parsed.source).collect::<Vec<Span>>()));
    let [old_lines, new_lines] =
        sides.each_ref().map(|(source, lines)| lines.iter().map(|line| line.slice(source)).collect::<Vec<_>>());
    let operations = similar::capture_diff_slices_deadline(
        Algorithm::Patience,
        &old_lines,
        &new_lines,
        Some(Instant::now() + SEARCH_TIME),
    );
    let hunks = similar::group_diff_ops(operations, CONTEXT_LINES);
    let [old_shown, new_shown] = [0, 1].map(|side| {
        let ranges = hunks.iter().flatten().map(|operation| [operation.old_range(), operation.new_range()]);
        ranges.flat_map(|ranges| ranges[side].clone()).map(|line| sides[side].1[line]).collect::<Vec<_>>()
    });
    let masks = Secrets::masks_for_diff([old, new], [&old_shown, &new_shown], catalog);
    let mut output = paint(&format!("--- {0}\n+++ {0}", escape(path)), BOLD, colour).into_owned() + "\n";
    let show = |side: usize, line: usize| escape(&masks[side].show(sides[side].0, sides[side].1[line])).into_owned();
    for hunk in hunks {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let (before, after) =
            (first.old_range().start..last.old_range().end, first.new_range().start..last.new_range().end);
        output.extend([&paint(&format!("@@ -{} +{} @@", numbered(before), numbered(after)), CYAN, colour), "\n"]);
        for (tag, before, after) in hunk.iter().map(|operation| operation.as_tag_tuple()) {
            if tag == DiffTag::Equal {
                // An edit can make a line secret, or end that, so it is shown as the side that hides something has it.
                let hides = |line: usize| masks[0].within(sides[0].1[line]).next().is_some();
                output.extend(
                    before
                        .zip(after)
                        .map(|(old, new)| format!(" {}\n", if hides(old) { show(0, old) } else { show(1, new) })),
                );
                continue;
            }
            output.extend(before.map(|line| paint(&format!("-{}", show(0, line)), RED, colour).into_owned() + "\n"));
            output.extend(after.map(|line| paint(&format!("+{}", show(1, line)), GREEN, colour).into_owned() + "\n"));
        }
    }
    output
}

fn numbered(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}
