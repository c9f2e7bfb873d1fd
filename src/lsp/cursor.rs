//! Where in the data the cursor is, also in a text that does not parse.
//!
//! The word at the cursor is replaced by a marker, and the parser says where the marker ends up. If the whole text
//! does not parse like that, its outline is tried, with the brackets closed.

use super::outline::Outline;
use crate::text::{Span, lines};
use crate::yaml::{self, KeyPath, Kind, Node, Step};

const MARKER: &str = "asmeantcursormarker";
/// Each open bracket costs a parse.
const MOST_OPEN_BRACKETS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A key of the mapping at the path.
    Key { has_colon: bool },
    /// The value at the path, after its key or in brackets.
    Value,
    /// The value at the path, first on its line or after a dash, where a block mapping or list may begin too.
    Block,
}

pub struct Cursor {
    pub path: KeyPath,
    pub role: Role,
    /// The word that is being typed, with its quotes.
    pub word: Span,
    pub in_flow: bool,
    /// Whether the cursor touches a colon or a dash.
    pub needs_space: bool,
    /// The other keys of the mapping, or the other items of the list.
    pub neighbours: Vec<String>,
}

impl Cursor {
    /// `None` in a comment, amid a longer text, and where the lines above make no sense.
    pub fn at(text: &str, offset: usize) -> Option<Cursor> {
        let offset = offset.max(crate::text::content_start(text));
        let word = word_at(text, offset);
        let typed = &text[word.start..offset];
        let cursor = Cursor::of_word(text, word, false);
        // In a value, a colon is part of the word, as in `custom:lab`.
        let is_value = cursor.as_ref().is_some_and(|cursor| cursor.role == Role::Value);
        if word.end == offset && (typed == "-" || typed.ends_with(':')) && !is_value {
            return Cursor::of_word(text, Span::at(offset), true).or(cursor);
        }
        cursor
    }

    pub fn is_key(&self) -> bool {
        matches!(self.role, Role::Key { .. })
    }

    fn of_word(text: &str, word: Span, needs_space: bool) -> Option<Cursor> {
        let line = lines::around(text, word.start);
        let head = format!("{}{}{MARKER}", &text[line.start..word.start], if needs_space { " " } else { "" });
        let rest = &text[word.end..line.end];
        let has_colon = rest.trim_start().starts_with(':');
        let attempt = |above: &str, tail: &str, below: &str| {
            let probe = [above, &head, tail, below].concat();
            let tree = yaml::parse(&probe).ok()?;
            let node = tree.scalar_at(above.len() + head.len() - 1).filter(|node| node.text() == MARKER)?;
            let (path, role, neighbours) = place_of(node, has_colon);
            Some(Cursor { path, role, word, in_flow: node.in_flow(), needs_space, neighbours })
        };
        // A key whose colon is yet to be typed needs one to parse.
        let tails = [rest.to_owned(), format!(": {rest}")];
        tails.iter().find_map(|tail| attempt(&text[..line.start], tail, &text[line.end..])).or_else(|| {
            let Outline { above, below } = Outline::around(text, line, &head);
            let closers = closers(&[&above, head.as_str()].concat());
            let colon = if has_colon { ": " } else { "" };
            let cut = (0..=closers.len()).map(|count| format!("{colon}{}", &closers[..count]));
            tails.into_iter().chain(cut).find_map(|tail| attempt(&above, &tail, &below))
        })
    }
}

fn place_of(node: Node, has_colon: bool) -> (KeyPath, Role, Vec<String>) {
    let others = |nodes: Vec<Node>| {
        nodes.iter().filter(|other| other.id() != node.id()).map(|other| other.resolved().text().to_owned()).collect()
    };
    match node.parent() {
        Some(map) if node.is_key() => {
            let keys = map.written_entries().map(|entry| entry.key).collect();
            (path_as_read(map), Role::Key { has_colon }, others(keys))
        }
        parent => {
            let list = parent.filter(|parent| parent.kind() == Kind::List);
            let is_block = list.is_some() || lines::begins_line(node.tree().source(), node.span().start);
            let role = if is_block && !node.in_flow() { Role::Block } else { Role::Value };
            (path_as_read(node), role, others(list.into_iter().flat_map(Node::items).collect()))
        }
    }
}

/// The path of a node, on which the keys below a `<<` belong to the mapping that has it.
pub fn path_as_read(node: Node) -> KeyPath {
    KeyPath(node.path().0.into_iter().filter(|step| *step != Step::from("<<")).collect())
}

fn word_at(text: &str, offset: usize) -> Span {
    let is_in_word = |char: char| !char.is_whitespace() && !"[]{},\"'#\u{feff}".contains(char);
    let start = text[..offset].trim_end_matches(is_in_word).len();
    let after = &text[offset..text.len() - text[offset..].trim_start_matches(is_in_word).len()];
    let end = offset + after.strip_suffix(':').unwrap_or(after).len();
    match text[..start].chars().next_back() {
        Some(quote @ ('"' | '\'')) => Span::new(start - 1, end + usize::from(text[end..].starts_with(quote))),
        _ => Span::new(start, end),
    }
}

/// What would close the brackets of a text, innermost first. The outer ones may be in a string or a comment.
fn closers(text: &str) -> String {
    let mut open = Vec::new();
    for char in text.chars() {
        match char {
            '[' => open.push(']'),
            '{' => open.push('}'),
            _ => _ = open.pop_if(|closer| *closer == char),
        }
    }
    open.iter().rev().take(MOST_OPEN_BRACKETS).collect()
}
