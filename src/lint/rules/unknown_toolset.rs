use super::{bad_value, folded_items, retired_key};
use crate::catalog::{Quirk, toolsets};
use crate::edit::{Operation, keys};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest, interpret};
use crate::model::toolsets::{DISABLED_KEY, names};
use crate::yaml::{Node, Value};

pub static RULE: Rule = Rule {
    name: "unknown-toolset",
    summary: "No toolset has this name.",
    explanation:
        "Names are case-sensitive, and a tool's name is not its toolset's. Hermes skips what it does not know, \
so the toolset stays enabled, or the platform goes without it. The MCP servers and enabled plugins of the file \
and of the managed overlay count as known.

A near miss or a tool's name in `agent.disabled_toolsets` is an error. Anything else is a warning, since a plugin may \
bring that toolset. So is a toolset that only a later release has.",
    bad: "agent:\n  disabled_toolsets: [execute_code]\n",
    good: "agent:\n  disabled_toolsets: [code_execution]\n",
};

/// A real list is short, and planning a fix for each item of a long one would not be linear.
const LONGEST_FIXED_LIST: usize = 200;
/// Likewise for comparing each unknown name with each server.
const MOST_SUGGESTED_SERVERS: usize = 1000;

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let name = field.node.text();
    let list = field.parent?;
    // The root list selects nothing, whatever is in it, and `ineffective-toolset` says so.
    if (field.section() == "toolsets" && name != "hermes") || folded_items::is_folded(field.node) {
        return None;
    }
    // A string in place of the list is one name.
    let list = if field.key.is_some() { field } else { list };
    if is_known(cx, list, name) {
        return None;
    }
    if toolsets::is_retired(name, cx.release) {
        return Some(dropped(cx, field, list));
    }
    let (outcome, severity) = match list.name() {
        "disabled_toolsets" => ("it disables nothing", Severity::Error),
        _ => ("it adds no tools", Severity::Warning),
    };
    let report = |severity, what: &str| {
        field.finding(&RULE, severity, format!("is {}, {what}, so {outcome}", cx.show(field.node)))
    };
    if let Some(since) = toolsets::history(name).first().and_then(|toolset| toolset.range.since) {
        let finding = report(Severity::Warning, &format!("which Hermes has only from {since} on"));
        return Some(finding.help(match cx.release.is_exact() {
            true => "update Hermes, or remove it",
            false => "update Hermes, or name the release that you run with `--hermes-version`",
        }));
    }
    if let Some(parts) = joined_names(cx, list, name) {
        let finding = report(severity, "which is one name and not several");
        return Some(finding.help("write each name as an item of its own").fix(split_in_place(field, list, parts)));
    }
    if let Some(owner) = toolsets::owner_on_any_release(name, cx.release).filter(|owner| is_known(cx, list, owner.name))
    {
        return Some(bad_value::suggesting(field, report(severity, "a tool and not a toolset"), Some(owner.name)));
    }
    let meant = suggestion(cx, list, name);
    let severity = if meant.is_some() { severity } else { Severity::Warning };
    let mut finding = match cx.release.is_newer_than_known() {
        true => report(severity, "which is no toolset of any release that asmeant knows"),
        false => report(severity, "which is no toolset that Hermes has"),
    };
    if is_bare_hermes(list, name) {
        finding.message += &cx.release.accepted_note(Quirk::HermesIsNoToolset.range().until);
    }
    let finding = finding.help("remove it unless a plugin provides it; `asmeant tools` lists the toolsets");
    Some(bad_value::suggesting(field, finding, meant.as_deref()))
}

fn dropped(cx: &Context, item: &Field, list: &Field) -> Diagnostic {
    // An emptied list would go too, and the platform would get all toolsets.
    let is_retired = |item: Node| toolsets::is_retired(item.text(), cx.release);
    let keeps_list = item.key.is_none() && item.written.index() == 0 && list.node.items().all(is_retired);
    let name = item.node.text();
    let when = match toolsets::history(name).last().and_then(|toolset| toolset.range.until) {
        Some(until) => format!("Hermes dropped in {until}"),
        None => "is left over from an earlier release".to_owned(),
    };
    let predicate = format!("names the toolset `{name}`, which {when}");
    let finding = item.finding_at_key(&retired_key::RULE, Severity::Warning, predicate);
    let fix = (!keeps_list).then(|| Fix::new("Remove it", vec![Operation::Retract(item.written.id())]));
    finding.label(format!("the toolset `{name}`")).help("leftovers do no harm, and can be removed").fix(fix)
}

fn is_bare_hermes(list: &Field, name: &str) -> bool {
    name == "hermes" && list.name() != DISABLED_KEY[1]
}

fn is_known(cx: &Context, list: &Field, name: &str) -> bool {
    let is_platform = |platform: &str| {
        list.name() == platform
            || cx.catalog().and_then(|catalog| catalog.root.named("platforms")?.named(platform)).is_some()
    };
    (toolsets::find(name, cx.release).is_some() && !toolsets::is_retired(name, cx.release))
        || (is_bare_hermes(list, name) && !cx.release.has(Quirk::HermesIsNoToolset))
        || names::is_keyword(name)
        || name.strip_prefix("hermes-").is_some_and(is_platform)
        || cx.effective.added_toolsets().contains(name)
}

/// The known names that one item holds, as in `web, file`.
fn joined_names(cx: &Context, list: &Field, text: &str) -> Option<Vec<Value>> {
    if !text.contains(interpret::SEPARATORS) && !text.contains('[') {
        return None;
    }
    let parts = match interpret::collection(text) {
        Some(Value::List(items)) => items,
        _ => interpret::items(text, &list.spec),
    };
    let is_name = |name: &str| is_known(cx, list, name) || !toolsets::history(name).is_empty();
    let are_known = parts.iter().all(|part| part.as_str().is_some_and(is_name));
    if are_known && !parts.is_empty() { Some(parts) } else { None }
}

fn suggestion(cx: &Context, list: &Field, name: &str) -> Option<String> {
    if matches!(name, "hermes" | "default") {
        let platform = if list.name() == "toolsets" { "cli" } else { list.name() };
        let bundle = format!("hermes-{}", platform.replace('_', "-"));
        if toolsets::find(&bundle, cx.release).is_some() {
            return Some(bundle);
        }
    }
    if let Some(toolset) = names::meant_by(name) {
        return Some(toolset.to_owned());
    }
    if let Some(rest) = name.strip_prefix("mcp") {
        let server = rest.trim_start_matches(['_', ':']);
        if is_known(cx, list, server) {
            return Some(server.to_owned());
        }
    }
    let servers = cx.effective.added_toolsets().servers.iter().copied().take(MOST_SUGGESTED_SERVERS);
    closest(name, toolsets::current(cx.release).map(|toolset| -> &str { toolset.name }).chain(servers))
        .map(str::to_owned)
}

fn split_in_place(item: &Field, list: &Field, parts: Vec<Value>) -> Option<Fix> {
    if list.node.member_count() > LONGEST_FIXED_LIST {
        return None;
    }
    if item.key.is_some() {
        return Some(item.rewrite("Write each name as an item", Value::List(parts)).certain());
    }
    let mut names: Vec<Value> = list.node.items().map(Node::value).collect();
    names.splice(item.written.index()..=item.written.index(), parts);
    let operations = keys::assign(list.node.tree(), &list.path(), Some(Value::List(names))).ok()?;
    Some(Fix::new("Write each name as an item", operations).certain())
}
