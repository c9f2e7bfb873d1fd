//! Noticing damage in a backup of format 1, which has no checksum, by what no edit of 0.2.0 could have done.

use std::collections::{HashMap, HashSet};

use crate::yaml::{self, Value};

/// Only UTF-8 was ever edited.
pub fn could_be_a_fix(before: &[u8], after: &[u8]) -> bool {
    std::str::from_utf8(before).is_ok() && std::str::from_utf8(after).is_ok()
}

/// `set` and its kin took a file that parses, and changed what lies under one root key.
pub fn could_be_an_edit_of_one_key(before: &[u8], after: &[u8]) -> bool {
    let (Some(before), Some(after)) = (root_entries(before), root_entries(after)) else { return false };
    let names: HashSet<&String> = before.keys().chain(after.keys()).collect();
    names.into_iter().filter(|&name| before.get(name) != after.get(name)).count() <= 1
}

fn root_entries(bytes: &[u8]) -> Option<HashMap<String, Value>> {
    let tree = yaml::parse(std::str::from_utf8(bytes).ok()?).ok()?;
    Some(tree.root().written_entries().map(|entry| (entry.name().to_owned(), entry.value.value())).collect())
}
