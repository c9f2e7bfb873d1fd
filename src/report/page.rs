//! The order of findings for a reader: each said once, and the errors last, where the eye lands.

use indexmap::IndexMap;

use super::Style;
use super::terminal::{self, DIM, escape, paint};
use crate::lint::{Diagnostic, Severity};
use crate::text::counted;

/// More places than this are only counted.
const MOST_PLACES: usize = 50;

/// One finding as it is drawn.
pub struct Block {
    likeness: Likeness,
    file: String,
    line: usize,
    text: String,
    style: Style,
}

/// What findings have in common if they are the same fault.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Likeness {
    severity: Severity,
    rule: &'static str,
    message: String,
    help: Option<String>,
}

impl Block {
    pub fn new(finding: &Diagnostic, file: &str, line: usize, text: String, style: Style) -> Block {
        let Diagnostic { severity, rule, message, help, .. } = finding;
        let likeness = Likeness { severity: *severity, rule: rule.name, message: message.clone(), help: help.clone() };
        Block { likeness, file: file.to_owned(), line, text, style }
    }
}

/// A finding that is the same in several files is drawn for the first, with the places in the others.
pub fn lay_out(blocks: Vec<Block>) -> String {
    let mut groups: Vec<Vec<Block>> = Vec::new();
    let mut group_of = IndexMap::new();
    for block in blocks {
        let index = *group_of.entry(block.likeness.clone()).or_insert(groups.len());
        match groups.get_mut(index).filter(|group| group[0].file != block.file) {
            Some(group) => group.push(block),
            None => groups.push(vec![block]),
        }
    }
    groups.sort_by_key(|group| group[0].likeness.severity);
    groups.iter().map(|group| format!("{}{}\n", group[0].text, other_places(&group[1..]))).collect()
}

fn other_places(others: &[Block]) -> String {
    let Some(Block { style, .. }) = others.first() else { return String::new() };
    let heading = format!("  the same in {}:", counted(others.len(), "more place"));
    let mut text = format!("{}\n", paint(&heading, DIM, style.colour));
    let places = Vec::from_iter(others.iter().take(MOST_PLACES).map(|it| format!("{}:{}", escape(&it.file), it.line)));
    let rest = if others.len() > MOST_PLACES { ", and others that `--format short` lists" } else { "" };
    text += &terminal::wrap(&(places.join(", ") + rest), style.width.or(Some(120)), "    ", "    ");
    text
}
