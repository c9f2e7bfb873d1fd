//! The entries of a mapping, as written and as read.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::tree::{Marks, UNINDEXED_KEYS};
use super::{Kind, MapKey, Node, NodeId, Step, Type, Value, scalar};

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
            // From the end, since of many duplicates the last is the one that is read.
            let alike = index[..index.partition_point(|&(other, _)| other <= hash)].iter().rev();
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
}
