//! The one loop that applies fixes: lint, apply those that do not overlap, verify, and repeat until nothing changes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{Diagnostic, Fix, Options, Repair, Safety, lint};
use crate::edit::{self, Operation};
use crate::text::{Span, Splice, apply_splices};
use crate::yaml::{MapKey, NodeId, Parsed, Tree, Value};

/// Each pass mends at least one layer of faults, and real files have a handful.
const MAX_PASSES: usize = 100;
/// How often a pass may try a part of its fixes after the whole failed verification.
const MAX_RETRIES: usize = 64;

pub struct Fixed {
    /// `None` if nothing changed.
    pub text: Option<String>,
    pub applied: usize,
    /// The findings that are left. Those that still have a fix were held back as unsafe.
    pub remaining: Vec<Diagnostic>,
}

/// Applies every fix that is no riskier than `allowed`.
pub fn fix(original: &Parsed, options: &Options, allowed: Safety) -> Fixed {
    let pass = |parsed: &Parsed| {
        let findings = lint(parsed, options);
        let fixes = findings.iter().filter_map(|found| found.fix.as_ref()).filter(|fix| fix.safety <= allowed);
        (apply(parsed, &fixes.collect::<Vec<_>>()), findings)
    };
    let (mut next, remaining) = pass(original);
    let (mut best, mut applied) = (Fixed { text: None, applied: 0, remaining }, 0);
    for _ in 0..MAX_PASSES {
        let Some((text, count)) = next.take() else { break };
        let Ok(parsed) = Parsed::new(&text) else { break };
        let (following, remaining) = pass(&parsed);
        (next, applied) = (following, applied + count);
        // Syntax repairs count only once there are enough of them for the file to parse.
        if parsed.tree.is_ok() {
            best = Fixed { text: Some(text), applied, remaining };
        }
    }
    // A safe fix that is left may be waiting for an unsafe one. With those allowed too, it failed verification.
    let is_blocked = best.text.is_none() && original.tree.is_err() && applied > 0 && allowed == Safety::Safe;
    for finding in &mut best.remaining {
        finding.fix.iter_mut().filter(|_| is_blocked).for_each(|fix| fix.safety = Safety::Unsafe);
        finding.fix.take_if(|fix| fix.safety <= allowed);
    }
    best
}

/// The text after as many of the fixes as go together and pass verification, and their number.
pub fn apply(parsed: &Parsed, fixes: &[&Fix]) -> Option<(String, usize)> {
    let repair_text = || largest_verified(&text_fixes(fixes), |fixes| splice(parsed, fixes));
    let repair_data = || {
        let tree = parsed.tree.as_ref().ok()?;
        largest_verified(&data_fixes(tree, fixes), |fixes| operate(tree, fixes))
    };
    repair_text().or_else(repair_data).filter(|(text, _)| text != parsed.source)
}

/// Tries all fixes, then halves of them, so that one that fails does not hold up the others.
fn largest_verified(fixes: &[&Fix], attempt: impl Fn(&[&Fix]) -> Option<String>) -> Option<(String, usize)> {
    let mut batches = std::collections::VecDeque::from([fixes]);
    for _ in 0..MAX_RETRIES {
        let batch = batches.pop_front().filter(|batch| !batch.is_empty())?;
        if let Some(text) = attempt(batch) {
            return Some((text, batch.len()));
        }
        if batch.len() > 1 {
            batches.extend(<[_; 2]>::from(batch.split_at(batch.len() / 2)));
        }
    }
    None
}

fn splices(fix: &Fix) -> &[Splice] {
    if let Repair::Text(splices) = &fix.repair { splices } else { &[] }
}

fn operations(fix: &Fix) -> &[Operation] {
    if let Repair::Data(operations) = &fix.repair { operations } else { &[] }
}

fn text_fixes<'f>(fixes: &[&'f Fix]) -> Vec<&'f Fix> {
    let mut claimed = Claims::default();
    let ranges = |fix| splices(fix).iter().map(|splice| (splice.span.start, splice.span.end + 1));
    let mut admit = |fix: &&'f Fix| {
        let free = !splices(fix).is_empty() && !ranges(fix).any(|(start, end)| claimed.overlaps(start, end));
        claimed.0.extend(ranges(fix).filter(|_| free));
        free
    };
    fixes.iter().copied().filter(&mut admit).collect()
}

