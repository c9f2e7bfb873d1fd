//! The repairs of `wrong-type` for a list or a mapping in place of something else.

use indexmap::IndexMap;

use crate::catalog::{Format, Shapes, Traits};
use crate::edit::{Draft, Operation};
use crate::lint::Fix;
use crate::lint::context::{Context, Field};
use crate::lint::hermes_keys::HermesKeys;
use crate::lint::judge::Reader;
use crate::yaml::{Entry, Kind, MapKey, Node, Value};

/// A fix that flattens an item writes the whole list, so longer ones get none.
const LONGEST_FLATTENED: usize = 32;

pub fn fix(cx: &Context, field: &Field) -> Option<Fix> {
    match field.node.kind() {
        Kind::Map => of_mapping(cx, field),
        Kind::List => of_list(field),
        _ => None,
    }
}

fn replacing(field: &Field, title: &str, with: impl Into<Draft>) -> Fix {
    Fix::new(title, vec![Operation::Replace { node: field.written.id(), with: with.into() }])
}

fn of_mapping(cx: &Context, field: &Field) -> Option<Fix> {
    if field.spec.item.is_some_and(|item| item.format == Some(Format::Toolset)) {
        return list_of_true_names(field);
    }
    if let Some(fix) = HermesKeys::of(cx).and_then(|hermes| hermes.unnest_model(field)) {
        return Some(fix);
    }
    if field.spec.shapes.contains(Shapes::LIST) {
        return list_of_mappings(field);
    }
    one_string(cx, field)
}

fn of_list(field: &Field) -> Option<Fix> {
    if field.spec.shapes.contains(Shapes::MAP) {
        return Some(replacing(field, "Write a mapping", mapping_of_items(field)?));
    }
    let first = field.node.items().next()?;
    if field.node.member_count() == 1 {
        let fits = first.is_scalar() && Reader::new(field.spec.key).could_take(first);
        return fits.then(|| replacing(field, "Write its one item", first.value()).certain());
    }
    if field.key.is_some() {
        return split_command(field);
    }
    if field.parent?.node.member_count() > LONGEST_FLATTENED {
        return None;
    }
    flatten(field)
}

/// `{web: true, tts: false}` as `[web]`.
fn list_of_true_names(field: &Field) -> Option<Fix> {
    let mut names = Vec::new();
    for entry in field.node.entries() {
        if entry.value.as_bool()? {
            names.push(Value::from(entry.name()));
        }
    }
    Some(replacing(field, "List those that are true", Value::List(names)))
}

/// One item that lost its dash, or items written under their names.
fn list_of_mappings(field: &Field) -> Option<Fix> {
    let item = field.spec.item.filter(|item| item.shapes.contains(Shapes::MAP))?;
    if field.node.entries().any(|entry| item.named(entry.name()).is_some()) {
        let list = Draft::List(vec![Draft::Existing(field.node.id())]);
        return Some(replacing(field, "Make it the one item of a list", list).certain());
    }
    item.named("name")?;
    let mut items = Vec::new();
    for entry in field.node.entries() {
        if entry.value.kind() != Kind::Map {
            return None;
        }
        let name = (MapKey::from("name"), Draft::Scalar(entry.name().into()));
        items.push(Draft::Map([name].into_iter().chain(entry.value.written_entries().map(kept)).collect()));
    }
    Some(replacing(field, "Write a list of named items", Draft::List(items)))
}

/// A colon and a space in the text of an item make a mapping of it.
fn one_string(cx: &Context, item: &Field) -> Option<Fix> {
    if item.key.is_some() || !item.spec.shapes.intersects(Shapes::TEXT) || item.node.member_count() != 1 {
        return None;
    }
    let entry = item.node.entries().next().filter(|entry| entry.value.is_scalar() && !entry.value.is_null())?;
    let list = item.parent?;
    let colon = if HermesKeys::of(cx).is_some_and(|hermes| hermes.joins_without_space(list)) { ":" } else { ": " };
    Some(replacing(item, "Write one string", Value::String([entry.name(), entry.value.text()].join(colon))))
}

/// An entry of a new mapping, with the value as it is written.
fn kept(entry: Entry) -> (MapKey, Draft) {
    (MapKey(entry.key.value()), Draft::Existing(entry.value.id()))
}

fn mapping_of_items(field: &Field) -> Option<Draft> {
    if let Some(name) = field.spec.shorthand
        && field.spec.named(name).is_some_and(|key| key.shapes.contains(Shapes::LIST))
    {
        return Some(Draft::Map([(MapKey::from(name), Draft::Existing(field.node.id()))].into()));
    }
    let mut entries = IndexMap::new();
    for item in field.node.items() {
        for (key, value) in entries_of_item(field, item)? {
            if entries.insert(key, value).is_some() {
                return None;
            }
        }
    }
    Some(Draft::Map(entries))
}

/// An item is a named entry, some of the mapping's own entries, a part to enable, or a `NAME=value` text.
fn entries_of_item(field: &Field, item: Node) -> Option<Vec<(MapKey, Draft)>> {
    if item.kind() == Kind::Map {
        let holds_entries = field.spec.any_child.is_some_and(|any| any.shapes == Shapes::MAP);
        if holds_entries && let Some(name) = item.get("name").and_then(Node::as_str) {
            let rest = item.written_entries().filter(|entry| entry.name() != "name").map(kept);
            return Some(vec![(MapKey::from(name), Draft::Map(rest.collect()))]);
        }
        return Some(item.written_entries().map(kept).collect());
    }
    if field.spec.named(item.text()).is_some_and(|key| key.named("enabled").is_some()) {
        return Some(vec![(MapKey::from(item.text()), Value::map([("enabled", Value::Bool(true))]).into())]);
    }
    let (name, value) = item.as_str()?.split_once('=')?;
    Some(vec![(MapKey::from(name), Draft::Scalar(value.into()))])
}

/// `command: [npx, server]` in an entry that is short for its program, and has a key for the arguments.
fn split_command(field: &Field) -> Option<Fix> {
    let entry = field.parent.filter(|entry| entry.spec.shorthand == Some(field.name()))?;
    let (name, _) = entry.spec.current_children().find(|(_, key)| key.traits.contains(Traits::ARGUMENTS))?;
    let mut words = field.node.items().map(|word| word.value());
    let program = Operation::Replace { node: field.written.id(), with: words.next()?.into() };
    let arguments = entry.insertion(name, Value::List(words.collect()).into())?;
    Some(Fix::new(format!("Move the arguments to `{name}`"), vec![program, arguments]))
}

/// `- [a, b]` in place of the two items.
fn flatten(field: &Field) -> Option<Fix> {
    let list = field.parent?.node;
    let mut items = Vec::new();
    for item in list.items() {
        if item.id() == field.written.id() {
            items.extend(field.node.items().map(|inner| Draft::Existing(inner.id())));
        } else {
            items.push(Draft::Existing(item.id()));
        }
    }
    Some(Fix::new("Write each as an item", vec![Operation::Replace { node: list.id(), with: Draft::List(items) }]))
}
