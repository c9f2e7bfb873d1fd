//! A handle on one node, to ask what is written there and to move about the tree.

use super::tree::{Marks, RawNode};
use super::{KeyPath, Kind, NodeId, Step, Style, Tree, Type, Value, extent, scalar};
use crate::text::Span;

/// One node of a tree. Methods describe the node as written; [`Node::resolved`] looks through an alias.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    pub(super) tree: &'t Tree<'t>,
    pub(super) id: NodeId,
}

impl<'t> Node<'t> {
    pub(super) fn raw(self) -> &'t RawNode {
        &self.tree.nodes[self.id.0 as usize]
    }

    pub fn id(self) -> NodeId {
        self.id
    }

    pub fn tree(self) -> &'t Tree<'t> {
        self.tree
    }

    pub fn kind(self) -> Kind {
        self.raw().kind
    }

    pub fn style(self) -> Style {
        self.raw().style
    }

    /// The node with its anchor and tag, without comments or blank lines after it.
    pub fn span(self) -> Span {
        Span::new(self.raw().start as usize, self.raw().end as usize)
    }

    /// The node without its anchor and tag.
    pub fn content_span(self) -> Span {
        Span::new(self.raw().content_start as usize, self.raw().end as usize)
    }

    /// The content as it is written, with quotes and escapes.
    pub fn spelling(self) -> &'t str {
        self.content_span().slice(self.tree.source)
    }

    /// The decoded text of a scalar, and nothing for other nodes.
    #[inline]
    pub fn text(self) -> &'t str {
        let RawNode { kind: Kind::Scalar(_), data: [start, end], .. } = *self.raw() else { return "" };
        let (start, end, source) = (start as usize, end as usize, self.tree.source);
        let text = match start.checked_sub(source.len()) {
            None => source.get(start..end),
            Some(start) => self.tree.texts.get(start..end - source.len()),
        };
        text.unwrap_or_default()
    }

    pub fn as_str(self) -> Option<&'t str> {
        (self.kind() == Kind::Scalar(Type::String)).then(|| self.text())
    }

    pub fn is_scalar(self) -> bool {
        matches!(self.kind(), Kind::Scalar(_))
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Scalar(Type::Bool)).then(|| scalar::read_typed_bool(self.text())).flatten()
    }

    /// The type that ruamel gives a value which this tree holds as text.
    pub fn type_in_ruamel(self) -> Option<Type> {
        let is_bare_text = self.kind() == Kind::Scalar(Type::String) && self.style() == Style::Plain && !self.is_key();
        is_bare_text.then(|| scalar::type_in_ruamel(self.text())).flatten().filter(|_| self.tag().is_none())
    }

    pub fn is_null(self) -> bool {
        self.kind() == Kind::Scalar(Type::Null)
    }

    /// Null, `""`, `[]` or `{}`.
    pub fn is_empty(self) -> bool {
        let RawNode { kind, data: [start, end], .. } = *self.resolved().raw();
        match kind {
            Kind::Scalar(kind) => kind == Type::Null || start == end,
            _ => start == 0,
        }
    }

    pub fn is_key(self) -> bool {
        self.raw().marks.contains(Marks::KEY)
    }

    /// Whether this is a key that loses to a later duplicate.
    pub fn is_overridden(self) -> bool {
        self.raw().marks.contains(Marks::OVERRIDDEN)
    }

    /// Whether some alias refers to this node.
    pub fn is_aliased(self) -> bool {
        self.raw().marks.contains(Marks::ALIASED)
    }

    pub fn has_merge(self) -> bool {
        self.raw().marks.contains(Marks::MERGES)
    }

    /// Whether the node stands inside brackets or braces.
    pub fn in_flow(self) -> bool {
        self.raw().marks.contains(Marks::IN_FLOW)
    }

    /// The `&name` of the node.
    pub fn anchor(self) -> Option<Span> {
        self.raw().marks.contains(Marks::ANCHORED).then(|| self.property('&')).flatten()
    }

    /// The tag as it is written, and in full.
    pub fn tag(self) -> Option<(Span, &'t str)> {
        if !self.raw().marks.contains(Marks::TAGGED) {
            return None;
        }
        let index = self.tree.tags.binary_search_by_key(&self.id, |(id, _)| *id).ok()?;
        Some((self.property('!')?, &self.tree.tags[index].1))
    }

    fn property(self, sigil: char) -> Option<Span> {
        let source = self.tree.source;
        extent::properties(source, self.span().start).take(2).find(|span| span.slice(source).starts_with(sigil))
    }

    pub fn resolved(self) -> Node<'t> {
        if self.kind() == Kind::Alias { self.tree.node(NodeId(self.raw().data[0])) } else { self }
    }

    pub fn parent(self) -> Option<Node<'t>> {
        (self.raw().parent != self.id.0).then(|| self.tree.node(NodeId(self.raw().parent)))
    }

    /// This node, then each collection around it.
    pub fn ancestry(self) -> impl Iterator<Item = Node<'t>> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// This node and everything in it, in the order of the text.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Node<'t>> {
        (self.id.0..self.raw().after).map(move |id| self.tree.node(NodeId(id)))
    }

    /// This node and all that follow it in the text.
    pub fn onwards(self) -> impl Iterator<Item = Node<'t>> {
        (self.id.0..self.tree.nodes.len() as u32).map(move |id| self.tree.node(NodeId(id)))
    }

    /// The first id after [`Node::subtree`].
    pub fn subtree_end(self) -> NodeId {
        NodeId(self.raw().after)
    }

    /// The child of the same collection that comes before: for the value of an entry, its key.
    pub fn previous_sibling(self) -> Option<Node<'t>> {
        let before = self.tree.node(NodeId(self.id.0.checked_sub(1)?));
        let parent = self.parent()?.id;
        before.ancestry().take_while(|node| node.id != parent).last()
    }

    /// The key that this node is the value of.
    pub fn key(self) -> Option<Node<'t>> {
        self.previous_sibling().filter(|sibling| sibling.is_key())
    }

    /// The number of items or entries as written.
    pub fn member_count(self) -> usize {
        match self.kind() {
            Kind::List => self.raw().data[0] as usize,
            Kind::Map => self.raw().data[0] as usize / 2,
            _ => 0,
        }
    }

    /// The items of a list, or the keys and values of a mapping in turn.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let (mut next, end) = (self.id.0 + 1, self.raw().after);
        std::iter::from_fn(move || {
            let child = (next < end).then(|| self.tree.node(NodeId(next)))?;
            next = child.raw().after;
            Some(child)
        })
    }

    /// The items of a list, and none for other nodes.
    pub fn items(self) -> impl Iterator<Item = Node<'t>> {
        self.children().take_while(|child| !child.is_key())
    }

    /// The data that PyYAML loads from this node.
    pub fn value(self) -> Value {
        match self.kind() {
            Kind::Scalar(kind) => Value::scalar(self.text(), kind),
            Kind::Alias => self.resolved().value(),
            Kind::List => Value::List(self.items().map(Node::value).collect()),
            Kind::Map => Value::mapping(
                self.written_entries()
                    .map(|entry| ((!entry.is_merge()).then(|| entry.key.value()), entry.value.value())),
            ),
        }
    }

    /// How many items come before this one in its list.
    pub fn index(self) -> usize {
        self.raw().position as usize
    }

    /// The path from the root to where this node is written.
    pub fn path(self) -> KeyPath {
        let steps = self.ancestry().filter_map(|node| match node.parent()?.kind() {
            Kind::List => Some(Step::Index(node.index())),
            _ => Some(Step::Name(node.key().unwrap_or(node).resolved().text().to_owned())),
        });
        let mut steps: Vec<Step> = steps.collect();
        steps.reverse();
        KeyPath(steps)
    }
}
