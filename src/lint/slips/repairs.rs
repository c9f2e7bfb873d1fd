//! The small repairs that one line allows. Most are nonsense, and the search weeds those out.

use std::collections::BTreeSet;

use super::Mistake;
use super::excerpt::Habits;
use super::line::Line;
use crate::text::{Span, Splice, lines};

pub struct Repair {
    pub mistake: Mistake,
    /// The content of the line that slipped.
    pub span: Span,
    /// The line on which the repaired entry begins.
    pub entry_line: Span,
    pub splices: Vec<Splice>,
}

impl Repair {
    fn new(mistake: Mistake, line: Line, splices: Vec<Splice>) -> Repair {
        Repair { mistake, span: line.content(), entry_line: line.span, splices }
    }
}

/// The lines of an excerpt that have content.
pub struct Lines<'a> {
    pub source: &'a str,
    pub all: Vec<Line<'a>>,
    pub habits: Habits,
}

impl Lines<'_> {
    /// The line that holds `offset`, or else the last one above it.
    pub fn index_of(&self, offset: usize) -> Option<usize> {
        self.all.partition_point(|line| line.span.start <= offset).checked_sub(1)
    }

    /// The lines whose sections and lists hold this one, from the inside out.
    pub fn around(&self, index: usize) -> Vec<usize> {
        let mut inner = self.all[index];
        let mut found = Vec::new();
        for (index, &line) in self.all[..index].iter().enumerate().rev() {
            // A list may stand flush with its key.
            if line.indent < inner.indent || (line.indent == inner.indent && inner.is_item() && !line.is_item()) {
                found.push(index);
                inner = line;
            }
        }
        found
    }

    /// The columns that a line might belong in: those in use above it, and those that suit the line below.
    pub fn columns_for(&self, index: usize) -> BTreeSet<usize> {
        let Habits { keys, items } = self.habits;
        let mut columns = BTreeSet::from([0]);
        if let Some(previous) = index.checked_sub(1) {
            for line in self.around(previous).into_iter().chain([previous]).map(|index| self.all[index]) {
                columns.extend([line.indent, line.body_column()]);
            }
            let previous = self.all[previous];
            if previous.is_header() {
                columns.insert(previous.body_column() + if self.all[index].is_item() { items } else { keys });
            }
        }
        if let Some(next) = self.all.get(index + 1) {
            let steps = [0, 2, if next.is_item() { items } else { keys }];
            columns.extend(steps.into_iter().filter_map(|step| next.indent.checked_sub(step)));
        }
        columns.remove(&self.all[index].indent);
        columns
    }

    /// Whether the first line of this one's section has no colon. That line is then at fault, wherever this one goes.
    pub fn follows_lone_word(&self, index: usize) -> bool {
        matches!(self.all[..=index], [.., header, word, line]
            if header.is_header() && !word.begins_something() && word.indent == line.indent)
    }

    /// The line alone in another column.
    pub fn moved(&self, index: usize, column: usize) -> Option<Repair> {
        self.moved_with(index, index, column)
    }

    /// The line with what is inside it, and with the rest of its section too, as when these were pasted.
    pub fn blocks_moved(&self, index: usize, column: usize) -> Vec<Repair> {
        let (line, below) = (self.all[index], &self.all[index + 1..]);
        let is_inside = |other: &&Line| {
            other.indent > line.indent || (other.indent == line.indent && other.is_item() && !line.is_item())
        };
        let inside = below.iter().take_while(is_inside).count();
        let with_rest = below.iter().take_while(|other| other.indent >= line.indent).count();
        let counts = BTreeSet::from([inside, with_rest]).into_iter().filter(|&count| count > 0);
        counts.filter_map(|count| self.moved_with(index, index + count, column)).collect()
    }

    fn moved_with(&self, first: usize, last: usize, column: usize) -> Option<Repair> {
        let line = Some(self.all[first]).filter(|line| line.begins_something())?;
        // The first line is a root key.
        if first == 0 && column > line.indent {
            return None;
        }
        let by = line.indent.abs_diff(column);
        let mistake = if column < line.indent { Mistake::TooFarRight(by) } else { Mistake::TooFarLeft(by) };
        let mut splices = Vec::new();
        // Lines that look like comments move too, since they may be the text of a block scalar.
        for span in lines::from(&self.source[..self.all[last].span.end], line.span.start) {
            if column > line.indent && !span.is_empty() {
                splices.push(Splice::insert(span.start, " ".repeat(by)));
            } else if column < line.indent && lines::indent(span.slice(self.source)) >= by {
                splices.push(Splice::delete(Span::new(span.start, span.start + by)));
            }
        }
        Some(Repair::new(mistake, line, splices))
    }

    /// Repairs of the line's punctuation, each also with the lines right below that have the same mistake.
    pub fn respelt(&self, index: usize) -> Vec<Repair> {
        let line = self.all[index];
        let mut repairs = Vec::from_iter(self.joined(index));
        for respell in RESPELLINGS {
            let Some((mistake, splice)) = respell(line) else { continue };
            if mistake == Mistake::NoDash && !self.may_be_item(index) {
                continue;
            }
            let mut splices = vec![splice];
            repairs.push(Repair::new(mistake, line, splices.clone()));
            let is_alike = |other: &Line| other.indent == line.indent && other.entry().is_none();
            for &other in self.all[index + 1..].iter().take_while(|other| is_alike(other)) {
                match respell(other) {
                    Some((same, splice)) if same == mistake => splices.push(splice),
                    _ => break,
                }
            }
            if splices.len() > 1 {
                repairs.push(Repair::new(mistake, line, splices));
            }
        }
        repairs
    }

    /// A list must be open above the line, or begin with it.
    fn may_be_item(&self, index: usize) -> bool {
        let Some(previous) = index.checked_sub(1) else { return true };
        let is_in_list = |other: usize| self.all[other].is_item();
        !self.all[previous].begins_something()
            || self.all[previous].is_header()
            || is_in_list(previous)
            || self.around(previous).into_iter().any(is_in_list)
    }

    /// A value that stands below its key, and no further right.
    fn joined(&self, index: usize) -> Option<Repair> {
        let (key, value) = (self.all[index.checked_sub(1)?], self.all[index]);
        if !key.is_header() || value.begins_something() || value.indent > key.body_column() {
            return None;
        }
        let gap = Span::new(key.content().end, value.content().start);
        // Joining the lines would drop a comment between them, or make the value part of one.
        let splice = if gap.slice(self.source).contains('#') {
            Splice::insert(value.span.start, " ".repeat(key.body_column() + self.habits.keys - value.indent))
        } else {
            Splice::replace(gap, " ")
        };
        Some(Repair { entry_line: key.span, ..Repair::new(Mistake::ValueOnNextLine, value, vec![splice]) })
    }
}

