//! From "this key gets this value" to the fewest operations, so that whatever stays the same keeps its text.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Draft, Operation};
use crate::yaml::{KeyPath, Kind, MapKey, Node, Step, Style, Tree, Value};

#[derive(Debug, thiserror::Error)]
pub enum PlanError {
    #[error("`{0}` holds a value that is not a mapping, and it would be lost; unset it first")]
    NotAMapping(KeyPath),
    #[error("`{path}` has {}, so there is no item {index}; items count from 0", crate::text::counted(*length, "item"))]
    NoSuchItem { path: KeyPath, index: usize, length: usize },
    #[error("`{0}` comes from an anchor through `<<`; unset it there, or set another value here")]
    Merged(KeyPath),
}

/// The operations that give `path` a value, or with `None` remove it. Of duplicates of that key, at most one is left.
pub fn assign(tree: &Tree, path: &[Step], value: Option<Value>) -> Result<Vec<Operation>, PlanError> {
    let mut node = tree.root();
    for (depth, step) in path.iter().enumerate() {
        let with_change = |old: Value, from: usize| put(old, path, from, value.clone()).map(Draft::from);
        let child = node.child(step);
        let is_own = child.and_then(Node::parent).is_some_and(|parent| parent.id() == node.id());
        let operation = match (child, step) {
            (Some(child), _) if is_own => {
                node = child;
                continue;
            }
            (None, _) if value.is_none() => return Ok(Vec::new()),
            // What an alias or a merge brings in is copied and then changed, so that the anchor stays as it is.
            _ if node.kind() == Kind::Alias => {
                let new = with_change(node.value(), depth)?;
                if new.value(tree) == node.value() {
                    return Ok(Vec::new());
                }
                Operation::Replace { node: node.id(), with: new }
            }
            (Some(_), _) if value.is_none() && depth + 1 == path.len() => return Err(PlanError::Merged(path.into())),
            (_, Step::Name(name)) if node.kind() == Kind::Map => {
                let old = child.map(Node::value);
                let new = with_change(old.clone().unwrap_or(Value::Null), depth + 1)?;
                if old == Some(new.value(tree)) {
                    return Ok(Vec::new());
                }
                Operation::Insert {
                    map: node.id(),
                    path: vec![child.and_then(Node::key).map_or(name.as_str().into(), |key| MapKey(key.value()))],
                    value: new,
                }
            }
            (_, Step::Index(index)) if node.kind() == Kind::List && *index == node.member_count() => {
                Operation::Append { list: node.id(), item: with_change(Value::Null, depth + 1)? }
            }
            _ => Operation::Replace { node: node.id(), with: with_change(node.value(), depth)? },
        };
        return Ok(vec![operation]);
    }
    let mut holders = duplicates_of(node);
    let mut operations = Vec::new();
    if let Some(value) = value {
        // The holder that is already right, or else the one with something in it, is the one that the user looks at.
        let rank = |&index: &usize| (holders[index].value() == value, !holders[index].is_empty());
        let kept = holders.remove((0..holders.len()).max_by_key(rank).unwrap_or_default());
        reconcile(kept, value, &mut operations);
        operations.extend(holders.into_iter().map(|holder| Operation::Retract(holder.id())));
    } else {
        operations.extend(holders.into_iter().map(|holder| Operation::Remove(holder.id())));
    }
    Ok(operations)
}

