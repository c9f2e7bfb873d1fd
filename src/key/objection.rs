//! Why an edit that can be made is refused without `--force`.

use super::input::Arguments;
use super::request::{Action, Request, is_command_line};
use crate::catalog::{Shapes, Spec, Traits};
use crate::lint::Diagnostic;
use crate::lint::rules::retired_key;
use crate::secret;
use crate::yaml::{KeyPath, Node, Step, Tree, Value};

/// Each completes "the file was not changed, since".
#[derive(Debug, thiserror::Error)]
pub enum Objection {
    #[error("the agent would not read it as meant")]
    AddsFinding,
    #[error("a value for `{0}` is empty, as from a shell variable that is not set (to clear the key, use `unset`)")]
    BlankValue(String),
    #[error("that would leave `{0}` empty, and an empty list there admits all (add another item first)")]
    EmptiesAllowlist(String),
    #[error("`*` would become a name in `{0}`, and only `get` takes it for each name")]
    Wildcard(String),
}

/// `added` and `emptied` are the findings that the edit adds, and its [`emptied_allowlists`].
pub fn find(
    request: &Request,
    root: Option<Spec>,
    path: &KeyPath,
    added: &[Diagnostic],
    emptied: &[String],
) -> Option<Objection> {
    if let Action::Set(arguments) | Action::Add(arguments) = &request.action
        && let Some(spec) = root.and_then(|root| root.find(path))
        && has_blank(arguments)
        && !takes_blank(request, path, spec)
    {
        return Some(Objection::BlankValue(secret::scrub_path(path)));
    }
    // Deeper down, as among a platform's groups, `*` is a name that Hermes knows.
    if let [section, name, ..] = &path[..]
        && name.name() == Some("*")
        && root.is_some_and(|root| root.step(section).is_some_and(|section| section.named("*").is_none()))
        && matches!(request.action, Action::Set(_) | Action::Add(_))
    {
        return Some(Objection::Wildcard(secret::scrub_path(&path[..1])));
    }
    // Who removes an item means to admit less. Who unsets the list, or sets it to `[]`, means to lift it.
    let removes_item = match request.action {
        Action::Remove(_) => true,
        Action::Unset => matches!(path.last(), Some(Step::Index(_))),
        Action::Set(_) | Action::Copy(_) | Action::Add(_) => false,
    };
    if removes_item && let Some(list) = emptied.first() {
        return Some(Objection::EmptiesAllowlist(list.clone()));
    }
    // A leftover inside a section that is set or copied does no harm, but to set one is to change nothing.
    let key = secret::scrub_path(path) + ".";
    let retires_key = |finding: &Diagnostic| {
        finding.rule.name == retired_key::RULE.name
            && matches!(request.action, Action::Set(_) | Action::Add(_))
            && finding.key.as_ref().is_some_and(|retired| key.starts_with(&format!("{retired}.")))
    };
    let is_ruled_out = added.iter().any(|finding| request.is_ruled_out_by(finding) || retires_key(finding));
    is_ruled_out.then_some(Objection::AddsFinding)
}

fn has_blank(arguments: &Arguments) -> bool {
    arguments.texts.iter().any(|text| text.trim().is_empty())
}

/// Whether an empty text is a value of this key, as it is for free text and for an argument of a program.
fn takes_blank(request: &Request, path: &KeyPath, spec: Spec) -> bool {
    if spec.shapes.is_empty() || spec.shapes.contains(Shapes::ANY) {
        return true;
    }
    if spec.shapes.contains(Shapes::LIST) {
        let replaces_all = matches!(&request.action, Action::Set(arguments) if arguments.texts.len() == 1);
        return is_command_line(path) && !replaces_all;
    }
    let is_free_text = spec.shapes.intersects(Shapes::TEXT)
        && !spec.shapes.intersects(Shapes::NUMERIC | Shapes::BOOLEAN)
        && spec.values.is_empty();
    is_free_text || spec.lists(spec.values, "") || spec.default_value() == Some("".into())
}

/// The keys of the lists that restricted something before an edit, and are empty or gone after it.
pub fn emptied_allowlists(root: Option<Spec>, old: &Tree, new: &Tree) -> Vec<String> {
    let mut emptied = Vec::new();
    if let Some(root) = root {
        collect_emptied(root, &KeyPath::default(), old.root(), Some(new.root()), &mut emptied);
    }
    emptied
}

fn collect_emptied(spec: Spec, path: &KeyPath, old: Node, new: Option<Node>, emptied: &mut Vec<String>) {
    if spec.traits.contains(Traits::EMPTY_ADMITS) {
        let after = new.map(Node::value).or_else(|| spec.default_value()).unwrap_or(Value::Null);
        if after.is_empty() && !old.value().is_empty() {
            emptied.push(secret::scrub_path(path));
        }
        return;
    }
    for entry in old.resolved().entries() {
        let Some(child_spec) = spec.child(entry.name()) else { continue };
        if entry.value.resolved().is_scalar() && !child_spec.traits.contains(Traits::EMPTY_ADMITS) {
            continue;
        }
        let step = Step::from(entry.name());
        let new_child = new.and_then(|new| new.child(&step));
        // A server or another entry that the user named is gone as a whole, and admits nothing.
        if new_child.is_none() && spec.named(entry.name()).is_none() {
            continue;
        }
        collect_emptied(child_spec, &path.join(step), entry.value, new_child, emptied);
    }
}
