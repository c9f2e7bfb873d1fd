//! What the checks that read [`Effective`](crate::model::Effective) have in common.

use crate::catalog::{Quirk, Release};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::rules::{misplaced_key, shifted_key};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::platform::{Platform, is_true};
use crate::model::provider::Entry;
use crate::model::toolsets::is_server_enabled;
use crate::model::{Effective, File, Setting, Written};
use crate::yaml::{Kind, MapKey, Node, Value};

/// The place to report on: this file gives the setting its value, and that value is not empty.
pub fn written<'t>(cx: &Context<'t>, setting: &Setting<'_, 't>) -> Option<Field<'t, 't>> {
    if !setting.is_set() {
        return None;
    }
    written_or_empty(cx, setting)
}

/// Likewise for any value. Of a mapping that the overlay adds to, it is the part in this file.
pub fn written_or_empty<'t>(cx: &Context<'t>, setting: &Setting<'_, 't>) -> Option<Field<'t, 't>> {
    let own = setting.sources().iter().find(|source| source.file == File::Config)?;
    if let Some(field) = cx.field_at(*own) {
        return Some(field);
    }
    // It comes from an anchor, which stands in a place that the catalogue does not know.
    Some(Field { node: own.value(), written: own.node, key: own.node.key(), spec: setting.spec?, parent: None })
}

/// Like [`written`], where the newest candidate reads the key and somebody chose its value. Hermes writes its defaults into
/// the file, and they stay there when a release changes them.
pub fn chosen<'t>(cx: &Context<'t>, setting: &Setting<'_, 't>) -> Option<Field<'t, 't>> {
    let field = written(cx, setting)?;
    let (newest, value) = (field.spec.on_newest(), field.node.value());
    let mut defaults = Release::default().each().filter_map(|release| field.spec.on(release).default_value());
    let is_default = defaults.any(|it| it == value || it.to_python_text().eq_ignore_ascii_case(field.node.text()));
    (newest.is_read() && newest.is_in_every_candidate() && !is_default).then_some(field)
}

pub fn at_dotted<'e, 't>(effective: &'e Effective<'t>, path: &str) -> Setting<'e, 't> {
    path.split('.').fold(effective.root(), |section, name| section.get(name))
}

