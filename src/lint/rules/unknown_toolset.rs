use rustc_hash::FxHashSet;

use super::{bad_value, folded_items, retired_key};
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::edit::keys;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest, interpret};
use crate::yaml::{Node, Tree, Value};

pub static RULE: Rule = Rule {
    name: "unknown-toolset",
    summary: "No toolset has this name.",
    explanation:
        "Names are case-sensitive, and a tool's name is not its toolset's. Hermes skips what it does not know, \
so the toolset stays enabled, or the platform goes without it. The file's MCP servers and enabled plugins count as \
known.

A near miss or a tool's name in `agent.disabled_toolsets` is an error. Anything else is a warning, since a plugin may \
bring that toolset.",
    bad: "agent:\n  disabled_toolsets: [execute_code]\n",
    good: "agent:\n  disabled_toolsets: [code_execution]\n",
};

/// The names that the file itself adds.
pub struct Defined<'t> {
    servers: FxHashSet<&'t str>,
    plugins: FxHashSet<String>,
}

impl<'t> Defined<'t> {
    fn of(tree: &'t Tree<'t>) -> Self {
        let root = tree.root();
        let servers = root.get("mcp_servers").into_iter().flat_map(Node::entries).map(|entry| entry.name()).collect();
        let offered =
            root.get("known_plugin_toolsets").into_iter().flat_map(Node::entries).map(|entry| entry.value.resolved());
        let names = offered
            .chain(root.at(&["plugins", "enabled"]))
            .flat_map(Node::items)
            .chain(root.at(&["memory", "provider"]));
        let plugins = names
            .filter_map(|name| name.resolved().text().rsplit('/').next())
            .map(|name| name.replace('-', "_"))
            .collect();
        Defined { servers, plugins }
    }
}

fn is_known(cx: &Context, field: &Field, name: &str) -> bool {
    let defined = || cx.toolsets.get_or_init(|| Defined::of(cx.tree));
    let is_platform = |platform: &str| {
        field.parent.is_some_and(|list| list.name() == platform)
            || cx.catalog().and_then(|catalog| catalog.root.named("platforms")?.named(platform)).is_some()
    };
    toolsets::find(name).is_some()
        || matches!(name, "all" | "*" | "no_mcp")
        || name.strip_prefix("hermes-").is_some_and(is_platform)
        || defined().servers.contains(name)
        || name.strip_prefix("mcp-").is_some_and(|server| defined().servers.contains(server))
        || defined().plugins.contains(&name.replace('-', "_"))
}

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let (name, list) = (field.node.text(), field.parent?);
    // The root list selects nothing, whatever is in it, and `ineffective-setting` says so.
    if (field.section() == "toolsets" && name != "hermes") || folded_items::is_folded(field.node) {
        return None;
    }
    if toolsets::find(name).is_some_and(|toolset| toolset.kind == ToolsetKind::Retired) {
        return Some(retired_key::leftover(field));
    }
    if is_known(cx, field, name) {
        return None;
    }
    let disables = list.name() == "disabled_toolsets";
    let outcome = if disables { "it disables nothing" } else { "it adds no tools" };
    let report = |certain: bool, what: &str| {
        let predicate = format!("is {}, {what}, so {outcome}", cx.show(field.node));
        field.finding(&RULE, Severity::error_if(certain && disables), predicate)
    };
    let parts = match interpret::collection(name) {
        Some(Value::List(items)) => items,
        _ => interpret::items(name, &list.spec),
    };
    if (name.contains(interpret::SEPARATORS) || name.contains('['))
        && !parts.is_empty()
        && parts.iter().all(|part| part.as_str().is_some_and(|part| is_known(cx, field, part)))
    {
        // A real list is short, and planning a fix for each item of a long one would not be linear.
        let fix = (list.node.member_count() <= 200).then(|| split_in_place(field, list, parts)).flatten();
        return Some(
            report(true, "which is one name and not several").help("write each name as an item of its own").fix(fix),
        );
    }
    if let Some(owner) = toolsets::owner(name) {
        return Some(bad_value::suggesting(field, report(true, "a tool and not a toolset"), Some(owner.name)));
    }
    let platform = if list.name() == "toolsets" { "cli" } else { list.name() };
    let bundle = format!("hermes-{}", platform.replace('_', "-"));
    let servers = cx.toolsets.get().into_iter().flat_map(|defined| defined.servers.iter().copied().take(1000));
    let server = name
        .strip_prefix("mcp")
        .map(|rest| rest.trim_start_matches(['_', ':']))
        .filter(|server| is_known(cx, field, server));
    let meant = match name {
        "hermes" | "default" if toolsets::find(&bundle).is_some() => Some(bundle.as_str()),
        "cron" | "cronjobs" => Some("cronjob"),
        "files" | "filesystem" => Some("file"),
        "shell" | "bash" => Some("terminal"),
        "delegate" | "subagents" => Some("delegation"),
        "code" | "code_exec" => Some("code_execution"),
        "image" | "image_generation" => Some("image_gen"),
        _ => server.or_else(|| closest(name, toolsets::current_names().map(|name| -> &str { name }).chain(servers))),
    };
    let finding = report(meant.is_some(), "which is no toolset that Hermes has");
    let finding = finding.help("remove it unless a plugin provides it; `asmeant tools` lists the toolsets");
    (meant.is_some() || cx.release.is_catalogued()).then(|| bad_value::suggesting(field, finding, meant))
}

fn split_in_place(item: &Field, list: &Field, parts: Vec<Value>) -> Option<Fix> {
    let mut names: Vec<Value> = list.node.items().map(Node::value).collect();
    names.splice(item.written.index()..=item.written.index(), parts);
    let operations = keys::assign(list.node.tree(), &list.path(), Some(Value::List(names))).ok()?;
    Some(Fix::new("Write each name as an item", operations).certain())
}
