//! Drafts to lines of text, in the habits of the file.

use std::collections::BTreeMap;

use super::Draft;
use super::layout::{self, Habits, Member};
use crate::text::{Span, lines};
use crate::yaml::write::{self, Quoting};
use crate::yaml::{Kind, Node, NodeId, Style, Tree, Value};

/// A longer list is written an item a line, even in a file that prefers brackets.
const FLOW_LIST_WIDTH: usize = 100;

/// What follows `key:` or `-`.
#[derive(Default)]
pub struct Tail {
    /// The rest of that line, with its leading space.
    pub first: String,
    pub rest: Vec<String>,
}

/// Where a draft goes.
#[derive(Clone, Copy)]
pub struct Slot<'t> {
    /// Of the key or dash.
    pub column: usize,
    pub after_dash: bool,
    /// On the same line, the anchor would pass to the first key of a mapping.
    pub after_anchor: bool,
    /// The value that is replaced, or a neighbour, whose style the new one follows.
    pub model: Option<Node<'t>>,
    /// False where the lines that follow would become part of a block scalar.
    pub block_scalar_fits: bool,
}

pub struct Renderer<'t> {
    tree: &'t Tree<'t>,
    text: &'t str,
    pub habits: Habits,
    /// The stretches of text that were copied to a new place, by their start.
    carried: BTreeMap<usize, usize>,
    /// Comment lines above and below those, which have to go from their old place.
    pub vacated: Vec<Span>,
}

impl<'t> Renderer<'t> {
    pub fn new(tree: &'t Tree<'t>, text: &'t str) -> Self {
        Renderer { tree, text, habits: Habits::of(tree), carried: BTreeMap::new(), vacated: Vec::new() }
    }

    pub fn was_carried(&self, offset: usize) -> bool {
        self.carried.range(..=offset).next_back().is_some_and(|(_, &end)| offset < end)
    }

    pub fn quoting(&self, model: Option<Node>) -> Quoting {
        let scalar = model.map(|model| model.items().next().unwrap_or(model));
        // `''` is quoted out of need, and says nothing about taste.
        let always = scalar.is_some_and(|scalar| {
            !scalar.text().is_empty() && write::inline(&scalar.value(), Quoting::default()) == scalar.text()
        });
        match scalar.map(Node::style) {
            Some(Style::SingleQuoted) => Quoting { single: true, always },
            Some(Style::DoubleQuoted) => Quoting { single: false, always },
            _ => Quoting { single: self.habits.single_quotes, always: false },
        }
    }

    pub fn flow(&self, draft: &Draft, model: Option<Node>) -> String {
        write::flow(&draft.value(self.tree), self.quoting(model))
    }

    /// The lines of a list's items or a mapping's entries.
    pub fn members(&mut self, draft: &Draft, slot: Slot<'t>) -> Vec<String> {
        let members: Vec<(String, &Draft)> = match draft {
            Draft::List(items) => items.iter().map(|item| ("-".to_owned(), item)).collect(),
            Draft::Map(entries) => {
                entries.iter().map(|(key, value)| (write::inline(&key.0, self.quoting(None)) + ":", value)).collect()
            }
            Draft::Scalar(_) | Draft::Existing(_) => Vec::new(),
        };
        let slot = Slot { after_dash: matches!(draft, Draft::List(_)), after_anchor: false, ..slot };
        let mut lines = Vec::new();
        for (head, value) in members {
            let wraps_model = matches!(value, Draft::Existing(id) if slot.model.is_some_and(|model| model.id() == *id));
            let tail = match value {
                Draft::Existing(id) if wraps_model => self.wrapped(*id, slot),
                Draft::Existing(id) => self.moved(*id, slot, &mut lines),
                _ => {
                    self.tail(value, Slot { model: slot.model.filter(|_| slot.after_dash && is_scalar(value)), ..slot })
                }
            };
            lines.push(format!("{}{head}{}", " ".repeat(slot.column), tail.first));
            lines.extend(tail.rest);
        }
        lines
    }

