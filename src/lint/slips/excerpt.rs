//! The sections of a file around one place, so that trying a repair does not cost a parse of the whole.

use rustc_hash::FxHashMap;

use super::line::Line;
use crate::text::{self, lines};
use crate::yaml::{Style, Tree};

/// A slip further down in a section than this is not looked for.
const MOST_LINES_ABOVE: usize = 2000;
const LINES_BELOW: usize = 60;
const MOST_LINES_BELOW: usize = 2000;
/// So much of a block scalar shows whether it is still one after its key has moved.
const LINES_OF_A_TEXT: usize = 3;
/// The top of a file shows its habits well enough.
const LINES_FOR_HABITS: usize = 200;

pub struct Excerpt {
    /// Where it begins in the file.
    pub start: usize,
    pub text: String,
}

impl Excerpt {
    /// It begins at a root key, so that every key in it has its true path.
    pub fn around(source: &str, offset: usize) -> Option<Excerpt> {
        let mut start = text::content_start(source);
        // The nearest root key may be the line that slid, and the one above it a value that lost its key.
        let mut roots_wanted = 3;
        for (count, span) in lines::above(source, offset).enumerate() {
            if count > MOST_LINES_ABOVE {
                return (roots_wanted < 3).then(|| Excerpt::from(source, start, offset));
            }
            if Line::at(source, span).is_some_and(|line| line.indent == 0 && !line.is_item() && is_plain_entry(line)) {
                start = span.start;
                roots_wanted -= 1;
                if roots_wanted == 0 {
                    return Some(Excerpt::from(source, start, offset));
                }
            }
        }
        Some(Excerpt::from(source, text::content_start(source), offset))
    }

    fn from(source: &str, start: usize, offset: usize) -> Excerpt {
        let below = lines::below(source, offset).filter_map(|span| Line::at(source, span));
        // Ending before a key cuts no quoted text in two.
        let is_end = |&(count, line): &(usize, Line)| is_plain_entry(line) || count == MOST_LINES_BELOW;
        let end = below.enumerate().skip(LINES_BELOW).find(is_end).map_or(source.len(), |(_, line)| line.span.start);
        Excerpt { start, text: without_aliases(&source[start..end]) }
    }

    /// Makes comments of what no repair on the lines at `offsets` can change, since a parser passes over those quickly.
    pub fn leave_out_rest(&mut self, tree: &Tree, offsets: &[usize]) {
        let (source, end) = (tree.source(), self.start + self.text.len());
        let is_tried = |from, to| offsets.iter().any(|&at| lines::start(source, from) <= at && at <= to);
        let mut covered = self.start;
        let first = tree.node_before(self.start).unwrap_or(tree.root());
        for node in first.onwards().take_while(|node| node.span().start < end) {
            let content = node.content_span();
            let from = match node.style() {
                _ if content.start < covered => continue,
                Style::BlockScalar if !is_tried(lines::next_start(source, content.start), content.end) => {
                    lines::below(source, content.start).nth(LINES_OF_A_TEXT).map_or(end, |line| line.start)
                }
                Style::Block if node.parent().is_some_and(|parent| parent.id() == tree.root().id()) => {
                    let Some(key) = node.key().filter(|_| lines::begins_line(source, content.start)) else { continue };
                    // The next root key may move into this section.
                    let next_key = lines::end(source, lines::skip_trivia(source, content.end));
                    if is_tried(key.span().start, next_key) {
                        continue;
                    }
                    lines::start(source, content.start)
                }
                _ => continue,
            };
            covered = source[..content.end.min(end)].trim_end().len();
            if from < covered {
                let comment = format!("#{}", " ".repeat(covered - from - 1));
                self.text.replace_range(from - self.start..covered - self.start, &comment);
            }
        }
    }

    pub fn lines(&self) -> Vec<Line<'_>> {
        lines::all(&self.text).filter_map(|span| Line::at(&self.text, span)).collect()
    }
}

fn is_plain_entry(line: Line) -> bool {
    line.entry().is_some_and(|(name, _)| !name.contains(' '))
}

/// An anchor may lie outside the excerpt, so each alias becomes a word of the same length.
fn without_aliases(text: &str) -> String {
    let mut result = text.to_owned();
    for (at, _) in text.match_indices('*') {
        if text[at + 1..].starts_with(char::is_alphanumeric) {
            result.replace_range(at..=at, "_");
        }
    }
    result
}

/// How far a file usually indents what is below a key.
#[derive(Clone, Copy)]
pub struct Habits {
    pub keys: usize,
    pub items: usize,
}

impl Habits {
    pub fn of(source: &str) -> Habits {
        let top: Vec<Line> =
            lines::all(source).filter_map(|span| Line::at(source, span)).take(LINES_FOR_HABITS).collect();
        let (mut keys, mut items) = (FxHashMap::default(), FxHashMap::default());
        for [header, next] in top.array_windows().filter(|[header, _]| header.is_header()) {
            match next.indent.checked_sub(header.body_column()) {
                Some(step) if next.is_item() => *items.entry(step).or_default() += 1,
                Some(step) if step > 0 => *keys.entry(step).or_default() += 1,
                _ => {}
            }
        }
        let usual = if top.iter().all(|line| line.indent % 4 == 0) { 4 } else { 2 };
        let keys = commonest(keys, usual);
        Habits { keys, items: commonest(items, keys) }
    }
}

/// One odd step may be the slip itself, so `usual` has a vote too.
fn commonest(mut counts: FxHashMap<usize, usize>, usual: usize) -> usize {
    *counts.entry(usual).or_default() += 1;
    counts.into_iter().max_by_key(|&(step, count)| (count, step == usual, step)).map_or(usual, |(step, _)| step)
}
