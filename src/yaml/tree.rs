//! The parsed file: a flat list of nodes in the order of the text, and a handle to move about it.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{KeyPath, MapKey, Step, Type, Value, extent, scalar};
use crate::text::{Span, lines};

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
}

pub(super) const UNINDEXED_KEYS: usize = 12;

impl<'a> Tree<'a> {
    pub fn source(&self) -> &'a str {
        self.source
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
                let found = offset + memchr::memchr(b'#', self.source.as_bytes().get(offset..span.end)?)?;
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

/// One node of a tree. Methods describe the node as written; [`Node::resolved`] looks through an alias.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    tree: &'t Tree<'t>,
    id: NodeId,
}

/// A key and its value.
#[derive(Clone, Copy)]
pub struct Entry<'t> {
    pub key: Node<'t>,
    pub value: Node<'t>,
}

impl<'t> Entry<'t> {
    pub fn of_key(key: Node<'t>) -> Entry<'t> {
        Entry { key, value: key.tree.node(NodeId(key.raw().after)) }
    }

    pub fn name(self) -> &'t str {
        self.key.resolved().text()
    }

    pub fn is_merge(self) -> bool {
        self.key.kind() == Kind::Scalar(Type::Merge)
    }
}

impl<'t> Node<'t> {
    fn raw(self) -> &'t RawNode {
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
        let ([start, end], Tree { source, texts, .. }) = (self.raw().data.map(|offset| offset as usize), self.tree);
        match start.checked_sub(source.len()) {
            _ if !self.is_scalar() => "",
            Some(from) => &texts[from..end - source.len()],
            None => &source[start..end],
        }
    }

    pub fn as_str(self) -> Option<&'t str> {
        (self.kind() == Kind::Scalar(Type::String)).then(|| self.text())
    }

    pub fn is_scalar(self) -> bool {
        matches!(self.kind(), Kind::Scalar(_))
    }

    pub fn as_bool(self) -> Option<bool> {
        (self.kind() == Kind::Scalar(Type::Bool)).then(|| scalar::read_bool(self.text())).flatten()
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

    /// The entries as written: duplicates and `<<` included.
    pub fn written_entries(self) -> impl Iterator<Item = Entry<'t>> {
        let mut children = self.children();
        std::iter::from_fn(move || {
            Some(Entry { key: children.next().filter(|key| key.is_key())?, value: children.next()? })
        })
    }

    /// The entries as read: the last of duplicates, then merged ones that are not overridden.
    pub fn entries(self) -> impl Iterator<Item = Entry<'t>> {
        let merged = if self.has_merge() { self.merged_entries() } else { Vec::new() };
        self.own_entries().chain(merged)
    }

    fn own_entries(self) -> impl Iterator<Item = Entry<'t>> {
        self.written_entries().filter(|entry| !entry.key.is_overridden() && !entry.is_merge())
    }

    /// The mappings that `<<` brings in, the strongest first.
    pub fn merge_sources(self) -> Vec<Node<'t>> {
        let merges: Vec<_> = match self.raw().marks.contains(Marks::REPEATS) {
            true => self.written_entries().filter(|entry| entry.is_merge()).collect(),
            false => self.own_entry("<<").into_iter().collect(),
        };
        let mut sources = Vec::new();
        for value in merges.iter().rev().map(|entry| entry.value.resolved()) {
            match value.kind() {
                Kind::List => sources.extend(value.items().map(Node::resolved)),
                _ => sources.push(value),
            }
        }
        sources
    }

    fn merged_entries(self) -> Vec<Entry<'t>> {
        let mut seen: FxHashSet<_> = self.own_entries().map(Entry::name).collect();
        let entries = self.merge_sources().into_iter().flat_map(Node::entries);
        entries.filter(|entry| seen.insert(entry.name())).collect()
    }

    /// The entry that is read under `name`, looking through an alias.
    pub fn entry(self, name: &str) -> Option<Entry<'t>> {
        let map = self.resolved();
        let merged = || map.merge_sources().into_iter().find_map(|source| source.entry(name));
        map.own_entry(name).or_else(|| map.has_merge().then(merged)?)
    }

    fn own_entry(self, name: &str) -> Option<Entry<'t>> {
        let is_it = |entry: &Entry| entry.name() == name && !entry.key.is_overridden();
        if self.kind() != Kind::Map || self.member_count() <= UNINDEXED_KEYS {
            // Most keys are turned down by their length, without a look at their text.
            let may_match = |entry: &Entry| {
                let [start, end] = entry.key.raw().data;
                end.wrapping_sub(start) as usize == name.len() || !entry.key.is_scalar()
            };
            return self.written_entries().filter(may_match).find(is_it);
        }
        let index = &self.tree.indexes[self.raw().data[1] as usize..][..self.member_count()];
        let find = |hash: u64| {
            let alike = index[index.partition_point(|&(other, _)| other < hash)..].iter();
            alike
                .take_while(|&&(other, _)| other == hash)
                .map(|&(_, key)| Entry::of_key(self.tree.node(key)))
                .find(is_it)
        };
        // A key such as a chat id is hashed as the number that it is.
        let typed = Some(scalar::resolve_plain(name)).filter(|&kind| kind != Type::String);
        find(FxBuildHasher.hash_one(name)).or_else(|| find(FxBuildHasher.hash_one(MapKey(Value::scalar(name, typed?)))))
    }

    /// The hash of the key that this node loads as.
    pub(super) fn key_hash(self) -> u64 {
        self.as_str().map_or_else(|| FxBuildHasher.hash_one(MapKey(self.value())), |text| FxBuildHasher.hash_one(text))
    }

    /// The value that is read under `name`, looking through aliases.
    pub fn get(self, name: &str) -> Option<Node<'t>> {
        self.entry(name).map(|entry| entry.value.resolved())
    }

    /// The value that is read under a path of names.
    pub fn at(self, names: &[&str]) -> Option<Node<'t>> {
        names.iter().try_fold(self, |node, name| node.get(name))
    }

    /// The child at one step of a path, as written: it may be an alias.
    pub fn child(self, step: &Step) -> Option<Node<'t>> {
        match step {
            Step::Name(name) => self.entry(name).map(|entry| entry.value),
            Step::Index(index) => self.resolved().items().nth(*index),
        }
    }

    /// The node at a path, as written: it may be an alias.
    pub fn find(self, path: &[Step]) -> Option<Node<'t>> {
        path.iter().try_fold(self, Node::child)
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
