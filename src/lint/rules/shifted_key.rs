//! Wrong indentation that the neighbouring entries give away. It is reported as `misplaced-key`.

use super::misplaced_key;
use crate::catalog::{Key, Shapes, Status};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::judge::could_ever_take;
use crate::lint::{Diagnostic, Fix, Severity};
use crate::yaml::{Entry, KeyPath, Kind, Node};

/// A section has no more keys than this.
const MOST_OUTDENTED: usize = 100;

/// A key that has lost its indentation, and so follows its own section, which is left empty.
pub fn check_outdented(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let parent = field.parent?;
    let above = std::iter::successors(Some(field.key?), |key| key.previous_sibling()?.key()).map(Entry::of_key);
    let section = above.clone().skip(1).take(MOST_OUTDENTED).find(|entry| entry.value.span().is_empty())?;
    let spec = parent.spec.child(section.name())?;
    let mut between = above.take_while(|entry| entry.key.id() != section.key.id());
    let destination = parent.path().join(section.name()).join(field.name());
    // `provider` at the root is read as `model.provider` anyway.
    let works = matches!(field.spec.status, Status::AliasOf(path) if path == destination.to_string());
    (between.all(|entry| is_key_of(&spec, entry)) && !works).then(|| {
        misplaced_key::report(cx, field, &destination, Severity::Error, true)
            .related(section.key.span(), "this is left empty")
    })
}

/// Whether the entry after this empty section is a key of it that has lost its indentation.
pub fn is_followed_by_its_key(section: &Field) -> bool {
    let next = section
        .written
        .onwards()
        .nth(1)
        .filter(|next| next.is_key() && next.parent().map(Node::id) == section.written.parent().map(Node::id));
    next.map(Entry::of_key).is_some_and(|next| {
        is_key_of(&section.spec, next)
            && section
                .parent
                .is_some_and(|parent| parent.spec.named(next.name()).is_none_or(|key| key.status != Status::Read))
    })
}

fn is_key_of(section: &Key, entry: Entry) -> bool {
    section.named(entry.name()).is_some_and(|key| key.is_read() && could_ever_take(key, entry.value.resolved()))
}

/// An entry that is none: a key of the entry above, a root section, or a second heading around the entries.
pub fn check_entry(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let parent = field.parent.filter(|parent| parent.spec.children.is_empty())?;
    let is_entry = || field.node.entries().any(|entry| field.spec.named(entry.name()).is_some());
    if field.spec.shapes != Shapes::MAP || field.spec.children.is_empty() || field.node.is_empty() || is_entry() {
        return None;
    }
    let (name, root) = (field.name(), cx.catalog()?.root);
    let above = field.key?.previous_sibling().filter(|above| above.kind() == Kind::Map && above.get(name).is_none());
    let is_own_key = field.spec.named(name).is_some_and(|key| could_ever_take(key, field.node));
    let destination = match above.and_then(Node::key) {
        Some(entry) if is_own_key => parent.path().join(entry.text()).join(name),
        _ if root.named(name).is_some_and(|section| describes(section, field.node)) => KeyPath::from_names([name]),
        _ => return second_heading(field, parent),
    };
    Some(misplaced_key::report(cx, field, &destination, Severity::error_if(cx.release.knows_every_key()), false))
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
    let fix = (parent.node.member_count() == 1).then(|| Fix::new("Remove this level", vec![replace]));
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
