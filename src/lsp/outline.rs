//! The parts of a broken text that can still be parsed, chosen by their indentation.

use crate::text::{Span, lines};
use crate::yaml;

/// The lines around one line that decide its place: those that it is nested in, and its sound neighbours.
pub struct Outline {
    pub above: String,
    pub below: String,
}

impl Outline {
    /// `head` is what the line is taken to begin with.
    pub fn around(text: &str, line: Span, head: &str) -> Outline {
        let content = |line: Span| Some(line.slice(text)).filter(|line| has_content(line));
        let own = depth(head);
        let is_neighbour = |line: &&str| {
            depth(line) == own && yaml::parse(line).is_ok_and(|tree| tree.root().style() == yaml::Style::Block)
        };
        let (mut above, mut reached) = (Vec::new(), own);
        for line in lines::above(text, line.start).filter_map(content) {
            if depth(line) < reached || (reached == own && is_neighbour(&line)) {
                reached = depth(line);
                above.push(line);
            }
        }
        let below = lines::below(text, line.end).filter_map(content).take_while(|line| depth(line) >= own);
        Outline {
            above: above.iter().rev().flat_map(|&line| [line, "\n"]).collect(),
            below: below.filter(is_neighbour).flat_map(|line| ["\n", line]).collect(),
        }
    }
}

/// The root entries with these names, each as far as it parses.
pub fn sections(text: &str, names: &[&str]) -> String {
    let section = |name: &&str| {
        let is_heading = |line: &Span| line.slice(text).split_once(':').is_some_and(|(key, _)| key == *name);
        let heading = lines::all(text).filter(is_heading).last()?;
        let is_inside = |line: &Span| depth(line.slice(text)) > 0 || !has_content(line.slice(text));
        let end = lines::below(text, heading.end).take_while(is_inside).last().unwrap_or(heading).end;
        let whole = &text[heading.start..end];
        let sound = match yaml::parse(whole) {
            Err(yaml::ParseError::Syntax(error)) => &whole[..lines::start(whole, error.offset.min(whole.len()))],
            _ => whole,
        };
        yaml::parse(sound).is_ok().then(|| format!("{sound}\n"))
    };
    names.iter().filter_map(section).collect()
}

fn has_content(line: &str) -> bool {
    !lines::ends_line(line, 0)
}

/// Grows with the indentation. An item is deeper than a key in the same column, since a list may stand flush.
fn depth(line: &str) -> usize {
    2 * lines::indent(line) + usize::from(line.split_whitespace().next() == Some("-"))
}
