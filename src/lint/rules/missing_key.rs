use super::shifted_key::following;
use crate::catalog::{Status, Traits};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::text::enumerate;
use crate::yaml::{Kind, MapKey, Value};

pub static RULE: Rule = Rule {
    name: "missing-key",
    summary: "An entry lacks a key that it cannot work without.",
    explanation: "A custom provider without a URL, a fallback without a model or an MCP server with neither a command nor \
a URL is dropped, mostly without a word. An entry with nothing set at all counts as unused, and is not reported.",
    bad: "fallback_providers:\n  - provider: openrouter\n",
    good: "fallback_providers:\n  - provider: openrouter\n    model: vendor/small\n",
};

pub fn check(cx: &mut Context, field: &Field) {
    let is_set = |name: &str| field.node.get(name).is_some_and(|value| !value.is_empty());
    let has_alias = |name: &str| {
        let is_alias = |status| matches!(status, Status::AliasOf(path) if path.rsplit('.').next() == Some(name));
        field.spec.children.iter().any(|(alias, key)| is_alias(key.status) && is_set(alias))
    };
    let required = field.spec.children.iter().filter(|(_, key)| key.traits.contains(Traits::REQUIRED));
    let missing: Vec<_> = required.filter(|(name, _)| !is_set(name) && !has_alias(name)).collect();
    let Some((_, first)) = missing.first().filter(|_| field.node.entries().any(|entry| !entry.value.is_empty())) else {
        return;
    };
    let names = enumerate(&missing.iter().map(|(name, _)| format!("`{name}`")).collect::<Vec<_>>(), "and");
    let effect = first.effect.or(field.spec.effect).unwrap_or("it cannot be used");
    let fix = own_platform(field).filter(|_| names == "`platform`").or_else(|| extra_dash(field, missing[0].0));
    cx.report(report(field, &names, effect).fix(fix));
}

/// A dash before each key makes several items of one.
fn extra_dash(item: &Field, missing: &str) -> Option<Fix> {
    let next = following(item.written).filter(|next| item.key.is_none() && next.kind() == Kind::Map)?;
    let is_rest = next.entry(missing).is_some() && next.entries().all(|entry| item.node.entry(entry.name()).is_none());
    let inserts = next.entries().map(|entry| Operation::Insert {
        map: item.node.id(),
        path: vec![MapKey::from(entry.name())],
        value: Draft::Existing(entry.value.id()),
    });
    is_rest.then(|| Fix::new("Join the two items", inserts.chain([Operation::Retract(next.id())]).collect::<Vec<_>>()))
}

/// A home channel has to repeat the name of the platform that it is under.
fn own_platform(channel: &Field) -> Option<Fix> {
    let platform = channel.parent.filter(|_| channel.name() == "home_channel")?.name();
    let value = Value::from(platform).into();
    let insert = Operation::Insert { map: channel.node.id(), path: vec![MapKey::from("platform")], value };
    let title = format!("Write `platform: {platform}`");
    channel.node.entry("platform").is_none().then(|| Fix::new(title, vec![insert]))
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
