//! Which fixes of a batch the gate objects to, so that the others can be tried again together.

use rustc_hash::FxHashSet;

use super::batch::Batch;
use super::gate::{Objection, inserted_key, key_of};
use crate::edit::Operation;
use crate::lint::{Diagnostic, Fix, Risk};
use crate::yaml::{KeyPath, Parsed, Step, Tree};

/// The parts of a batch that are worth another attempt.
pub fn what_may_pass<'f>(parsed: &Parsed, batch: Batch<'f>, objection: &Objection) -> Vec<Batch<'f>> {
    if parsed.is_not_yaml() {
        return batch.halves();
    }
    let Ok(tree) = &parsed.tree else { return Vec::new() };
    // No part of the batch would make the file load either.
    if objection.risk == Risk::StillBroken {
        return Vec::new();
    }
    let harmed: FxHashSet<&[Step]> = objection.keys.iter().map(|key| &key[..]).collect();
    let around_harm: FxHashSet<&[Step]> = objection.keys.iter().flat_map(|key| prefixes(key)).collect();
    let is_involved =
        |key: &KeyPath| around_harm.contains(&key[..]) || prefixes(key).any(|around| harmed.contains(around));
    let mut others = batch.clone();
    others.findings.retain(|finding| !keys_written(tree, finding).iter().any(is_involved));
    match others.findings.len() {
        0 => Vec::new(),
        count if count < batch.findings.len() => vec![others],
        _ => batch.halves(),
    }
}

/// The path and the path of each section around it.
fn prefixes(path: &[Step]) -> impl Iterator<Item = &[Step]> {
    (1..=path.len()).map(|length| &path[..length])
}

/// Where the finding is, and where its fix puts something.
fn keys_written(tree: &Tree, finding: &Diagnostic) -> Vec<KeyPath> {
    let mut keys = vec![key_of(tree, finding)];
    for operation in finding.fix.iter().flat_map(Fix::operations) {
        match operation {
            Operation::Rename { key, to } => {
                keys.extend(tree.node(*key).parent().map(|map| map.path().join(to.name().as_str())));
            }
            Operation::Insert { map, path, .. } => {
                let mut key = inserted_key(tree.node(*map), path);
                // What moves into one section may only make sense together, as a model and its provider do.
                if key.len() > 1 {
                    key.0.pop();
                }
                keys.push(key);
            }
            Operation::Append { list: node, .. } | Operation::Replace { node, .. } => {
                keys.push(tree.node(*node).path())
            }
            Operation::Remove(_) | Operation::Retract(_) => {}
        }
    }
    keys
}
