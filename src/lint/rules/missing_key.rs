use super::shifted_key::following;
use crate::catalog::{Key, Status, Traits};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::File;
use crate::text::enumerate;
use crate::yaml::{Kind, MapKey, Node, Value};

pub static RULE: Rule = Rule {
    name: "missing-key",
    summary: "An entry lacks a key that it cannot work without.",
    explanation: "A custom provider without a URL, a fallback without a model or an MCP server with neither a command nor \
a URL is dropped, mostly without a word. An entry with nothing set at all counts as unused, and is not reported. \
Nor is a key that the managed overlay supplies.",
    bad: "fallback_providers:\n  - provider: openrouter\n",
    good: "fallback_providers:\n  - provider: openrouter\n    model: vendor/small\n",
};

pub fn check(cx: &mut Context, field: &Field) {
    let mut missing = Vec::new();
    for &(name, key) in field.spec.children {
        let is_there = key.traits.contains(Traits::MAY_BE_EMPTY) && field.node.entry(name).is_some();
        if key.traits.contains(Traits::REQUIRED) && !is_there && !is_set(&field.spec, field.node, name) {
            missing.push((name, key));
        }
    }
    if missing.is_empty() {
        return;
    }
    // A reader that looks a key up without a default fails on an unused entry too.
    let is_strict = field.spec.children.iter().any(|(_, key)| key.traits.contains(Traits::MAY_BE_EMPTY));
    let is_unused = field.node.entries().all(|entry| entry.value.is_empty());
    let lacks_a_line = missing.iter().any(|(name, _)| field.node.entry(name).is_none());
    if is_unused && !(is_strict && lacks_a_line) {
        return;
    }
    match overlay_of(cx, field) {
        Overlay::Absent => {}
        Overlay::Adds(part) => missing.retain(|(name, _)| !is_set(&field.spec, part, name)),
        Overlay::Replaces => return,
    }
    let Some(&(first_name, first)) = missing.first() else { return };
    let names: Vec<String> = missing.iter().map(|(name, _)| format!("`{name}`")).collect();
    let effect = first.effect.or(field.spec.effect).unwrap_or("it cannot be used");
    let fix = if missing.len() == 1 && first.traits.contains(Traits::REPEATS_SECTION) {
        section_name(field, first_name)
    } else {
        extra_dash(field, first_name)
    };
    cx.report(report(field, &enumerate(&names, "and"), effect).fix(fix));
}

/// Whether the mapping has a value under this name or one of its aliases.
fn is_set(spec: &Key, map: Node, name: &str) -> bool {
    let has_value = |name: &str| map.get(name).is_some_and(|value| !value.is_empty());
    let is_alias = |key: &Key| matches!(key.status, Status::AliasOf(path) if path.rsplit('.').next() == Some(name));
    has_value(name) || spec.children.iter().any(|(alias, key)| is_alias(key) && has_value(alias))
}

/// What the managed overlay does to an entry.
enum Overlay<'t> {
    Absent,
    Adds(Node<'t>),
    /// The entry is not read at all, which `overridden-setting` reports.
    Replaces,
}

fn overlay_of<'t>(cx: &Context<'t>, field: &Field) -> Overlay<'t> {
    if !cx.options.dialect.is_hermes_config() || cx.effective.home.overlay().is_none() {
        return Overlay::Absent;
    }
    // Lists are never merged, so inside one it only matters whose list it is.
    let path = field.path();
    let depth = path.iter().take_while(|step| step.name().is_some()).count();
    let setting = cx.effective.find(&path[..depth]);
    match setting.origin() {
        Some(origin) if origin.file == File::Overlay && setting.is_map() && depth == path.len() => {
            Overlay::Adds(origin.value())
        }
        Some(origin) if origin.file == File::Overlay => Overlay::Replaces,
        _ => Overlay::Absent,
    }
}

/// A dash before each key makes several items of one.
fn extra_dash(item: &Field, missing: &str) -> Option<Fix> {
    let next = following(item.written)?;
    if item.key.is_some() || next.kind() != Kind::Map || next.entry(missing).is_none() {
        return None;
    }
    let mut operations = Vec::new();
    for entry in next.entries() {
        if item.node.entry(entry.name()).is_some() {
            return None;
        }
        let path = vec![MapKey::from(entry.name())];
        operations.push(Operation::Insert { map: item.node.id(), path, value: Draft::Existing(entry.value.id()) });
    }
    operations.push(Operation::Retract(next.id()));
    Some(Fix::new("Join the two items", operations))
}

/// For a key that has to repeat the name of the section which holds its entry.
fn section_name(entry: &Field, name: &str) -> Option<Fix> {
    if entry.node.entry(name).is_some() {
        return None;
    }
    let section = entry.parent?.key?.resolved().text();
    let value = Value::from(section).into();
    let insert = Operation::Insert { map: entry.node.id(), path: vec![MapKey::from(name)], value };
    Some(Fix::new(format!("Write `{name}: {section}`"), vec![insert]))
}

pub fn report(field: &Field, names: &str, effect: &str) -> Diagnostic {
    let mut finding = field.finding_at_key(&RULE, Severity::Error, format!("lacks {names}, so {effect}"));
    if field.key.is_none() {
        finding.span = field.node.children().next().map_or(finding.span, |first| first.span());
    }
    if field.written.parent().is_none() {
        (finding.message, finding.key) = (format!("the file lacks {names}, so {effect}"), None);
    }
    finding.help(format!("add {names}"))
}
