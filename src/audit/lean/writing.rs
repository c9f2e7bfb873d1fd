//! Making changes to the text of a file, so that all else stays as it is written.

use rustc_hash::FxHashMap;

use super::Change;
use crate::audit::data::{Data, File, Member};
use crate::edit::{self, EditError, Operation};
use crate::text::{Span, Splice, apply_splices};
use crate::yaml::{Kind, MapKey, Node, Tree, Value};

pub struct Writer<'f> {
    source: &'f str,
    /// Unless the file is JSON.
    tree: Option<&'f Tree<'f>>,
    maps: FxHashMap<Span, Node<'f>>,
}

impl<'f> Writer<'f> {
    pub fn new(source: &'f str, file: &'f File<'f>) -> Self {
        let tree = file.yaml.as_ref().and_then(|parsed| parsed.tree.as_ref().ok());
        let maps = tree.iter().flat_map(|tree| tree.nodes()).filter(|node| node.kind() == Kind::Map);
        Writer { source, tree, maps: maps.map(|map| (map.content_span(), map)).collect() }
    }

    /// Not where a key is written twice, or where an anchor would carry the change to another tool.
    pub fn can_change(&self, change: &Change) -> bool {
        let is_shared = |map: &Node| {
            let value = map.entry(change.key).map(|entry| entry.value);
            map.has_merge() || map.ancestry().chain(value).any(|node| node.is_aliased() || node.kind() == Kind::Alias)
        };
        change.map.members().all(|(_, member)| member.overrides.is_none())
            && !self.maps.get(&change.map.span).is_some_and(is_shared)
    }

    pub fn write<'c>(&self, changes: impl Iterator<Item = &'c Change<'c>>) -> Result<String, EditError> {
        match self.tree {
            Some(tree) => edit::apply(tree, &Vec::from_iter(changes.filter_map(|change| self.operation(change)))),
            None => Ok(apply_splices(self.source, changes.filter_map(|change| self.splice(change)).collect())),
        }
    }

    fn operation(&self, change: &Change) -> Option<Operation> {
        let map = self.maps.get(&change.map.span)?;
        let old = map.entry(change.key).map(|entry| entry.value.id());
        Some(match (old, change.value.clone().map(|value| Value::from(value).into())) {
            (Some(node), Some(with)) => Operation::Replace { node, with },
            (Some(node), None) => Operation::Remove(node),
            (None, value) => Operation::Insert { map: map.id(), path: vec![MapKey::from(change.key)], value: value? },
        })
    }

    fn splice(&self, Change { map, key, value }: &Change) -> Option<Splice> {
        let members = Vec::from_iter(map.members());
        let index = members.iter().position(|(name, _)| name == key);
        let member = |index: usize| members.get(index).map(|&(_, member)| member);
        Some(match (index, value) {
            (Some(index), Some(value)) => Splice::replace(member(index)?.value.span, value.to_string()),
            (Some(0), None) => Splice::delete(Span::new(member(0)?.key.start, member(1)?.key.start)),
            (Some(index), None) => {
                Splice::delete(Span::new(member(index - 1)?.value.span.end, member(index)?.value.span.end))
            }
            (None, Some(value)) => match members.last() {
                Some((_, last)) => self.after(last, key, value),
                None => Splice::replace(map.span, serde_json::json!({*key: value}).to_string()),
            },
            (None, None) => return None,
        })
    }

    /// A new member, laid out as the last one is.
    fn after(
        &self,
        Member { key: last, value: Data { span, .. }, .. }: &Member,
        key: &str,
        value: &serde_json::Value,
    ) -> Splice {
        let before = &self.source[..last.start];
        let (lead, colon) = (&before[before.trim_end().len()..], &self.source[last.end..span.start]);
        Splice::insert(span.end, format!(",{lead}\"{key}\"{colon}{value}"))
    }
}
