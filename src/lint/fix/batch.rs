//! Which fixes can be made at once, and the text that they lead to.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::edit::{self, Operation};
use crate::lint::{Diagnostic, Fix, Repair};
use crate::text::{Splice, apply_splices};
use crate::yaml::{MapKey, NodeId, Parsed, Tree};

/// Findings whose fixes leave each other alone. They are all splices, or all operations.
#[derive(Clone)]
pub struct Batch<'f> {
    pub findings: Vec<&'f Diagnostic>,
}

impl<'f> Batch<'f> {
    /// Takes from `waiting` as many as go together. Splices come first, since they change what the data is.
    pub fn take(parsed: &Parsed, waiting: &mut Vec<&'f Diagnostic>) -> Option<Batch<'f>> {
        let has_splices = |finding: &&Diagnostic| matches!(finding.fix, Some(Fix { repair: Repair::Text(_), .. }));
        let splices_come_first = waiting.iter().any(has_splices);
        let mut claims = Claims::default();
        let mut admit = |fix: &'f Fix| match (&fix.repair, &parsed.tree) {
            (Repair::Text(splices), _) => claims.admit_splices(splices),
            (Repair::Data(operations), Ok(tree)) => !splices_come_first && claims.admit_operations(tree, operations),
            (Repair::Data(_), Err(_)) | (Repair::Move(_), _) => false,
        };
        let findings: Vec<_> = waiting.extract_if(.., |finding| finding.fix.as_ref().is_some_and(&mut admit)).collect();
        (!findings.is_empty()).then_some(Batch { findings })
    }

    /// Two smaller batches, so that a fix that fails does not hold up the others. One fix cannot be split.
    pub fn halves(mut self) -> Vec<Batch<'f>> {
        if self.findings.len() < 2 {
            return Vec::new();
        }
        let findings = self.findings.split_off(self.findings.len() / 2);
        vec![self, Batch { findings }]
    }

    pub fn fixes(&self) -> impl Iterator<Item = &'f Fix> {
        self.findings.iter().filter_map(|finding| finding.fix.as_ref())
    }

    pub fn splices(&self) -> Vec<Splice> {
        self.fixes().flat_map(Fix::splices).cloned().collect()
    }

    /// The new text, if it differs and both parsers accept it. A text that did not parse need only get further.
    pub fn apply(&self, parsed: &Parsed) -> Option<String> {
        let splices = self.splices();
        let text = match &parsed.tree {
            Ok(tree) if splices.is_empty() => edit::apply(tree, self.fixes().flat_map(Fix::operations)).ok()?,
            _ if parsed.is_not_yaml() => apply_splices(parsed.source, splices),
            _ => splice(parsed, splices)?,
        };
        (text != parsed.source).then_some(text)
    }
}

fn splice(parsed: &Parsed, splices: Vec<Splice>) -> Option<String> {
    let text = apply_splices(parsed.source, splices);
    let is_better = match (&parsed.tree, Parsed::new(&text).ok()?.tree) {
        (_, Ok(new)) => edit::load_documents(&text, new.typing()).is_some(),
        // Offsets are counted from the end, since the repair moved what follows it.
        (Err(old), Err(new)) => text.len() - new.offset < parsed.source.len() - old.offset,
        (Ok(_), Err(_)) => false,
    };
    is_better.then_some(text)
}

/// What the fixes of a batch rewrite or add to.
#[derive(Default)]
struct Claims<'f> {
    bytes: Ranges<usize>,
    nodes: Ranges<NodeId>,
    extended: BTreeSet<NodeId>,
    new_keys: NewKeys<'f>,
}

impl<'f> Claims<'f> {
    fn admit_splices(&mut self, splices: &[Splice]) -> bool {
        // Splices that merely meet clash too, since their order would matter.
        let ranges = splices.iter().map(|splice| (splice.span.start, splice.span.end + 1));
        if ranges.clone().any(|(start, end)| self.bytes.overlaps(start, end)) {
            return false;
        }
        self.bytes.0.extend(ranges);
        true
    }

    fn admit_operations(&mut self, tree: &Tree, operations: &'f [Operation]) -> bool {
        let (mut takes, mut extends, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for operation in operations {
            match operation {
                Operation::Replace { node, .. } => takes.push((*node, tree.node(*node).subtree_end())),
                Operation::Remove(id) | Operation::Retract(id) => {
                    takes.push((tree.node(*id).key().map_or(*id, |key| key.id()), tree.node(*id).subtree_end()));
                }
                Operation::Rename { key, to } => {
                    takes.push((*key, tree.node(*key).subtree_end()));
                    names.extend(tree.node(*key).parent().map(|map| (map.id(), std::slice::from_ref(to))));
                }
                Operation::Insert { map, path, .. } => {
                    extends.push(*map);
                    names.push((*map, path.as_slice()));
                }
                Operation::Append { list, .. } => extends.push(*list),
            }
        }
        let is_claimed = |&(start, end): &(NodeId, NodeId)| {
            self.nodes.overlaps(start, end) || self.extended.range(start..end).next().is_some()
        };
        if takes.iter().any(is_claimed)
            || extends.iter().any(|&id| self.nodes.holds(id))
            || names.iter().any(|&(map, path)| self.new_keys.clashes(map, path))
        {
            return false;
        }
        self.nodes.0.extend(takes);
        self.extended.extend(extends);
        for (map, path) in names {
            self.new_keys.add(map, path);
        }
        true
    }
}

/// Ranges that do not overlap, by their start.
struct Ranges<T>(BTreeMap<T, T>);

impl<T> Default for Ranges<T> {
    fn default() -> Self {
        Ranges(BTreeMap::new())
    }
}

impl<T: Ord + Copy> Ranges<T> {
    fn overlaps(&self, start: T, end: T) -> bool {
        self.0.range(..end).next_back().is_some_and(|(_, &claimed_end)| claimed_end > start)
    }

    fn holds(&self, point: T) -> bool {
        self.0.range(..=point).next_back().is_some_and(|(_, &claimed_end)| claimed_end > point)
    }
}

/// The keys that a batch creates. Two fixes may share a new parent, but not write the same key.
#[derive(Default)]
struct NewKeys<'f> {
    leaves: FxHashSet<(NodeId, &'f [MapKey])>,
    parents: FxHashSet<(NodeId, &'f [MapKey])>,
}

impl<'f> NewKeys<'f> {
    fn clashes(&self, map: NodeId, path: &'f [MapKey]) -> bool {
        self.parents.contains(&(map, path))
            || (1..=path.len()).any(|length| self.leaves.contains(&(map, &path[..length])))
    }

    fn add(&mut self, map: NodeId, path: &'f [MapKey]) {
        self.leaves.insert((map, path));
        self.parents.extend((1..path.len()).map(|length| (map, &path[..length])));
    }
}
