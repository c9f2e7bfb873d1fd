//! What an edit may do. Operations name nodes, not paths, so that one of two duplicates can be told from the other.

use indexmap::IndexMap;

use crate::yaml::{MapKey, NodeId, Tree, Value};

#[derive(Clone, Debug)]
pub enum Operation {
    Replace {
        node: NodeId,
        with: Draft,
    },
    Rename {
        key: NodeId,
        to: MapKey,
    },
    /// Removes an item, or the entry with this value, and the comments on its lines.
    Remove(NodeId),
    /// Removes likewise, but keeps the comments and also removes a parent that is left empty.
    Retract(NodeId),
    /// Adds an entry to a mapping or a null, below new mappings for all names of `path` but the last.
    Insert {
        map: NodeId,
        path: Vec<MapKey>,
        value: Draft,
    },
    Append {
        list: NodeId,
        item: Draft,
    },
}

/// Content to write.
#[derive(Clone, Debug)]
pub enum Draft {
    Scalar(Value),
    /// A node from elsewhere in the file, with its spelling and the comments of its entry.
    Existing(NodeId),
    List(Vec<Draft>),
    Map(IndexMap<MapKey, Draft>),
}

impl Draft {
    /// `value` below a new mapping for each name of `path`.
    pub fn nested(path: &[MapKey], value: Draft) -> Draft {
        path.iter().rfold(value, |inner, name| Draft::Map([(name.clone(), inner)].into()))
    }

    pub fn value(&self, tree: &Tree) -> Value {
        match self {
            Draft::Scalar(value) => value.clone(),
            Draft::Existing(id) => tree.node(*id).value(),
            Draft::List(items) => Value::List(items.iter().map(|item| item.value(tree)).collect()),
            Draft::Map(entries) => {
                Value::Map(entries.iter().map(|(key, draft)| (key.clone(), draft.value(tree))).collect())
            }
        }
    }

    /// Adds the items or entries of `other`; mappings under the same key are joined.
    pub(super) fn absorb(&mut self, other: Draft) {
        match (self, other) {
            (Draft::List(items), Draft::List(more)) => items.extend(more),
            (Draft::Map(entries), Draft::Map(more)) => {
                for (key, draft) in more {
                    entries.entry(key).or_insert(Draft::Scalar(Value::Null)).absorb(draft);
                }
            }
            (this, other) => *this = other,
        }
    }

    pub(super) fn has_existing(&self) -> bool {
        match self {
            Draft::Scalar(_) => false,
            Draft::Existing(_) => true,
            Draft::List(items) => items.iter().any(Draft::has_existing),
            Draft::Map(entries) => entries.values().any(Draft::has_existing),
        }
    }
}

impl From<Value> for Draft {
    fn from(value: Value) -> Draft {
        match value {
            Value::List(items) => Draft::List(items.into_iter().map(Draft::from).collect()),
            Value::Map(entries) => Draft::Map(entries.into_iter().map(|(key, value)| (key, value.into())).collect()),
            scalar => Draft::Scalar(scalar),
        }
    }
}
