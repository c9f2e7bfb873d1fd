//! saphyr's events to a [`Tree`].

use saphyr_parser::{Event, ScalarStyle, Tag};

use super::extent::{self, CharOffsets};
use super::tree::{Marks, RawNode, UNINDEXED_KEYS};
use super::{
    Document, Kind, Limit, MAX_BYTES, MAX_DEPTH, MapKey, NodeId, ParseError, RECURSIVE_ALIAS, Style, SyntaxError, Tree,
    Type, scalar,
};
use crate::text::{Span, lines};

/// What a node costs besides its text when an alias copies it, so that aliases add at most a million nodes.
const NODE_WEIGHT: usize = 64;

/// How much data a node stands for once its aliases are expanded.
#[derive(Clone, Copy)]
struct Bulk {
    weight: usize,
    depth: usize,
}

/// A collection whose end has not been seen yet.
struct Open {
    id: usize,
    anchor: usize,
    bulk: Bulk,
}

pub struct Builder<'a> {
    pub tree: Tree<'a>,
    pub offsets: CharOffsets<'a>,
    open: Vec<Open>,
    /// By saphyr's anchor number, once the anchored node is complete.
    anchors: Vec<Option<(usize, Bulk)>>,
    aliased_weight: usize,
    /// The end of the last thing placed, from where indicators are searched.
    cursor: usize,
    marker: Option<Span>,
    key_hashes: Vec<(u64, NodeId)>,
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a str, start: usize) -> Self {
        let tree = Tree {
            source,
            nodes: Vec::with_capacity(source.len() / 8),
            texts: String::new(),
            tags: Vec::new(),
            documents: Vec::new(),
            duplicates: Vec::new(),
            indexes: Vec::new(),
            typing: Default::default(),
        };
        Builder {
            tree,
            offsets: CharOffsets::new(source, start),
            open: Vec::new(),
            anchors: Vec::new(),
            aliased_weight: 0,
            cursor: start,
            marker: None,
            key_hashes: Vec::new(),
        }
    }

    pub fn accept(&mut self, event: Event, span: saphyr_parser::Span) -> Result<(), ParseError> {
        match event {
            Event::Scalar(text, style, anchor, tag) => self.scalar(&text, style, anchor, tag.as_deref(), span),
            Event::MappingStart(anchor, tag) => self.open(Kind::Map, anchor, tag.as_deref(), span)?,
            Event::SequenceStart(anchor, tag) => self.open(Kind::List, anchor, tag.as_deref(), span)?,
            Event::MappingEnd | Event::SequenceEnd => self.close(),
            Event::Alias(anchor) => self.alias(anchor, span)?,
            Event::DocumentStart(explicit) => {
                let start = self.offsets.byte(span.start.index());
                self.marker = explicit.then(|| Span::new(start, start + "---".len()));
                self.cursor = self.marker.map_or(start, |marker| marker.end);
            }
            Event::DocumentEnd => {
                let end = self.offsets.byte(span.start.index());
                self.end_document(end);
            }
            Event::StreamEnd if self.tree.documents.is_empty() => {
                self.scalar("", ScalarStyle::Plain, 0, None, span);
                self.end_document(self.tree.source.len());
            }
            Event::StreamStart | Event::StreamEnd | Event::Nothing => {}
        }
        Ok(())
    }

    fn end_document(&mut self, end: usize) {
        let root = self.tree.documents.last().map_or(NodeId(0), |last| self.tree.node(last.root).subtree_end());
        self.tree.documents.push(Document { root, marker: self.marker, end });
    }

    /// Where the next node's own text may begin: after the `-`, `:` or `?` that introduces it.
    fn after_indicator(&self) -> usize {
        let Some(parent) = self.open.last().map(|open| &self.tree.nodes[open.id]) else { return self.cursor };
        let after = |offset, indicator| extent::after_indicator(self.tree.source, offset, indicator);
        let separated = || after(self.cursor, ',').unwrap_or(self.cursor);
        match (parent.kind, parent.style) {
            (Kind::List, Style::Block) => after(self.cursor, '-').unwrap_or(self.cursor),
            (Kind::List, _) => separated(),
            _ if parent.data[0] % 2 == 1 => {
                // After an explicit key without a value, a colon may begin the next key.
                let is_indicator = |&end: &usize| {
                    parent.style != Style::Block
                        || !self.tree.source[end..].starts_with(|next: char| !next.is_ascii_whitespace())
                };
                after(self.cursor, ':').filter(is_indicator).unwrap_or(self.cursor)
            }
            _ => after(separated(), '?').unwrap_or_else(|| lines::skip_trivia(self.tree.source, separated())),
        }
    }

    /// The end of the node's anchor and tag, if it has either.
    fn properties_end(&self, start: usize, anchor: usize, tag: Option<&Tag>) -> Option<usize> {
        let count = Some(usize::from(anchor > 0) + usize::from(tag.is_some())).filter(|&count| count > 0)?;
        extent::properties(self.tree.source, start).take(count).last().map(|span| span.end)
    }

    #[inline]
    fn push(&mut self, kind: Kind, style: Style, start: usize, content: Span, data: [usize; 2]) -> usize {
        let id = self.tree.nodes.len();
        let (mut marks, mut position) = (Marks::empty(), 0);
        let parent = self.open.last().map_or(id, |open| open.id);
        if let Some(parent) = self.tree.nodes.get_mut(parent) {
            position = parent.data[0];
            parent.data[0] += 1;
            marks.set(Marks::IN_FLOW, parent.style != Style::Block);
            if parent.kind == Kind::Map && position % 2 == 0 {
                marks |= Marks::KEY;
                parent.marks |= if kind == Kind::Scalar(Type::Merge) { Marks::MERGES } else { Marks::empty() };
            }
        }
        self.tree.nodes.push(RawNode {
            kind,
            style,
            marks,
            start: start as u32,
            content_start: content.start as u32,
            end: content.end as u32,
            data: [data[0] as u32, data[1] as u32],
            parent: parent as u32,
            position,
            after: id as u32 + 1,
        });
        self.cursor = content.end;
        id
    }

    fn record_properties(&mut self, id: usize, anchor: usize, tag: Option<String>) {
        let marks = &mut self.tree.nodes[id].marks;
        marks.set(Marks::ANCHORED, anchor > 0);
        marks.set(Marks::TAGGED, tag.is_some());
        self.tree.tags.extend(tag.map(|tag| (NodeId(id as u32), tag)));
    }

    #[inline]
    fn complete(&mut self, id: usize, anchor: usize, bulk: Bulk) {
        if anchor > 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some((id, bulk));
        }
        if let Some(parent) = self.open.last_mut() {
            parent.bulk.weight += bulk.weight;
            parent.bulk.depth = parent.bulk.depth.max(bulk.depth + 1);
        }
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, anchor: usize, tag: Option<&Tag>, span: saphyr_parser::Span) {
        let source = self.tree.source;
        let style = match style {
            ScalarStyle::Plain => Style::Plain,
            ScalarStyle::SingleQuoted => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted => Style::DoubleQuoted,
            ScalarStyle::Literal | ScalarStyle::Folded => Style::BlockScalar,
        };
        let unwritten = style == Style::Plain && text.is_empty();
        let start = match style {
            Style::BlockScalar => lines::skip_trivia(source, self.after_indicator()),
            _ if unwritten && anchor == 0 && tag.is_none() => self.after_indicator(),
            _ => self.offsets.byte(span.start.index()),
        };
        let properties_end = self.properties_end(start, anchor, tag);
        let content_start =
            properties_end.map_or(start, |end| if unwritten { end } else { lines::skip_trivia(source, end) });
        let text_start = content_start + usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted));
        let is_verbatim = match style {
            Style::Plain if span.start.line() == span.end.line() => true,
            Style::BlockScalar => false,
            _ => source[text_start..].starts_with(text),
        };
        let end = match style {
            Style::Plain if is_verbatim => content_start + text.len(),
            Style::Plain => self.offsets.byte(span.end.index()),
            Style::BlockScalar => {
                extent::block_scalar_end(source, content_start, self.offsets.byte(span.end.index()), text)
            }
            _ => extent::quoted_end(source, content_start),
        };
        let text = if style == Style::BlockScalar && end == source.len() { without_implied_break(text) } else { text };
        let tag = tag.map(full_tag);
        let kind = Kind::Scalar(scalar::resolve(text, style == Style::Plain, tag.as_deref()));
        let text_start = if is_verbatim { text_start } else { source.len() + self.tree.texts.len() };
        if !is_verbatim {
            self.tree.texts.push_str(text);
        }
        let id = self.push(kind, style, start, Span::new(content_start, end), [text_start, text_start + text.len()]);
        if properties_end.is_some() {
            self.record_properties(id, anchor, tag);
        }
        self.complete(id, anchor, Bulk { weight: NODE_WEIGHT + text.len(), depth: 0 });
    }

    fn alias(&mut self, anchor: usize, span: saphyr_parser::Span) -> Result<(), ParseError> {
        let span = Span::new(self.offsets.byte(span.start.index()), self.offsets.byte(span.end.index()));
        let Some((target, bulk)) = self.anchors.get(anchor).copied().flatten() else {
            return Err(ParseError::Syntax(SyntaxError { offset: span.start, reason: RECURSIVE_ALIAS.to_owned() }));
        };
        self.aliased_weight += bulk.weight;
        if self.aliased_weight > MAX_BYTES {
            return Err(Limit::Aliases.into());
        }
        if self.open.len() + bulk.depth > MAX_DEPTH {
            return Err(Limit::Depth.into());
        }
        self.tree.nodes[target].marks.insert(Marks::ALIASED);
        let id = self.push(Kind::Alias, Style::Plain, span.start, span, [target, 0]);
        self.complete(id, 0, bulk);
        Ok(())
    }

    fn open(&mut self, kind: Kind, anchor: usize, tag: Option<&Tag>, span: saphyr_parser::Span) -> Result<(), Limit> {
        if self.open.len() >= MAX_DEPTH {
            return Err(Limit::Depth);
        }
        let source = self.tree.source;
        let start = lines::skip_trivia(source, self.after_indicator());
        let content_start =
            self.properties_end(start, anchor, tag).map_or(start, |end| lines::skip_trivia(source, end));
        // A mapping that only begins with a brace, as `{a: b}: c` does, has an event that ends before it.
        let bracket = if kind == Kind::Map { '{' } else { '[' };
        let style =
            if source[content_start..].starts_with(bracket) && self.offsets.byte(span.end.index()) > content_start {
                Style::Flow
            } else if self.open.last().is_some_and(|parent| self.tree.nodes[parent.id].style != Style::Block) {
                Style::Pair
            } else {
                Style::Block
            };
        let content = Span::new(content_start, content_start + usize::from(style == Style::Flow));
        let id = self.push(kind, style, start, content, [0, 0]);
        self.record_properties(id, anchor, tag.map(full_tag));
        self.open.push(Open { id, anchor, bulk: Bulk { weight: NODE_WEIGHT, depth: 1 } });
        Ok(())
    }

    fn close(&mut self) {
        let Some(Open { id, anchor, bulk }) = self.open.pop() else { return };
        let (source, after) = (self.tree.source, self.tree.nodes.len());
        let node = &mut self.tree.nodes[id];
        if node.style == Style::Flow {
            let separated = extent::after_indicator(source, self.cursor, ',').unwrap_or(self.cursor);
            self.cursor = Span::of_char(source, lines::skip_trivia(source, separated)).end;
        }
        (node.end, node.after) = (self.cursor as u32, after as u32);
        if node.kind == Kind::Map && node.data[0] > 2 {
            self.find_duplicates(NodeId(id as u32));
        }
        self.complete(id, anchor, bulk);
    }

    /// Finds the duplicates of a mapping, and keeps the sorted hashes as its index.
    fn find_duplicates(&mut self, map: NodeId) {
        let tree = &self.tree;
        self.key_hashes.clear();
        self.key_hashes.extend(tree.node(map).written_entries().map(|entry| (entry.key.key_hash(), entry.key.id())));
        // Few keys are compared faster than they are sorted, and there is nearly never a duplicate.
        let hashes = &self.key_hashes;
        let repeats =
            |(index, (hash, _)): (usize, &(u64, NodeId))| hashes[..index].iter().any(|(other, _)| other == hash);
        if hashes.len() <= UNINDEXED_KEYS && !hashes.iter().enumerate().any(repeats) {
            return;
        }
        self.key_hashes.sort_unstable();
        let mut found: Vec<Vec<NodeId>> = Vec::new();
        for alike in self.key_hashes.chunk_by(|left, right| left.0 == right.0).filter(|alike| alike.len() > 1) {
            let mut groups = indexmap::IndexMap::<_, Vec<NodeId>>::new();
            for key in alike.iter().map(|&(_, id)| tree.node(id)) {
                let is_merge = key.kind() == Kind::Scalar(Type::Merge);
                groups.entry((is_merge, MapKey(key.value()))).or_default().push(key.id());
            }
            found.extend(groups.into_values().filter(|group| group.len() > 1));
        }
        for group in &found {
            for key in &group[..group.len() - 1] {
                self.tree.nodes[key.0 as usize].marks.insert(Marks::OVERRIDDEN);
            }
        }
        let node = &mut self.tree.nodes[map.0 as usize];
        node.marks.set(Marks::REPEATS, !found.is_empty());
        node.data[1] = self.tree.indexes.len() as u32;
        self.tree.indexes.append(&mut self.key_hashes);
        self.tree.duplicates.append(&mut found);
    }
}

fn full_tag(tag: &Tag) -> String {
    format!("{}{}", tag.handle, tag.suffix)
}

/// Where the file ends inside a block scalar, YAML 1.2 parsers supply a last line break and PyYAML does not.
pub fn without_implied_break(text: &str) -> &str {
    text.strip_suffix('\n').unwrap_or(text)
}
