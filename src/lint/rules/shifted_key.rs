//! Wrong indentation among entries that the user names, where any name would pass. It is reported as `misplaced-key`.

use super::misplaced_key;
use crate::catalog::{Key, Shapes};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::judge::Reader;
use crate::lint::{Diagnostic, Fix, Safety, Severity};
use crate::yaml::{KeyPath, Kind, Node};

/// An entry that is none: a key of the entry above, a root section, or a second heading around the entries.
pub fn check_entry(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let parent = field.parent.filter(|parent| parent.spec.children.is_empty())?;
    let is_entry = || field.node.entries().any(|entry| field.spec.named(entry.name()).is_some());
    if field.spec.shapes != Shapes::MAP || field.spec.children.is_empty() || field.node.is_empty() || is_entry() {
        return None;
    }
    let (name, root) = (field.name(), cx.catalog()?.root);
    let above = field.key?.previous_sibling().filter(|above| above.kind() == Kind::Map && above.get(name).is_none());
    let is_own_key = field.spec.named(name).is_some_and(|key| Reader::new(key, true).could_take(field.node));
    let destination = match above.and_then(Node::key) {
        Some(entry) if is_own_key => parent.path().join(entry.text()).join(name),
        _ if root.named(name).is_some_and(|section| describes(section, field.node)) => KeyPath::from_names([name]),
        _ => return second_heading(field, parent),
    };
    Some(misplaced_key::report(cx, field, &destination, Severity::error_if(!cx.newer), false))
}

/// An unknown key of one entry that is itself a whole entry.
pub fn check_swallowed(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let entry = field.parent?;
    let holder = entry.parent.filter(|holder| holder.spec.children.is_empty() && entry.key.is_some())?;
    describes(entry.spec.key, field.node)
        .then(|| misplaced_key::report(cx, field, &holder.path().join(field.name()), Severity::Warning, false))
}

/// `mcp_servers: {mcpServers: {...}}`, from pasting the whole config of another client.
fn second_heading(field: &Field, parent: &Field) -> Option<Diagnostic> {
    let holds_entries = field.node.kind() == Kind::Map
        && field.node.entries().all(|entry| describes(field.spec.key, entry.value.resolved()));
    if !holds_entries {
        return None;
    }
    let replace = Operation::Replace { node: parent.written.id(), with: Draft::Existing(field.written.id()) };
    let fix = (parent.node.member_count() == 1).then(|| Fix::data(Safety::Unsafe, "Remove this level", vec![replace]));
    let predicate = "is read as one entry, so the entries inside it are ignored";
    let finding = field.finding_at_key(&misplaced_key::RULE, Severity::Error, predicate);
    Some(finding.help("move them up one level").fix(fix))
}

/// Whether `node` is a mapping of nothing but keys that `key` has.
fn describes(key: &Key, node: Node) -> bool {
    node.kind() == Kind::Map && !node.is_empty() && node.entries().all(|entry| key.named(entry.name()).is_some())
}

/// The next item after this one, or the next key after this value.
pub fn following(node: Node<'_>) -> Option<Node<'_>> {
    let end = node.subtree_end();
    (end < node.parent()?.subtree_end()).then(|| node.tree().node(end))
}
