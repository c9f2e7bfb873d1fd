//! The parsed file: a flat list of nodes in the order of the text.

use super::{Entry, Node, Type, Typing};
use crate::text::{Span, lines, search};

/// The index of a node in its tree. A node's descendants follow it directly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scalar(Type),
    List,
    Map,
    Alias,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A scalar after `|` or `>`.
    BlockScalar,
    /// A collection laid out by indentation.
    Block,
    /// A collection in brackets or braces.
    Flow,
    /// The one-entry mapping without braces in `[a: b]`.
    Pair,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug)]
    pub(super) struct Marks: u8 {
        const KEY = 1;
        const ANCHORED = 1 << 1;
        /// Some alias refers to the node.
        const ALIASED = 1 << 2;
        /// A key that a later duplicate overrides.
        const OVERRIDDEN = 1 << 3;
        /// A mapping with a `<<` key.
        const MERGES = 1 << 4;
        const TAGGED = 1 << 5;
        const IN_FLOW = 1 << 6;
        /// A mapping with duplicate keys.
        const REPEATS = 1 << 7;
    }
}

/// Offsets fit in 32 bits because input is limited to [`super::MAX_BYTES`].
#[derive(Clone, Copy, Debug)]
pub(super) struct RawNode {
    pub kind: Kind,
    pub style: Style,
    pub marks: Marks,
    /// Where the anchor or tag begins, if there is one.
    pub start: u32,
    pub content_start: u32,
    pub end: u32,
    /// For a scalar, the range of its text in the source, or in [`Tree::texts`] counted on from the source's end.
    /// For an alias, its target. For a collection, its number of children, and where its index begins.
    pub data: [u32; 2],
    /// Itself, for a root.
    pub parent: u32,
    /// How many siblings come before it.
    pub position: u32,
    /// The first node that is not a descendant.
    pub after: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Document {
    pub root: NodeId,
    /// The `---` that opens it.
    pub marker: Option<Span>,
    /// Where its `...`, the next document or the end of the text is.
    pub end: usize,
}

#[derive(Debug)]
pub struct Tree<'a> {
    pub(super) source: &'a str,
    pub(super) nodes: Vec<RawNode>,
    /// The texts of the scalars that do not stand in the source letter for letter, end to end.
    pub(super) texts: String,
    pub(super) tags: Vec<(NodeId, String)>,
    pub(super) documents: Vec<Document>,
    pub(super) duplicates: Vec<Vec<NodeId>>,
    /// The keys of each mapping with more than [`UNINDEXED_KEYS`], sorted by their hashes, end to end.
    pub(super) indexes: Vec<(u64, NodeId)>,
    pub(super) typing: Typing,
}

pub(super) const UNINDEXED_KEYS: usize = 12;

impl<'a> Tree<'a> {
    pub fn source(&self) -> &'a str {
        self.source
    }

    pub fn typing(&self) -> Typing {
        self.typing
    }

    /// Gives the values the types that ruamel does.
    pub(super) fn retype_for_ruamel(&mut self) {
        let retyped: Vec<_> = self.nodes().filter_map(|node| Some((node.id(), node.type_in_ruamel()?))).collect();
        for (id, kind) in retyped {
            self.nodes[id.0 as usize].kind = Kind::Scalar(kind);
        }
        self.typing = Typing::Ruamel;
    }

    /// Never empty: a file without content has one document, which is null.
    pub fn documents(&self) -> &[Document] {
        &self.documents
    }

    /// The root of the first document.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId(0))
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }

    /// Every node, in the order of the text.
    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> {
        (0..self.nodes.len() as u32).map(|id| self.node(NodeId(id)))
    }

    /// Each set of keys that one mapping reads as equal, in the order of the text.
    pub fn duplicates(&self) -> impl Iterator<Item = Vec<Entry<'_>>> {
        self.duplicates.iter().map(|keys| keys.iter().map(|&key| Entry::of_key(self.node(key))).collect())
    }

    /// The last node that begins at or before `offset`.
    pub fn node_before(&self, offset: usize) -> Option<Node<'_>> {
        let count = self.nodes.partition_point(|node| node.start as usize <= offset);
        count.checked_sub(1).map(|id| self.node(NodeId(id as u32)))
    }

    /// The scalar whose text holds `offset`.
    pub fn scalar_at(&self, offset: usize) -> Option<Node<'_>> {
        self.node_before(offset).filter(|node| node.is_scalar() && node.content_span().contains(offset))
    }

    /// The comments that begin in `span`, each from its `#` to the end of its line.
    pub fn comments(&self, span: Span) -> impl Iterator<Item = Span> {
        let mut offset = span.start;
        std::iter::from_fn(move || {
            loop {
                let found = offset + search::first(*b"#", self.source.as_bytes().get(offset..span.end)?)?;
                let in_scalar = self.scalar_at(found).filter(|node| {
                    node.style() != Style::BlockScalar || found > lines::end(self.source, node.content_span().start)
                });
                offset = in_scalar.map_or_else(|| lines::end(self.source, found), |node| node.span().end);
                if in_scalar.is_none() {
                    return Some(Span::new(found, offset));
                }
            }
        })
    }
}
