//! Operations to splices to verified new text. Nothing here knows about lint or files.

mod block;
mod changes;
mod flow;
pub mod keys;
mod layout;
mod operation;
mod render;
mod splicer;
mod verify;

pub use operation::{Draft, Operation};
pub use verify::load_documents;

use crate::text::{apply_splices, lines};
use crate::yaml::{KeyPath, Kind, Node, Tree};
use changes::Changes;

#[derive(Debug, thiserror::Error)]
pub enum EditError {
    #[error(
        "`{anchor}` is shared with `{user}` through an alias, which would change too; give `{user}` a value of its own first"
    )]
    Leak { anchor: KeyPath, user: KeyPath },
    #[error("the edited text would not load as intended, so this edit has to be made by hand")]
    Unverified,
}

/// The text of `tree` after the operations, proved by a second parser to hold the old data with just these changes.
///
/// The operations must not touch what another one replaces or removes.
pub fn apply<'a>(tree: &Tree, operations: impl IntoIterator<Item = &'a Operation>) -> Result<String, EditError> {
    let changes = Changes::new(tree, operations);
    let source = tree.source();
    // Splices work on whole lines, so a file without a final line break borrows one.
    let borrowed = if lines::around(source, source.len()).is_empty() { "" } else { lines::line_break(source) };
    let padded = format!("{source}{borrowed}");
    let mut text = apply_splices(&padded, splicer::splices(tree, &changes, &padded));
    let expected = changes.expected_documents(tree);
    let holds = |text: &str| verify::load_documents(text, tree.typing()).is_some_and(|loaded| loaded == expected);
    // It is given back, unless the file now ends with a blank line, or with a block scalar that counts it as text.
    let unpadded =
        text.strip_suffix(borrowed).filter(|unpadded| !borrowed.is_empty() && !unpadded.ends_with(['\n', '\r']));
    if let Some(unpadded) = unpadded.filter(|unpadded| holds(unpadded)) {
        text.truncate(unpadded.len());
    } else if !holds(&text) {
        return Err(changes.touched().find_map(|id| leak(tree.node(id))).unwrap_or(EditError::Unverified));
    }
    Ok(text)
}

/// The anchored node around or inside `node`, or in its key, that an alias refers to.
fn shared_anchor(node: Node<'_>) -> Option<Node<'_>> {
    let in_key = node.key().into_iter().flat_map(Node::subtree);
    node.ancestry().chain(node.subtree()).chain(in_key).find(|node| node.is_aliased())
}

fn leak(node: Node) -> Option<EditError> {
    let anchor = shared_anchor(node)?;
    let alias =
        node.tree().nodes().find(|other| other.kind() == Kind::Alias && other.resolved().id() == anchor.id())?;
    let mut user = alias.path();
    user.0.truncate(user.iter().position(|step| step.name() == Some("<<")).unwrap_or(user.len()));
    Some(EditError::Leak { anchor: anchor.path(), user })
}

/// Whether an operation touches what an alias shares. Only [`apply`] can tell whether the alias would notice.
pub fn leaks(tree: &Tree, operation: &Operation) -> bool {
    match *operation {
        Operation::Replace { node, .. } | Operation::Remove(node) | Operation::Retract(node) => {
            shared_anchor(tree.node(node)).is_some()
        }
        Operation::Rename { key: node, .. }
        | Operation::Insert { map: node, .. }
        | Operation::Append { list: node, .. } => tree.node(node).ancestry().any(Node::is_aliased),
    }
}
