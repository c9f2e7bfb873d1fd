//! One `set`, `unset`, `add` or `remove` on one text, with the findings that speak against it.

use std::collections::HashMap;
use std::ops::Range;

use super::input::{Arguments, InputError};
use super::{resolve, suggest};
use crate::catalog::{Catalog, Shapes, Spec, toolsets};
use crate::edit::keys::{self, PlanError};
use crate::edit::{self, EditError, Operation};
use crate::lint::rules::{dead_key, duplicate_key, missing_key, syntax, unknown_key};
use crate::lint::{Diagnostic, Dialect, Options, Severity, closest, interpret};
use crate::model::toolsets::default_list;
use crate::secret;
use crate::yaml::{KeyPath, Kind, Node, Step, Tree, Value};

#[derive(Clone, Debug)]
pub enum Action {
    Set(Arguments),
    /// A value from another file, as it is.
    Copy(Value),
    Unset,
    Add(Arguments),
    Remove(Arguments),
}

#[derive(Clone, Debug)]
pub struct Request {
    pub key: KeyPath,
    pub action: Action,
}

#[derive(Debug, thiserror::Error)]
pub enum RequestError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Plan(#[from] PlanError),
    #[error(transparent)]
    Edit(#[from] EditError),
    #[error("`{0}` is not a list; use `asmeant set`")]
    NotAList(KeyPath),
    #[error("it holds several documents, and a key does not say which one is meant")]
    SeveralDocuments,
}

impl Request {
    /// As the history shows it. Values are left out, since they may be secret.
    pub fn title(&self) -> String {
        let verb = match self.action {
            Action::Set(_) | Action::Copy(_) => "set",
            Action::Unset => "unset",
            Action::Add(_) => "add",
            Action::Remove(_) => "remove",
        };
        format!("{verb} {}", secret::scrub_path(&self.key))
    }

    pub fn path(&self, tree: &Tree, dialect: &Dialect) -> KeyPath {
        resolve(&self.key, Some(tree.root()), dialect.catalog())
    }

    /// Whether a duplicate is of this very key, which `set` and `unset` settle.
    pub fn settles(&self, finding: &Diagnostic, tree: &Tree, dialect: &Dialect) -> bool {
        let path = self.path(tree, dialect);
        let winner = tree.root().find(&path).and_then(Node::key);
        matches!(self.action, Action::Set(_) | Action::Copy(_) | Action::Unset)
            && finding.rule.name == duplicate_key::RULE.name
            && winner.is_some_and(|key| key.span() == finding.span)
    }

    /// Whether this edit is refused if it adds the finding. An entry is built a key at a time, so while one is being
    /// written to, another may be missing.
    pub fn is_ruled_out_by(&self, finding: &Diagnostic) -> bool {
        let (name, builds) =
            (finding.rule.name, matches!(self.action, Action::Set(_) | Action::Copy(_) | Action::Add(_)));
        [unknown_key::RULE.name, dead_key::RULE.name].contains(&name)
            || finding.is_slip
            || (finding.severity == Severity::Error && !(builds && name == missing_key::RULE.name))
    }

    /// Why the edit changes nothing.
    pub fn why_void(&self, tree: &Tree, options: &Options) -> String {
        let path = self.path(tree, &options.dialect);
        let key = secret::scrub_path(&path);
        let is_unknown = |catalog: &&Catalog| catalog.find(&path).is_none() && tree.root().find(&path).is_none();
        let catalog = options.dialect.catalog().filter(is_unknown);
        let meant = catalog.and_then(|catalog| suggest(catalog, options.release(Some(tree)), &path));
        let advice = meant.map_or(String::new(), |meant| format!("; did you mean `{meant}`?"));
        match self.action {
            Action::Set(_) | Action::Copy(_) => format!("`{key}` already has this value"),
            Action::Add(_) => format!("`{key}` already has that"),
            Action::Unset => format!("`{key}` is not set{advice}"),
            Action::Remove(_) if default_list(&path).is_some() => format!(
                "`{key}` has no such item; to drop a toolset that a bundle such as `hermes-cli` brings, \
                 set the list to the toolsets that you want, which `asmeant tools` shows"
            ),
            Action::Remove(ref items) if is_command_line(&path) && items.texts.len() > 1 => {
                format!("`{key}` does not have these arguments in a row{advice}")
            }
            Action::Remove(ref items) => {
                // Other items may be secret.
                let list = tree.root().find(&path).map(Node::resolved);
                let names = || {
                    list.into_iter()
                        .flat_map(Node::items)
                        .map(Node::text)
                        .filter(|name| !toolsets::history(name).is_empty())
                };
                let meant = items.texts.iter().find_map(|item| closest(item, names()));
                format!(
                    "`{key}` has no such item{}",
                    meant.map_or(advice, |meant| format!("; did you mean `{meant}`?"))
                )
            }
        }
    }

    /// The text after the edit.
    pub fn apply(&self, tree: &Tree, options: &Options) -> Result<String, RequestError> {
        if tree.documents().len() > 1 {
            return Err(RequestError::SeveralDocuments);
        }
        let (path, root) = (self.path(tree, &options.dialect), options.root_spec(Some(tree)));
        let spec = root.and_then(|root| root.find(&path));
        let current = tree.root().find(&path).map(Node::value);
        let value = match &self.action {
            Action::Unset => None,
            Action::Copy(value) => Some(value.clone()),
            Action::Set(arguments) => Some(arguments.value(spec.map(|spec| spec.key))?),
            Action::Add(arguments) | Action::Remove(arguments) => {
                let old = as_list(&path, spec, current.clone()).ok_or_else(|| RequestError::NotAList(path.clone()))?;
                let (items, adds) =
                    (arguments.items(spec.map(|spec| spec.key))?, matches!(self.action, Action::Add(_)));
                let is_command_line = is_command_line(&path);
                if !adds && is_command_line {
                    return remove_run(tree, &path, old, &items);
                }
                let new = match adds {
                    true if is_command_line => with_run(&old, items),
                    true => with_items(&old, items),
                    false => without_items(&old, &items),
                };
                // Adding repairs a list that is written as a string, even if it has the items already.
                if new == old && !(adds && current.as_ref().is_some_and(|current| !current.is_empty())) {
                    return Ok(tree.source().to_owned());
                }
                Some(Value::List(new))
            }
        };
        let (path, value) = with_shorthand(tree, root, path, value);
        let operations = keys::assign(tree, &path, value)?;
        Ok(if operations.is_empty() { tree.source().to_owned() } else { edit::apply(tree, &operations)? })
    }
}

/// The text after several requests. Only the whole is judged, since one may need another.
pub fn apply_in_turn(requests: &[&Request], tree: &Tree, options: &Options) -> Result<String, RequestError> {
    let mut text = requests[0].apply(tree, options)?;
    for request in &requests[1..] {
        let parsed = options.parse(&text).ok().and_then(|parsed| parsed.tree.ok()).ok_or(EditError::Unverified)?;
        text = request.apply(&parsed, options)?;
    }
    Ok(text)
}

/// Findings that leave the data of a file in doubt, so that no key of it can be read or written.
pub fn is_blocking(finding: &Diagnostic) -> bool {
    [syntax::RULE.name, duplicate_key::RULE.name].contains(&finding.rule.name) || finding.explains_repeats
}

/// The findings of the new text that the old one did not have, though lines and list items may have shifted.
pub fn added_findings(old: (&str, &[Diagnostic]), new: (&str, Vec<Diagnostic>)) -> Vec<Diagnostic> {
    let identity = |source: &str, finding: &Diagnostic| {
        let key: String =
            finding.key.iter().flat_map(|key| key.chars()).filter(|char| !char.is_ascii_digit()).collect();
        (finding.rule.name, key, finding.span.slice(source).to_owned())
    };
    let mut known = HashMap::<_, usize>::new();
    old.1.iter().for_each(|finding| *known.entry(identity(old.0, finding)).or_default() += 1);
    let is_new = |finding: &Diagnostic| {
        known.get_mut(&identity(new.0, finding)).filter(|count| **count > 0).map(|count| *count -= 1).is_none()
    };
    new.1.into_iter().filter(is_new).collect()
}

/// The items that `add` and `remove` start from.
fn as_list(path: &[Step], spec: Option<Spec>, current: Option<Value>) -> Option<Vec<Value>> {
    let spec = spec.filter(|spec| !spec.shapes.contains(Shapes::ANY) && spec.is_read());
    let default = || spec.and_then(|spec| default_list(path).or_else(|| spec.default_value()));
    match (current.filter(|current| *current != Value::Null).or_else(default).unwrap_or(Value::Null), spec) {
        (Value::List(items), _) => Some(items),
        (_, Some(spec)) if !spec.shapes.contains(Shapes::LIST) => None,
        (value, _) if value.is_empty() => Some(Vec::new()),
        (Value::String(text), _) if text.trim_start().starts_with('[') => {
            as_list(&[], None, Some(interpret::collection(&text)?))
        }
        (Value::String(text), Some(spec)) if spec.shapes.contains(Shapes::CSV) => {
            Some(text.split(',').map(|item| item.trim().into()).collect())
        }
        (Value::String(text), Some(spec)) if spec.lists(spec.values, &text) => Some(Vec::new()),
        (Value::String(text), Some(spec)) => Some(interpret::items(&text, &spec)),
        (single @ Value::Map(_), Some(spec)) if spec.shapes.contains(Shapes::MAP) && spec.any_child.is_none() => {
            Some(vec![single])
        }
        (single @ Value::Int(_), Some(_)) => Some(vec![single]),
        _ => None,
    }
}

/// Whether a list holds the arguments of a program, whose order matters and which may repeat.
pub(super) fn is_command_line(path: &[Step]) -> bool {
    path.last().and_then(Step::name).is_some_and(|name| name.ends_with("args"))
}

/// A chat id is the same item with and without quotes.
fn is_same_item(left: &Value, right: &Value) -> bool {
    matches!((left, right), (Value::Int(number), Value::String(text)) | (Value::String(text), Value::Int(number)) if number.to_string() == *text)
        || left == right
}

fn with_items(old: &[Value], items: Vec<Value>) -> Vec<Value> {
    items.into_iter().fold(old.to_vec(), |mut list, item| {
        list.extend((!list.iter().any(|other| is_same_item(other, &item))).then_some(item));
        list
    })
}

/// Arguments make sense only together: `-e B` is new although `-e A` is there.
fn with_run(old: &[Value], run: Vec<Value>) -> Vec<Value> {
    if find_run(old, &run).is_some() { old.to_vec() } else { [old, &run].concat() }
}

/// Where the items first stand in a row.
fn find_run(list: &[Value], run: &[Value]) -> Option<Range<usize>> {
    if run.is_empty() {
        return None;
    }
    let is_run = |window: &[Value]| window.iter().zip(run).all(|(item, wanted)| is_same_item(item, wanted));
    let start = list.windows(run.len()).position(is_run)?;
    Some(start..start + run.len())
}

/// The text without one run of arguments. Removing `-e B` leaves the `-e` of `-e A`.
fn remove_run(tree: &Tree, path: &KeyPath, mut items: Vec<Value>, run: &[Value]) -> Result<String, RequestError> {
    let Some(found) = find_run(&items, run) else { return Ok(tree.source().to_owned()) };
    let operations = match tree.root().find(path) {
        // The items are named one by one, so that of two equal ones the right one goes, with its comment.
        Some(list) if list.kind() == Kind::List && list.path() == *path => {
            list.items().skip(found.start).take(found.len()).map(|item| Operation::Remove(item.id())).collect()
        }
        _ => {
            items.drain(found);
            keys::assign(tree, path, Some(Value::List(items)))?
        }
    };
    Ok(edit::apply(tree, &operations)?)
}

fn without_items(old: &[Value], items: &[Value]) -> Vec<Value> {
    old.iter().filter(|other| !items.iter().any(|item| is_same_item(other, item))).cloned().collect()
}

/// `model: NAME` is short for `model: {default: NAME}`. Writing in one form must not lose what the other holds.
fn with_shorthand(tree: &Tree, root: Option<Spec>, path: KeyPath, value: Option<Value>) -> (KeyPath, Option<Value>) {
    let short_form = |path: &[Step]| {
        let spec = root?.find(path).filter(|spec| spec.shapes.intersects(Shapes::TEXT))?;
        Some((spec.shorthand?, tree.root().find(path).filter(|node| !node.is_empty())?.resolved()))
    };
    let Some(new) = &value else {
        let is_short = |parent| {
            short_form(parent).is_some_and(|(name, node)| node.is_scalar() && path.last() == Some(&name.into()))
        };
        let parent = path.split_last().map(|(_, parent)| parent).filter(|&parent| is_short(parent));
        return (parent.map_or(path.clone(), KeyPath::from), None);
    };
    if let Some((name, _)) = short_form(&path).filter(|(_, node)| !node.is_scalar() && !new.is_collection()) {
        return (path.join(name), value);
    }
    match path.split_last().and_then(|(last, parent)| Some((last.name()?, parent, short_form(parent)?))) {
        Some((last, parent, (name, node))) if node.is_scalar() && last == name => (parent.into(), value),
        Some((last, parent, (name, node))) if node.is_scalar() => {
            (parent.into(), Some(Value::map([(name, node.value()), (last, new.clone())])))
        }
        _ => (path, value),
    }
}
