//! The habits of a file, and where each entry or item of a block collection lies in it.

use std::collections::BTreeMap;

use crate::text::{Span, lines};
use crate::yaml::{Kind, Node, Style, Tree};

/// What most of the file does. Without evidence, it is what Hermes itself writes.
pub struct Habits {
    pub line_break: &'static str,
    pub indent: usize,
    /// How far a dash stands right of its key.
    pub dash_indent: usize,
    pub flow_lists: bool,
    pub single_quotes: bool,
}

impl Habits {
    pub fn of(tree: &Tree) -> Habits {
        let (mut indents, mut dash_indents, mut flow_lists, mut single_quotes) =
            <(Votes<_>, Votes<_>, Votes<_>, Votes<_>)>::default();
        for node in tree.nodes() {
            let step = || Some(column(node).saturating_sub(column(node.key()?)));
            match (node.kind(), node.style()) {
                (Kind::Map, Style::Block) => indents.cast(step().filter(|&step| step > 0)),
                (Kind::List, Style::Block) => dash_indents.cast(step()),
                (_, Style::SingleQuoted) => single_quotes.cast(Some(true)),
                (_, Style::DoubleQuoted) => single_quotes.cast(Some(false)),
                _ => {}
            }
            if !node.in_flow() && node.items().next().is_some_and(Node::is_scalar) {
                flow_lists.cast(Some(node.style() == Style::Flow));
            }
        }
        let indent = indents.winner().unwrap_or(2);
        Habits {
            line_break: lines::line_break(tree.source()),
            indent,
            dash_indent: dash_indents.winner().unwrap_or(indent),
            flow_lists: flow_lists.winner().unwrap_or(false),
            single_quotes: single_quotes.winner().unwrap_or(false),
        }
    }
}

#[derive(Default)]
struct Votes<T>(BTreeMap<T, usize>);

impl<T: Ord> Votes<T> {
    fn cast(&mut self, vote: Option<T>) {
        vote.into_iter().for_each(|vote| *self.0.entry(vote).or_default() += 1);
    }

    /// A tie goes to the smallest.
    fn winner(self) -> Option<T> {
        self.0.into_iter().rev().max_by_key(|&(_, count)| count).map(|(choice, _)| choice)
    }
}

/// The column of a block collection's keys or dashes, or of a key.
pub fn column(node: Node) -> usize {
    lines::column(node.tree().source(), if node.is_key() { node.span() } else { node.content_span() }.start)
}

/// An entry or an item of a block collection.
#[derive(Clone, Copy)]
pub struct Member<'t> {
    pub value: Node<'t>,
    /// From the key or dash to just after the colon or dash.
    pub head: Span,
    pub column: usize,
}

impl<'t> Member<'t> {
    /// `None` for a root and inside a flow collection.
    pub fn of(value: Node<'t>) -> Option<Member<'t>> {
        let parent = value.parent().filter(|parent| parent.style() == Style::Block)?;
        let source = value.tree().source();
        let start_after = |previous: Option<Node>| {
            previous.map_or(parent.content_span().start, |previous| lines::skip_trivia(source, previous.span().end))
        };
        let head = match value.key() {
            Some(key) => {
                let colon = lines::skip_trivia(source, key.span().end);
                Span::new(start_after(key.previous_sibling()), (colon + 1).min(value.span().start))
            }
            None => Span::of_char(source, start_after(value.previous_sibling())),
        };
        Some(Member { value, head, column: lines::column(source, head.start) })
    }

    pub fn is_item(self) -> bool {
        self.value.parent().is_some_and(|parent| parent.kind() == Kind::List)
    }

    /// False for the first member of a collection that starts on the line of a dash.
    pub fn begins_line(self, text: &str) -> bool {
        lines::begins_line(text, self.head.start)
    }

    /// The start of the line after the value.
    pub fn end(self, text: &str) -> usize {
        lines::next_start(text, self.value.span().end)
    }

    /// The end of the comments below that are indented deeper than the member, and so belong to it.
    pub fn end_with_comments(self, text: &str) -> usize {
        let below = lines::from(text, self.end(text)).filter(|line| !line.slice(text).trim().is_empty());
        let deeper =
            below.take_while(|line| is_comment(line.slice(text)) && lines::indent(line.slice(text)) > self.column);
        deeper.last().map_or(self.end(text), |line| lines::next_start(text, line.end))
    }

    /// The start of the comments directly above. Those that open the file describe the file, and are left out.
    pub fn start_with_comments(self, text: &str) -> usize {
        let own = lines::start(text, self.head.start);
        let above = lines::above(text, own).take_while(|line| {
            self.begins_line(text) && is_comment(line.slice(text)) && lines::indent(line.slice(text)) == self.column
        });
        above.last().filter(|line| lines::previous(text, line.start).is_some()).map_or(own, |line| line.start)
    }
}

pub fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
}

/// The `|` or `>` of a block scalar, with its indicators.
pub fn block_header(scalar: Node) -> Span {
    let start = scalar.content_span().start;
    Span::new(start, start + scalar.spelling().find(char::is_whitespace).unwrap_or(scalar.spelling().len()))
}

/// The block scalar that `node` is or ends with.
pub fn closing_block_scalar(node: Node<'_>) -> Option<Node<'_>> {
    node.subtree().next_back().filter(|last| last.style() == Style::BlockScalar)
}