/// The number that is in effect, if the files or the defaults give a plain one.
pub fn number(setting: &Setting) -> Option<f64> {
    match setting.node().map(Node::value).or_else(|| setting.default())? {
        Value::Int(whole) => Some(whole as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

/// The text without expanding `${NAME}`, since a finding must not depend on our own environment.
pub fn raw_text<'t>(setting: &Setting<'_, 't>) -> &'t str {
    match setting.node() {
        Some(node) if !node.is_null() => node.text().trim(),
        _ => "",
    }
}

/// Whether the section says `enabled: false`.
pub fn is_disabled(section: &Setting) -> bool {
    section.get("enabled").flag() == Some(false)
}

/// Whether the key is set, if only under a wrong name, which `unknown-key` reports.
pub fn is_set_or_misnamed(section: &Setting, name: &str) -> bool {
    let key = section.get(name);
    let wrong_names = key.spec.map_or(&[][..], |spec| spec.key.mistaken);
    let is_written = |wrong: &&str| {
        let mut values = section.sources().iter().filter_map(|source| source.value().get(wrong));
        values.any(|value| !value.is_empty())
    };
    key.is_set() || wrong_names.iter().any(is_written)
}

/// If a candidate has this fault: what a message adds where others of them have it mended.
pub fn note_if_any_has(cx: &Context, fault: Quirk) -> Option<String> {
    let mended = fault.range().until.filter(|&until| until <= cx.release.newest());
    cx.release.has(fault).then(|| cx.release.accepted_note(mended))
}

/// Adds the advice to give `switch` this value beside `field`, and the fix that does.
pub fn suggest_switch(cx: &Context, finding: Diagnostic, field: &Field, switch: &Setting, value: Value) -> Diagnostic {
    let line = format!("`{}: {}`", switch.name(), value.to_python_text().to_lowercase());
    if let Some(pinned) = switch.origin()
        && pinned.file == File::Overlay
    {
        let finding = finding.help(format!("write {line} in the managed overlay, which wins over this file"));
        return cx.relate(finding, pinned.place(), "this is what is read");
    }
    let finding = finding.help(format!("write {line} beside it"));
    let Some(map) = field.written.parent() else { return finding };
    finding.fix(Fix::new(format!("Write {line}"), vec![assignment(map, switch.name(), value)]))
}

/// The operation that gives `map` this value under `name`.
pub fn assignment(map: Node, name: &str, value: Value) -> Operation {
    match map.entry(name) {
        Some(entry) => Operation::Replace { node: entry.value.id(), with: value.into() },
        None => Operation::Insert { map: map.id(), path: vec![MapKey::from(name)], value: value.into() },
    }
}

pub fn removal(field: &Field) -> Fix {
    Fix::new("Remove it", vec![Operation::Retract(field.written.id())])
}

/// The fix that gives the key another name, if that name is free.
pub fn renaming(field: &Field, name: &str) -> Option<Fix> {
    if field.written.parent()?.entry(name).is_some() {
        return None;
    }
    let rename = Operation::Rename { key: field.key?.id(), to: name.into() };
    Some(Fix::new(format!("Rename it to `{name}`"), vec![rename]))
}

/// Like [`mcp_servers_where`], for those that have this key.
pub fn mcp_servers_with<'t>(cx: &Context<'t>, key: &str) -> Vec<Setting<'t, 't>> {
    mcp_servers_where(cx, |server| server.entry(key).is_some())
}

/// The enabled MCP servers of this file that are worth a look. There may be too many to make a setting for each, so
/// `may_be_faulty` sifts their entries first. It is not asked about a server that the overlay adds to.
pub fn mcp_servers_where<'t>(cx: &Context<'t>, may_be_faulty: impl Fn(Node) -> bool) -> Vec<Setting<'t, 't>> {
    let servers = cx.effective.at(&["mcp_servers"]);
    let Some(section) = written(cx, &servers) else { return Vec::new() };
    let overlay = servers.sources().iter().find(|source| source.file == File::Overlay);
    let mut found = Vec::new();
    for entry in section.node.entries() {
        let node = entry.value.resolved();
        let is_in_overlay = overlay.is_some_and(|overlay| overlay.node.entry(entry.name()).is_some());
        if node.kind() != Kind::Map || node.is_empty() || !(is_in_overlay || may_be_faulty(node)) {
            continue;
        }
        let (server, Some(field)) = (servers.get(entry.name()), section.get(entry.name())) else { continue };
        // Wrong indentation can make an entry of what is none, and `misplaced-key` reports that.
        if is_server_enabled(&server) && shifted_key::check_entry(cx, &field).is_none() {
            found.push(server);
        }
    }
    found
}

/// Adds the advice to move `field` into a provider's entry as `name`, and the fix that does.
pub fn move_to_entry(cx: &Context, finding: Diagnostic, field: &Field, entry: Entry, name: &str) -> Diagnostic {
    match entry.in_config() {
        Some(own) => misplaced_key::relocation(cx, field, &own.value().path().join(name), false, finding),
        None => finding.help(format!("write it as `{name}` in the provider's entry in the managed overlay")),
    }
}

/// For a key of a provider's entry that the main model knows only as `meant`.
pub fn unread_spelling<'t>(cx: &Context<'t>, rule: &'static Rule, key: Written<'t>, meant: &str) -> Option<Diagnostic> {
    let field = cx.field_at(key)?;
    let predicate = format!("is not read for the main model, which knows it only as `{meant}`");
    let finding = field.finding_at_key(rule, Severity::Error, predicate);
    Some(finding.help(format!("write `{meant}`")).fix(renaming(&field, meant)))
}

/// Whether an auxiliary task has a key, or something that is reported as a faulty one. Null counts as the text `None`.
pub fn has_task_key(task: &Setting) -> bool {
    ["api_key", "key_env", "api_key_env"].iter().any(|name| is_set_or_misnamed(task, name))
        || task.get("api_key").node().is_some_and(Node::is_null)
}

/// What a `.env` gives a variable, or else a root key of its name, which the gateway exports. Our own environment has no
/// say. It may be a secret.
pub fn gateway_variable(cx: &Context, name: &str) -> Option<String> {
    let in_dotenv = cx.effective.home.variable(name).filter(|it| it.place.is_some()).map(|it| it.value);
    let at_root = || Some(cx.effective.at(&[name]).node().filter(|node| !node.is_empty())?.text().to_owned());
    in_dotenv.or_else(at_root).filter(|value| !value.trim().is_empty())
}

pub fn is_variable_true(cx: &Context, name: &str) -> bool {
    gateway_variable(cx, name).is_some_and(|value| is_true(&value))
}

/// Whether a `.env` has the variables that enable the platform.
pub fn has_credentials_in_dotenv(cx: &Context, platform: &Platform) -> bool {
    platform.switch_variable().is_some_and(|name| is_variable_true(cx, name))
        || platform.credential_variables().any(|names| names.iter().all(|name| gateway_variable(cx, name).is_some()))
}

/// Whether a `.env` gives the platform's adapter this key. Our own environment has no say.
pub fn is_set_in_dotenv(platform: &Platform, key: &str) -> bool {
    platform.variable(key).is_some_and(|variable| variable.place.is_some())
}

/// Whether the platform's key is set, if only in a place that is not read, which other rules report.
pub fn is_set_anywhere(platform: &Platform, key: &str) -> bool {
    let setting = platform.get(key);
    let is_shadowed = setting.shadows().iter().any(|shadow| !shadow.value().is_empty());
    setting.is_set() || is_shadowed || is_set_in_dotenv(platform, key)
}