/// The values of every key equal to this value's, itself included.
fn duplicates_of(node: Node<'_>) -> Vec<Node<'_>> {
    let group = node.tree().duplicates().find(|group| group.iter().any(|entry| entry.value.id() == node.id()));
    group.map_or_else(|| vec![node], |group| group.into_iter().map(|entry| entry.value).collect())
}

/// `data`, which stands at `path[..depth]`, with the rest of the path set or removed.
fn put(data: Value, path: &[Step], depth: usize, value: Option<Value>) -> Result<Value, PlanError> {
    let Some(step) = path.get(depth) else { return Ok(value.unwrap_or(Value::Null)) };
    let removes = value.is_none() && depth + 1 == path.len();
    match (data, step) {
        (Value::Map(mut entries), Step::Name(name)) => {
            let key = MapKey::named(name, &entries);
            if removes {
                entries.shift_remove(&key);
            } else {
                let slot = entries.entry(key).or_insert(Value::Null);
                *slot = put(std::mem::replace(slot, Value::Null), path, depth + 1, value)?;
            }
            Ok(Value::Map(entries))
        }
        (Value::List(mut items), &Step::Index(index)) if index <= items.len() => {
            let old = if index < items.len() { items.remove(index) } else { Value::Null };
            if !removes {
                items.insert(index, put(old, path, depth + 1, value)?);
            }
            Ok(Value::List(items))
        }
        (Value::List(items), &Step::Index(index)) => {
            Err(PlanError::NoSuchItem { path: path[..depth].into(), index, length: items.len() })
        }
        (data, Step::Name(_)) if data.is_empty() => put(Value::map([]), path, depth, value),
        (data, Step::Index(_)) if data.is_empty() => put(Value::List(Vec::new()), path, depth, value),
        _ => Err(PlanError::NotAMapping(path[..depth].into())),
    }
}

fn reconcile(node: Node, value: Value, operations: &mut Vec<Operation>) {
    match (node.kind(), value) {
        (_, value) if node.value() == value => {}
        (Kind::List, Value::List(items)) => reconcile_list(node, items, operations),
        (Kind::Map, Value::Map(entries)) if !node.has_merge() => {
            for entry in node.written_entries() {
                match entries.get(&MapKey(entry.key.value())) {
                    Some(new) => reconcile(entry.value, new.clone(), operations),
                    None => operations.push(Operation::Remove(entry.value.id())),
                }
            }
            let written: HashSet<_> = node.written_entries().map(|entry| MapKey(entry.key.value())).collect();
            let new = entries.into_iter().filter(|(key, _)| !written.contains(key));
            operations.extend(new.map(|(key, value)| Operation::Insert {
                map: node.id(),
                path: vec![key],
                value: value.into(),
            }));
        }
        (_, value) => operations.push(Operation::Replace { node: node.id(), with: value.into() }),
    }
}

/// Removes and appends where that is enough. A list in a new order is rewritten, each old item with its comments.
fn reconcile_list(list: Node, wanted: Vec<Value>, operations: &mut Vec<Operation>) {
    let mut wanted = VecDeque::from(wanted);
    let (mut kept, mut dropped) = (Vec::new(), HashMap::<_, VecDeque<Node>>::new());
    for item in list.items() {
        let value = item.value();
        if wanted.pop_front_if(|next| *next == value).is_some() {
            kept.push(Draft::Existing(item.id()));
        } else {
            dropped.entry(MapKey(value)).or_default().push_back(item);
        }
    }
    // Moved text could part an alias from its anchor, or change what a block scalar ends with.
    let movable = list.style() == Style::Block
        && list.subtree().all(|node| node.style() != Style::BlockScalar && !node.is_aliased())
        && list.parent().is_some();
    let rest: Vec<Draft> = (wanted.into_iter())
        .map(|value| {
            let alike = dropped.get_mut(&MapKey(value.clone())).filter(|_| movable);
            let old = alike.and_then(|alike| alike.pop_front_if(|old| old.value() == value));
            old.map_or_else(|| value.into(), |old| Draft::Existing(old.id()))
        })
        .collect();
    if rest.iter().any(|draft| matches!(draft, Draft::Existing(_))) {
        kept.extend(rest);
        return operations.push(Operation::Replace { node: list.id(), with: Draft::List(kept) });
    }
    // An item that cannot be moved is written anew, and its comments stay where they are.
    let returning: HashSet<_> = rest.iter().map(|draft| MapKey(draft.value(list.tree()))).collect();
    for (value, items) in dropped {
        let removal = if returning.contains(&value) { Operation::Retract } else { Operation::Remove };
        operations.extend(items.into_iter().map(|item| removal(item.id())));
    }
    operations.extend(rest.into_iter().map(|item| Operation::Append { list: list.id(), item }));
}
