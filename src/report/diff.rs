//! Unified diffs. The real lines are compared and the masked ones shown, so a secret that changes still shows as a change.

use std::iter::zip;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, DiffTag};

use super::terminal::{BOLD, CYAN, GREEN, RED, escape, paint};
use crate::secret::Secrets;
use crate::text::{BOM, lines};

const CONTEXT_LINES: usize = 2;
/// After this the search for the shortest diff stops, and a longer one that is just as true is shown.
const SEARCH_TIME: Duration = Duration::from_millis(500);

pub fn render(path: &str, versions: [&Secrets; 2], colour: bool) -> String {
    let sides = versions.map(|version| (version.parsed.source, Vec::from_iter(lines::all(version.parsed.source))));
    let [old_lines, new_lines] =
        sides.each_ref().map(|(source, lines)| lines.iter().map(|line| line.slice(source)).collect::<Vec<_>>());
    let hunks = similar::group_diff_ops(compare(&old_lines, &new_lines), CONTEXT_LINES);
    let lines_of = |side: usize, wanted: fn(&&DiffOp) -> bool| {
        let ranges =
            hunks.iter().flatten().filter(wanted).map(|operation| [operation.old_range(), operation.new_range()]);
        ranges.flat_map(|ranges| ranges[side].clone()).map(|line| sides[side].1[line]).collect::<Vec<_>>()
    };
    let shown = [0, 1].map(|side| lines_of(side, |_| true));
    let changed = [0, 1].map(|side| lines_of(side, |operation| operation.tag() != DiffTag::Equal));
    let masks = Secrets::masks_for_diff(versions, [&shown[0], &shown[1]], [&changed[0], &changed[1]]);
    let mut output = paint(&format!("--- {0}\n+++ {0}", escape(path)), BOLD, colour).into_owned() + "\n";
    // The mark is no part of a line.
    if sides[0].0.starts_with(BOM) && !sides[1].0.starts_with(BOM) {
        output += "\\ The byte order mark is removed\n";
    }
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

/// Patience hashes every line that it is given, so it gets only those from the first change to the last.
fn compare(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    let head = zip(old, new).take_while(|(old, new)| old == new).count();
    let tail = zip(old[head..].iter().rev(), new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let (old_end, new_end, deadline) = (old.len() - tail, new.len() - tail, Some(Instant::now() + SEARCH_TIME));
    let changes = similar::capture_diff_deadline(Algorithm::Patience, old, head..old_end, new, head..new_end, deadline);
    let equal = |old_index, new_index, len| (len > 0).then_some(DiffOp::Equal { old_index, new_index, len });
    equal(0, 0, head).into_iter().chain(changes).chain(equal(old_end, new_end, tail)).collect()
}

fn numbered(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}
