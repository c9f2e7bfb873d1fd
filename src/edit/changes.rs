//! A batch of operations, sorted by the node they change, and the data that they should result in.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::{Draft, Operation};
use crate::yaml::{Kind, MapKey, Node, NodeId, Style, Tree, Value};

/// What becomes of the comments on lines that go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comments {
    Drop,
    Keep,
}

#[derive(Default)]
pub struct Changes {
    pub replaced: FxHashMap<NodeId, (Draft, Comments)>,
    pub renamed: FxHashMap<NodeId, MapKey>,
    /// By item, or by the value of an entry.
    pub removed: FxHashMap<NodeId, Comments>,
    /// A list or mapping of what each collection gains at its end.
    pub added: BTreeMap<NodeId, Draft>,
    /// The collections that lose or gain children and keep at least one.
    pub reshaped: BTreeSet<NodeId>,
}

impl Changes {
    pub fn new<'a>(tree: &Tree, operations: impl IntoIterator<Item = &'a Operation>) -> Changes {
        let mut changes = Changes::default();
        for operation in operations {
            match operation.clone() {
                Operation::Replace { node, with } => {
                    let comments = if with.has_existing() { Comments::Keep } else { Comments::Drop };
                    changes.replaced.insert(node, (with, comments));
                }
                Operation::Rename { key, to } => drop(changes.renamed.insert(key, to)),
                Operation::Remove(node) => drop(changes.removed.insert(node, Comments::Drop)),
                Operation::Retract(node) => drop(changes.removed.insert(node, Comments::Keep)),
                Operation::Insert { map, path, value } => changes.add(map, Draft::nested(&path, value)),
                Operation::Append { list, item } => changes.add(list, Draft::List(vec![item])),
            }
        }
        changes.settle_collections(tree);
        changes
    }

    fn add(&mut self, collection: NodeId, draft: Draft) {
        self.added.entry(collection).or_insert(Draft::Scalar(Value::Null)).absorb(draft);
    }

    /// A collection that keeps none of its children is written anew, or retracted in turn.
    fn settle_collections(&mut self, tree: &Tree) {
        let parents = self.removed.keys().filter_map(|&id| tree.node(id).parent().map(Node::id));
        let mut pending: BTreeSet<NodeId> = parents.chain(self.added.keys().copied()).collect();
        while let Some(id) = pending.pop_last() {
            let node = tree.node(id);
            let members = || node.children().filter(|child| !child.is_key());
            if members().any(|member| !self.removed.contains_key(&member.id())) {
                self.reshaped.insert(id);
                continue;
            }
            let removals: Vec<Comments> = members().filter_map(|member| self.removed.remove(&member.id())).collect();
            let comments = if removals.contains(&Comments::Keep) { Comments::Keep } else { Comments::Drop };
            match (self.added.remove(&id), node.parent()) {
                (None, Some(parent)) if comments == Comments::Keep => {
                    self.removed.insert(id, comments);
                    pending.insert(parent.id());
                }
                (added, _) => {
                    let empty = if node.kind() == Kind::List { Draft::List(Vec::new()) } else { Draft::Map([].into()) };
                    self.replaced.insert(id, (added.unwrap_or(empty), comments));
                }
            }
        }
        // A pair has no braces to put a second entry between.
        for id in self.reshaped.extract_if(.., |&id| tree.node(id).style() == Style::Pair) {
            let mut whole = Draft::from(tree.node(id).value());
            self.added.remove(&id).into_iter().for_each(|added| whole.absorb(added));
            self.replaced.insert(id, (whole, Comments::Drop));
        }
    }

    pub fn touched(&self) -> impl Iterator<Item = NodeId> {
        let ids: BTreeSet<_> = self.replaced.keys().chain(self.renamed.keys()).chain(self.removed.keys()).collect();
        ids.into_iter().chain(self.added.keys()).copied()
    }

    /// The data of each document with the changes made where they are written, and nowhere else:
    /// an alias still stands for the old data, which is how a leak shows.
    pub fn expected_documents(&self, tree: &Tree) -> Vec<Value> {
        tree.documents().iter().map(|document| self.expected(tree.node(document.root))).collect()
    }

    fn expected(&self, node: Node) -> Value {
        if let Some((draft, _)) = self.replaced.get(&node.id()) {
            return draft.value(node.tree());
        }
        let stays = |member: Node| !self.removed.contains_key(&member.id());
        let added = self.added.get(&node.id()).map(|draft| draft.value(node.tree()));
        match (node.kind(), added) {
            (Kind::List, added) => {
                let kept = node.items().filter(|&item| stays(item)).map(|item| self.expected(item));
                let added = if let Some(Value::List(items)) = added { items } else { Vec::new() };
                Value::List(kept.chain(added).collect())
            }
            (Kind::Map, added) => {
                let kept = node.written_entries().filter(|entry| stays(entry.value)).map(|entry| {
                    let renamed = self.renamed.get(&entry.key.id()).map(|name| name.0.clone());
                    (
                        (!entry.is_merge()).then(|| renamed.unwrap_or_else(|| entry.key.value())),
                        self.expected(entry.value),
                    )
                });
                let added = if let Some(Value::Map(entries)) = added { entries } else { Default::default() };
                Value::mapping(kept.chain(added.into_iter().map(|(key, value)| (Some(key.0), value))))
            }
            _ => node.value(),
        }
    }
}