fn splice(parsed: &Parsed, fixes: &[&Fix]) -> Option<String> {
    let text = apply_splices(parsed.source, fixes.iter().flat_map(|fix| splices(fix)).cloned().collect());
    match (&parsed.tree, Parsed::new(&text).ok()?.tree) {
        (old, Ok(_)) => {
            let new = edit::load_documents(&text)?;
            // Documents that hold nothing may go.
            let keeps_data = || {
                let is_data = |value: &Value| *value != Value::Null;
                let old = old
                    .iter()
                    .flat_map(|tree| tree.documents().iter().map(|document| tree.node(document.root).value()));
                old.filter(is_data).eq(new.into_iter().filter(is_data))
            };
            let is_honest =
                |fix: &&Fix| fix.safety == Safety::Unsafe || changes_only_white_space(parsed.source, splices(fix));
            (fixes.iter().all(is_honest) || fixes.iter().any(|fix| fix.safety == Safety::Unsafe) || keeps_data())
                .then_some(())
        }
        // Progress is an error further down, counted from the end since the repair moved what follows it.
        (Err(old), Err(new)) => (text.len() - new.offset < parsed.source.len() - old.offset).then_some(()),
        (Ok(_), Err(_)) => None,
    }?;
    Some(text)
}

fn changes_only_white_space(source: &str, splices: &[Splice]) -> bool {
    splices.iter().all(|splice| splice.text.trim().is_empty() && splice.span.slice(source).trim().is_empty())
}

/// Ranges that do not overlap, by their start.
struct Claims<T>(BTreeMap<T, T>);

impl<T> Default for Claims<T> {
    fn default() -> Self {
        Claims(BTreeMap::new())
    }
}

impl<T: Ord + Copy> Claims<T> {
    fn overlaps(&self, start: T, end: T) -> bool {
        self.0.range(..end).next_back().is_some_and(|(_, &claimed_end)| claimed_end > start)
    }

    fn holds(&self, point: T) -> bool {
        self.0.range(..=point).next_back().is_some_and(|(_, &claimed_end)| claimed_end > point)
    }
}

/// The fixes that leave each other's nodes alone. The others wait for the next pass.
fn data_fixes<'f>(tree: &Tree, fixes: &[&'f Fix]) -> Vec<&'f Fix> {
    let mut taken = Claims::<NodeId>::default();
    let mut extended = std::collections::BTreeSet::<NodeId>::new();
    let mut new_keys = NewKeys::default();
    let mut admitted = Vec::new();
    for &fix in fixes.iter().filter(|fix| !operations(fix).is_empty()) {
        let (mut takes, mut extends, mut names) = (Vec::new(), Vec::new(), Vec::new());
        for operation in operations(fix) {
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
        let clashes =
            takes.iter().any(|&(start, end)| taken.overlaps(start, end) || extended.range(start..end).next().is_some())
                || extends.iter().any(|&id| taken.holds(id))
                || names.iter().any(|&(map, path)| new_keys.clashes(map, path));
        if !clashes {
            taken.0.extend(takes);
            extended.extend(extends);
            names.into_iter().for_each(|(map, path)| new_keys.add(map, path));
            admitted.push(fix);
        }
    }
    admitted
}

/// The keys that a pass creates. Two fixes may share a new parent, but not write the same key.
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

fn operate(tree: &Tree, fixes: &[&Fix]) -> Option<String> {
    let text = edit::apply(tree, fixes.iter().flat_map(|fix| operations(fix))).ok()?;
    let comments = |tree: &Tree| tree.comments(Span::new(0, tree.source().len())).count();
    let old_comments = if fixes.iter().any(|fix| fix.safety == Safety::Safe) { comments(tree) } else { 0 };
    let keeps_comments = old_comments == 0 || crate::yaml::parse(&text).is_ok_and(|new| comments(&new) >= old_comments);
    keeps_comments.then_some(text)
}