type Respelling = fn(Line) -> Option<(Mistake, Splice)>;

/// Of two that give equal sense, the earlier wins.
const RESPELLINGS: [Respelling; 5] = [colon, colon_in_name, mended_dash, dash_in_margin, dash_before];

/// The first word of the line as a key.
fn colon(line: Line) -> Option<(Mistake, Splice)> {
    let body = line.body();
    let (name, rest) = body.split_at(body.find(|char| !is_name_char(char)).unwrap_or(body.len()));
    // `name：a: b` looks like an entry, with a long name.
    if name.is_empty() || name.starts_with('-') || rest == ":" || rest.starts_with(": ") || rest.starts_with("://") {
        return None;
    }
    let name_end = line.body_start() + name.len();
    let after_spaces = rest.trim_start_matches(' ');
    let (mistake, value) = match after_spaces.chars().next() {
        Some(':') if rest[1..].starts_with(char::is_whitespace) => (Mistake::FalseSpaceAfterColon, &after_spaces[1..]),
        Some(':') if rest.starts_with(':') => (Mistake::NoSpaceAfterColon, &after_spaces[1..]),
        Some(sign @ ('：' | '=' | ';' | '；' | '﹕' | '∶')) => {
            (Mistake::WrongColon, &after_spaces[sign.len_utf8()..])
        }
        None => (Mistake::NoColon, after_spaces),
        Some(_) if rest.starts_with(' ') && line.entry().is_none() => (Mistake::NoColon, after_spaces),
        Some(_) => return None,
    };
    let value = value.trim_start();
    let separator = Span::new(name_end, line.content().end - value.len());
    Some((mistake, Splice::replace(separator, if value.is_empty() { ":" } else { ": " })))
}

/// A header whose name holds a colon or is quoted, such as `qwen3:8b`.
fn colon_in_name(line: Line) -> Option<(Mistake, Splice)> {
    let body = line.body();
    let is_odd_name = !body.contains(' ') && !body.ends_with(':') && !body.chars().all(is_name_char);
    is_odd_name.then(|| (Mistake::NoColon, Splice::insert(line.content().end, ":")))
}

fn is_name_char(char: char) -> bool {
    char.is_alphanumeric() || "_-./".contains(char)
}

fn mended_dash(line: Line) -> Option<(Mistake, Splice)> {
    if line.is_item() || line.text.starts_with("--- ") {
        return None;
    }
    let sign = line.text.chars().next()?;
    let rest = &line.text[sign.len_utf8()..];
    let mistake = match sign {
        '-' if line.text != "---" => Mistake::NoSpaceAfterDash,
        '–' | '—' | '−' | '－' | '•' | '·' => Mistake::WrongDash,
        '*' | '+' if rest.starts_with(' ') => Mistake::WrongDash,
        _ => return None,
    };
    let content = line.content();
    Some((mistake, Splice::replace(Span::new(content.start, content.end - rest.trim_start().len()), "- ")))
}

/// The dash was deleted, and the text stayed where it was.
fn dash_in_margin(line: Line) -> Option<(Mistake, Splice)> {
    let start = line.content().start;
    (!line.is_item() && line.indent >= 2).then(|| (Mistake::NoDash, Splice::replace(Span::new(start - 2, start), "- ")))
}

/// The text begins where the dash should.
fn dash_before(line: Line) -> Option<(Mistake, Splice)> {
    let has_bullet = matches!(mended_dash(line), Some((Mistake::WrongDash, _)));
    (!line.is_item() && !has_bullet).then(|| (Mistake::NoDash, Splice::insert(line.content().start, "- ")))
}
