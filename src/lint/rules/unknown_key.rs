use super::{misplaced_key, misread_scalar, shifted_key};
use crate::catalog::{Key, Shapes, Status};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::judge::could_ever_take;
use crate::lint::{Diagnostic, Fix, Rule, Severity, spelling};
use crate::secret;
use crate::text::enumerate;
use crate::yaml::{Kind, Node, Type};

pub static RULE: Rule = Rule {
    name: "unknown-key",
    summary: "Nothing reads a key of this name.",
    explanation: "The key is misspelt, comes from another tool, or was made up. This is always a warning, since a \
plugin may read it; [a catalogue of your own](catalogues.md) makes it known. In a file from a Hermes newer than the \
catalogue, and in mappings that take keys of your choice, only near misses are reported. Keys without a suggestion are summed up in one warning. A root key is left alone if it \
holds an anchor, begins with `x-`, or is a text that the gateway exports as a variable.

The fix renames the key. It is a guess unless the two names differ in nothing but case and separators.",
    bad: "agent:\n  max_turn: 60\n",
    good: "agent:\n  max_turns: 60\n",
};

/// A key without a line of its own. With `is_entry`, its mapping takes names of the user's choice.
pub fn check(cx: &Context, field: &Field, is_entry: bool) -> Option<Diagnostic> {
    let name = field.name();
    if is_entry && let Some(finding) = shifted_key::check_entry(cx, field) {
        return Some(finding);
    }
    let parent = field.parent.filter(|parent| !parent.spec.children.is_empty())?;
    let is_root = parent.parent.is_none() && cx.options.dialect.is_hermes_config();
    if is_root && is_own_business(cx, field) {
        return credential_for_env(cx, field).or_else(|| misread_scalar::check_variable(cx, field));
    }
    if let Some((meant, key)) = mistaken_for(&parent.spec, name) {
        let Status::Belongs(place) = key.status else {
            return (!is_harmless_transport(field, meant)).then(|| misnamed(cx, field, parent, meant));
        };
        let destination = misplaced_key::listed_destination(field, place);
        return Some(Diagnostic {
            is_slip: true,
            ..misplaced_key::report(cx, field, &destination, Severity::Warning, false)
        });
    }
    let is_closed = parent.spec.is_closed() || (parent.spec.any_child.is_some() && !is_entry);
    // A name that is known elsewhere is more likely misplaced than misspelt.
    let misplaced = || misplaced_key::check_unlisted(cx, field).or_else(|| shifted_key::check_swallowed(cx, field));
    if is_closed && let Some(finding) = misplaced() {
        return Some(finding);
    }
    let fits = |name: &str| {
        // `timeout: 60` is no slip for the section `timeouts`.
        let is_section = |key: &Key| key.shapes == Shapes::MAP && key.shorthand.is_none();
        let is_number = matches!(field.node.kind(), Kind::Scalar(Type::Int | Type::Float));
        let may_take = |key| is_closed && !(is_number && is_section(key)) || could_ever_take(key, field.node);
        parent.spec.named(name).is_some_and(|key| key.is_read() && may_take(key))
    };
    if let Some(meant) = spelling::closest_where(name, parent.spec.children.iter().map(|&(name, _)| name), fits) {
        // Beside its namesake, a name of the user's choice is a choice.
        if is_closed || parent.node.entry(meant).is_none() {
            return Some(misnamed(cx, field, parent, meant));
        }
    }
    let places = cx.catalog()?.places_of(name);
    let is_exported = is_root && field.node.as_str().is_some() && places.len() == 0 && !cx.options.doubts_root_texts;
    if !is_closed || !cx.release.is_catalogued() || is_exported {
        return None;
    }
    let places: Vec<String> = places
        .filter(|place| place.matches('.').count() < 2 && !place.contains(['*', '[']))
        .take(4)
        .map(|place| format!("`{}`", format!("{place}.{name}").trim_start_matches('.')))
        .collect();
    let help = match places.len() {
        1..=3 => format!("a key of this name is read at {}", enumerate(&places, "and")),
        _ if parent.parent.is_none() => {
            "remove it, or describe it in a catalogue of your own if a plugin reads it".to_owned()
        }
        _ => format!(
            "remove it; `asmeant explain {}` lists the keys that are read here",
            secret::scrub_path(&parent.path())
        ),
    };
    Some(unknown(cx, field).help(help))
}

/// The key that people write `name` in place of: one that is read here, or else one that belongs elsewhere.
fn mistaken_for(parent: &Key, name: &str) -> Option<(&'static str, &'static Key)> {
    let keys = parent.children.iter().copied().filter(|(_, key)| key.mistaken.contains(&name));
    keys.filter(|(_, key)| key.is_read() || matches!(key.status, Status::Belongs(_)))
        .min_by_key(|(_, key)| !key.is_read())
}

fn unknown(cx: &Context, field: &Field) -> Diagnostic {
    field
        .finding_at_key(
            &RULE,
            Severity::Warning,
            format!("is not a key that {} reads, so it has no effect", cx.reader()),
        )
        .label("unknown")
}

fn misnamed(cx: &Context, field: &Field, parent: &Field, meant: &str) -> Diagnostic {
    let finding = unknown(cx, field);
    if let Some(present) = parent.node.entry(meant) {
        let help = format!("did you mean `{meant}`? That is set too, so put the value that you mean there");
        return finding.related(present.key.span(), "this is what is read").help(help);
    }
    let is_certain = spelling::same_but_for_style(field.name(), meant);
    let rename = field.key.map(|key| vec![Operation::Rename { key: key.id(), to: meant.into() }]);
    finding
        .suggest(meant)
        .fix(rename.map(|rename| Fix::new(format!("Rename it to `{meant}`"), rename).certain_if(is_certain)))
}

/// Root keys that are there for something other than Hermes's own settings.
fn is_own_business(cx: &Context, field: &Field) -> bool {
    let (name, root) = (field.name(), cx.tree.root());
    let is_upper_case = name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_variable = field.node.is_scalar() && (is_upper_case || name.ends_with("_proxy"));
    let names_plugin = |node: Node| node.resolved().text().rsplit('/').next() == Some(name);
    let is_plugin = || {
        root.at(&["plugins", "enabled"]).is_some_and(|enabled| enabled.items().take(1000).any(names_plugin))
            || [["memory", "provider"], ["context", "engine"]]
                .iter()
                .any(|path| root.at(path).is_some_and(names_plugin))
            || root.at(&["platforms", name]).is_some()
    };
    is_variable
        || name.starts_with("x-")
        || field.written.subtree().any(|node| node.anchor().is_some())
        || (field.node.kind() == Kind::Map && is_plugin())
}

/// People are used to `hermes config set` putting these in `.env`.
fn credential_for_env(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let name = field.name();
    (cx.options.doubts_root_texts && (name.ends_with("_API_KEY") || name.ends_with("_TOKEN"))).then(|| {
        field
            .finding_at_key(&RULE, Severity::Warning, "is exported only by the gateway, so the CLI would not find it")
            .help("put it in the profile's .env, as `hermes config set` does")
    })
}

/// Other MCP clients write `type: stdio` or `type: http`, which is what Hermes does anyway.
fn is_harmless_transport(field: &Field, meant: &str) -> bool {
    meant == "transport" && field.section() == "mcp_servers" && field.node.text() != "sse"
}
