//! What a fix throws away.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::text::{Span, Splice};
use crate::yaml::{KeyPath, MapKey, Node, Step, Tree};

/// For a text without data: whether the splices write again every letter, digit and `#` that they replace.
pub fn keeps_words(source: &str, splices: &[Splice]) -> bool {
    splices.iter().all(|splice| {
        let mut written = splice.text.chars();
        let mut replaced = splice.span.slice(source).chars().filter(|&char| char.is_alphanumeric() || char == '#');
        replaced.all(|char| written.any(|other| other == char))
    })
}

pub fn keeps_comments(old: &Tree, new: &Tree) -> bool {
    let mut kept = FxHashMap::<String, usize>::default();
    for comment in comments(new) {
        *kept.entry(comment).or_default() += 1;
    }
    comments(old).all(|comment| match kept.get_mut(&comment) {
        Some(count) if *count > 0 => {
            *count -= 1;
            true
        }
        _ => false,
    })
}

/// The letters and digits of each comment. A fix may well take a tab or a control character out of one.
fn comments(tree: &Tree) -> impl Iterator<Item = String> {
    let spans = tree.comments(Span::new(0, tree.source().len()));
    spans.map(|span| span.slice(tree.source()).chars().filter(|char| char.is_alphanumeric()).collect())
}

/// The keys of the values that `old` has, even in the losing half of a duplicate, and that nothing in `new` stands for.
pub fn lost_values(old: &Tree, new: &Tree) -> Vec<KeyPath> {
    let (before, after) = (Leaves::of(old), Leaves::of(new));
    let mut gained_values = FxHashSet::default();
    let mut rewritten = FxHashSet::default();
    for leaf in after.not_in(&before) {
        gained_values.insert(&leaf.value);
        let names = names_of(leaf.node);
        rewritten.extend((0..=names.len()).map(|length| names[..length].to_vec()));
    }
    let keys: FxHashSet<u64> = after.all.iter().map(|leaf| leaf.key).collect();
    let values: FxHashSet<&MapKey> = after.all.iter().map(|leaf| &leaf.value).collect();
    let mut lost = Vec::new();
    for leaf in before.not_in(&after).filter(|leaf| !leaf.node.is_empty()) {
        let names = names_of(leaf.node);
        let is_kept = if keys.contains(&leaf.key) {
            // The key holds something else now: this value spelt anew, or one that this value made room for.
            rewritten.contains(&names) || gained_values.contains(&leaf.value)
        } else {
            // The key is gone: its value was moved or was a copy, or another key of the section took its place.
            values.contains(&leaf.value) || rewritten.contains(&names[..names.len().saturating_sub(1)])
        };
        if !is_kept {
            lost.push(leaf.node.path());
        }
    }
    lost
}

/// The names that lead to a node. Items shift when one of them is split, so their numbers are left out.
pub fn names_of(node: Node) -> Vec<Step> {
    node.path().0.into_iter().filter(|step| step.name().is_some()).collect()
}

/// A value with no other inside it.
struct Leaf<'t> {
    node: Node<'t>,
    /// A hash of the names that lead to it.
    key: u64,
    value: MapKey,
}

struct Leaves<'t> {
    all: Vec<Leaf<'t>>,
}

impl<'t> Leaves<'t> {
    fn of(tree: &'t Tree<'t>) -> Leaves<'t> {
        let mut leaves = Leaves { all: Vec::new() };
        for document in tree.documents() {
            leaves.collect(tree.node(document.root), 0);
        }
        leaves
    }

    fn collect(&mut self, node: Node<'t>, key: u64) {
        if node.member_count() == 0 {
            self.all.push(Leaf { node, key, value: MapKey(node.value()) });
        }
        for item in node.items() {
            self.collect(item, key);
        }
        for entry in node.written_entries() {
            self.collect(entry.value, FxBuildHasher.hash_one((key, entry.name())));
        }
    }

    fn not_in<'a>(&'a self, other: &'a Leaves) -> impl Iterator<Item = &'a Leaf<'t>> {
        let others: FxHashSet<(u64, &MapKey)> = other.all.iter().map(|leaf| (leaf.key, &leaf.value)).collect();
        self.all.iter().filter(move |leaf| !others.contains(&(leaf.key, &leaf.value)))
    }
}
