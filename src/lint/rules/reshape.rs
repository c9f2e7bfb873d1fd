//! The repairs of `wrong-type` for a list or a mapping in place of something else.

use crate::catalog::{Format, Shapes};
use crate::edit::{Draft, Operation};
use crate::lint::Fix;
use crate::lint::context::Field;
use crate::lint::judge::Reader;
use crate::yaml::{Entry, Kind, MapKey, Node, Value};

pub fn fix(field: &Field) -> Option<Fix> {
    let (node, shapes) = (field.node, field.spec.shapes);
    let replace =
        |title: &str, with: Draft| Fix::new(title, vec![Operation::Replace { node: field.written.id(), with }]);
    match node.kind() {
        Kind::Map if field.spec.item.is_some_and(|item| item.format == Some(Format::Toolset)) => {
            let flags = node.entries().map(|entry| Some((entry.name(), entry.value.as_bool()?)));
            let flags: Vec<_> = flags.collect::<Option<_>>()?;
            let names = flags.into_iter().filter(|&(_, is_on)| is_on).map(|(name, _)| Value::from(name));
            Some(replace("List those that are true", Value::List(names.collect()).into()))
        }
        Kind::Map if matches!(field.name(), "model" | "default") => unnest_model(field),
        Kind::Map if shapes.contains(Shapes::LIST) => {
            let item = field.spec.item.filter(|item| item.shapes.contains(Shapes::MAP))?;
            if node.entries().any(|entry| item.named(entry.name()).is_some()) {
                return Some(
                    replace("Make it the one item of a list", Draft::List(vec![Draft::Existing(node.id())])).certain(),
                );
            }
            let named = |entry: Entry| {
                let inner = entry
                    .value
                    .resolved()
                    .written_entries()
                    .map(|inner| (MapKey(inner.key.value()), Draft::Existing(inner.value.id())));
                let name = (MapKey::from("name"), Draft::Scalar(entry.name().into()));
                (entry.value.kind() == Kind::Map && item.named("name").is_some())
                    .then(|| Draft::Map([name].into_iter().chain(inner).collect()))
            };
            Some(replace("Write a list of named items", Draft::List(node.entries().map(named).collect::<Option<_>>()?)))
        }
        // A colon and a space in the text of an item make a mapping of it.
        Kind::Map if field.key.is_none() && shapes.intersects(Shapes::TEXT) && node.member_count() == 1 => {
            let entry = node.entries().next().filter(|entry| entry.value.is_scalar() && !entry.value.is_null())?;
            let colon = if field.parent?.name() == "docker_volumes" { ":" } else { ": " };
            let text = [entry.name(), entry.value.text()].join(colon);
            Some(replace("Write one string", Value::String(text).into()))
        }
        Kind::List if shapes.contains(Shapes::MAP) => Some(replace("Write a mapping", mapping_of_items(field)?)),
        Kind::List if field.name() == "command" && node.member_count() > 1 => split_command(field),
        // Each such fix writes the whole list, so long ones get none.
        Kind::List if field.key.is_none() && node.member_count() > 1 && field.parent?.node.member_count() <= 32 => {
            flatten(field)
        }
        Kind::List if node.member_count() == 1 => {
            let only =
                node.items().next().filter(|&item| item.is_scalar() && Reader::new(field.spec.key).could_take(item))?;
            Some(replace("Write its one item", only.value().into()).certain())
        }
        _ => None,
    }
}

/// A list in place of a mapping: of `NAME=value` texts, of named entries, of parts to enable, or of the mapping's own entries.
fn mapping_of_items(field: &Field) -> Option<Draft> {
    if let Some(name) =
        field.spec.shorthand.filter(|&name| field.spec.named(name).is_some_and(|key| key.shapes.contains(Shapes::LIST)))
    {
        return Some(Draft::Map([(MapKey::from(name), Draft::Existing(field.node.id()))].into()));
    }
    let own = |entry: Entry| (MapKey(entry.key.value()), Draft::Existing(entry.value.id()));
    let holds_entries = field.spec.any_child.is_some_and(|any| any.shapes == Shapes::MAP);
    let entries_of = |item: Node| match (item.kind(), item.get("name").and_then(Node::as_str)) {
        (Kind::Map, Some(name)) if holds_entries => {
            let rest = item.written_entries().filter(|entry| entry.name() != "name").map(own);
            Some(vec![(MapKey::from(name), Draft::Map(rest.collect()))])
        }
        (Kind::Map, _) => Some(item.written_entries().map(own).collect()),
        _ if field.spec.named(item.text()).is_some_and(|key| key.named("enabled").is_some()) => {
            Some(vec![(MapKey::from(item.text()), Value::map([("enabled", Value::Bool(true))]).into())])
        }
        _ => {
            item.as_str()?.split_once('=').map(|(name, value)| vec![(MapKey::from(name), Draft::Scalar(value.into()))])
        }
    };
    let entries = field.node.items().map(entries_of).collect::<Option<Vec<_>>>()?.concat();
    let count = entries.len();
    Some(entries.into_iter().collect::<indexmap::IndexMap<_, _>>())
        .filter(|unique| unique.len() == count)
        .map(Draft::Map)
}

fn insertion(map: &Field, name: &str, value: Draft) -> Option<Operation> {
    let insert = Operation::Insert { map: map.node.id(), path: vec![MapKey::from(name)], value };
    (map.spec.named(name).is_some() && map.node.entry(name).is_none()).then_some(insert)
}

/// `model: {provider: a, model: b}` in a section whose `model` is the name alone, with `provider` beside it.
fn unnest_model(field: &Field) -> Option<Fix> {
    let is_name = |entry: &Entry| matches!(entry.name(), "model" | "default" | "name");
    let (names, others): (Vec<_>, Vec<_>) = field.node.entries().partition(is_name);
    let ([name], parent) = (names.as_slice(), field.parent?) else { return None };
    let replace = Operation::Replace { node: field.written.id(), with: name.value.value().into() };
    let others = others.iter().map(|entry| insertion(parent, entry.name(), Draft::Existing(entry.value.id())));
    Some(Fix::new("Move its keys up one level", others.chain([Some(replace)]).collect::<Option<Vec<_>>>()?))
}

/// `command: [npx, server]`, as other MCP clients take it.
fn split_command(field: &Field) -> Option<Fix> {
    let mut words = field.node.items().map(|word| word.value());
    let program = Operation::Replace { node: field.written.id(), with: words.next()?.into() };
    let args = insertion(field.parent?, "args", Value::List(words.collect()).into())?;
    Some(Fix::new("Move the arguments to `args`", vec![program, args]))
}

/// `- [a, b]` in place of the two items.
fn flatten(field: &Field) -> Option<Fix> {
    let list = field.parent?.node;
    let items = list.items().flat_map(|item| match item.id() == field.written.id() {
        true => field.node.items().collect(),
        false => vec![item],
    });
    let with = Draft::List(items.map(|item| Draft::Existing(item.id())).collect());
    Some(Fix::new("Write each as an item", vec![Operation::Replace { node: list.id(), with }]))
}
