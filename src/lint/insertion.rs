//! Adding a key to a mapping, as part of a fix.

use super::context::Field;
use crate::edit::{Draft, Operation};

impl Field<'_, '_> {
    /// The operation that adds an entry, if the catalogue knows it and this mapping lacks it.
    pub fn insertion(&self, name: &str, value: Draft) -> Option<Operation> {
        if self.spec.named(name).is_none() || self.node.entry(name).is_some() {
            return None;
        }
        Some(Operation::Insert { map: self.node.id(), path: vec![name.into()], value })
    }
}