    pub fn tail(&mut self, draft: &Draft, slot: Slot<'t>) -> Tail {
        let one_line = |text: String| Tail { first: format!(" {text}"), rest: Vec::new() };
        match draft {
            Draft::Existing(id) => self.tail(&self.tree.node(*id).value().into(), slot),
            Draft::Scalar(value) => {
                match value.as_str().and_then(write::literal_block).filter(|_| slot.block_scalar_fits) {
                    Some((header, body)) => {
                        let shift = (slot.column + self.habits.indent) as isize;
                        Tail { first: format!(" {header}"), rest: body.map(|line| shifted(line, shift)).collect() }
                    }
                    None => one_line(write::inline(value, self.quoting(slot.model))),
                }
            }
            _ if self.prefers_flow(draft, slot.model) => {
                one_line(self.flow(draft, slot.model.filter(|model| !model.is_scalar())))
            }
            _ => {
                let kind = if matches!(draft, Draft::List(_)) { Kind::List } else { Kind::Map };
                let block_model = slot.model.filter(|model| model.style() == Style::Block);
                let column = match block_model {
                    _ if slot.after_dash => slot.column + 2,
                    Some(model) if model.kind() == kind => layout::column(model),
                    _ if kind == Kind::List => slot.column + self.habits.dash_indent,
                    _ => slot.column + self.habits.indent,
                };
                let rest = self.members(draft, Slot { column, model: block_model, ..slot });
                Tail { first: String::new(), rest }.hoisted(slot.after_dash && !slot.after_anchor)
            }
        }
    }

    fn prefers_flow(&self, draft: &Draft, model: Option<Node>) -> bool {
        let model_style = model.filter(|model| model.member_count() > 0).map(Node::style);
        match draft {
            Draft::List(items) if items.is_empty() => true,
            Draft::Map(entries) if entries.is_empty() => true,
            _ if draft.has_existing() => false,
            _ if model_style.is_some() => model_style == Some(Style::Flow),
            Draft::List(items) => {
                self.habits.flow_lists && items.iter().all(is_scalar) && self.flow(draft, None).len() <= FLOW_LIST_WIDTH
            }
            _ => false,
        }
    }

    /// A value that becomes the only member of a new collection in its own place.
    fn wrapped(&mut self, id: NodeId, slot: Slot<'t>) -> Tail {
        let node = self.tree.node(id);
        let start = node.content_span().start;
        if !lines::begins_line(self.text, start) {
            return self.tail(&node.value().into(), Slot { model: None, ..slot });
        }
        let shift = (slot.column + 2) as isize - layout::column(node) as isize;
        let body = Span::new(lines::start(self.text, start), lines::next_start(self.text, node.span().end));
        Tail { first: String::new(), rest: self.carry(body, shift) }.hoisted(slot.after_dash)
    }

    /// A value from elsewhere. The comments above its entry are added to `above`.
    fn moved(&mut self, id: NodeId, slot: Slot<'t>, above: &mut Vec<String>) -> Tail {
        let (node, text) = (self.tree.node(id), self.text);
        let Some(member) = Member::of(node) else {
            return self.tail(&node.value().into(), Slot { model: Some(node), ..slot });
        };
        let shift = slot.column as isize - member.column as isize;
        let leading = Span::new(member.start_with_comments(text), lines::start(text, member.head.start));
        let trailing = Span::new(member.end(text), member.end_with_comments(text));
        self.vacated.extend([leading, trailing].into_iter().filter(|span| !span.is_empty()));
        above.extend(self.carry(leading, shift));
        let first = Span::new(member.head.end, lines::end(text, member.head.end));
        self.carried.insert(first.start, first.end);
        let becomes_item = slot.after_dash && !member.is_item() && node.style() == Style::Block;
        let shift = if becomes_item { (slot.column + 2) as isize - layout::column(node) as isize } else { shift };
        let rest = self.carry(Span::new(lines::next_start(text, first.end), trailing.end), shift);
        Tail { first: first.slice(text).to_owned(), rest }.hoisted(becomes_item)
    }

    fn carry(&mut self, span: Span, shift: isize) -> Vec<String> {
        if !span.is_empty() {
            self.carried.insert(span.start, span.end);
        }
        lines::from(&self.text[..span.end], span.start).map(|line| shifted(line.slice(self.text), shift)).collect()
    }
}

impl Tail {
    /// With the first line of a nested collection pulled up beside the dash, if `wanted`.
    fn hoisted(mut self, wanted: bool) -> Tail {
        if wanted && self.first.trim().is_empty() && self.rest.first().is_some_and(|line| !layout::is_comment(line)) {
            self.first = format!(" {}", self.rest.remove(0).trim_start_matches(' '));
        }
        self
    }
}

fn is_scalar(draft: &Draft) -> bool {
    matches!(draft, Draft::Scalar(value) if !matches!(value, Value::String(text) if text.contains('\n')))
}

fn shifted(line: &str, by: isize) -> String {
    let indent = lines::indent(line);
    if line.is_empty() { String::new() } else { " ".repeat(indent.saturating_add_signed(by)) + &line[indent..] }
}
