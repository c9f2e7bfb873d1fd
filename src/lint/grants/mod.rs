//! Where one config lets the agent do or reach more than another, by the catalogue's marks.
//!
//! In doubt, a change counts: a needless objection costs the user an `--unsafe`, and a missing one a safeguard.

mod tools;

use rustc_hash::FxHashSet;

use super::{Dialect, interpret};
use crate::catalog::{Format, Shapes, Spec, Traits};
use crate::model::Effective;
use crate::yaml::{KeyPath, Mapping, Step, Value};

/// The keys at which `new` may allow more than `old`.
/// `effective` gives the release and the variables.
pub fn between(dialect: &Dialect, effective: &Effective, old: &Value, new: &Value) -> Vec<KeyPath> {
    let Some(root) = effective.root().spec else { return Vec::new() };
    let mut comparison = Comparison { path: KeyPath::default(), found: Vec::new() };
    comparison.compare(root, Some(old), Some(new));
    if dialect.is_hermes_config() {
        tools::judge(effective, old, new, &mut comparison.found);
        comparison.found.extend(unlisted_roots(root, old, new));
        comparison.found.extend(other_preset(old, new));
    }
    comparison.found
}

/// Whether this key grants with any new value, whatever the rest of the file says.
pub fn by_mark(effective: &Effective, key: &[Step], old: Option<&Value>, new: &Value) -> bool {
    let Some(spec) = effective.root().spec.and_then(|root| root.find(key)) else { return false };
    // For these, it matters what a further fix makes of the value, or what the platform has by default.
    let has_direction = spec.strictest.is_some()
        || spec.traits.contains(Traits::DENIES)
        || spec.item.is_some_and(|item| item.format == Some(Format::Toolset));
    spec.is_read() && spec.traits.contains(Traits::GRANTS) && !has_direction && allows_more(spec, old, Some(new))
}

/// A model's name does not choose the host, except under the provider `moa`, where it names a preset of providers.
fn other_preset(old: &Value, new: &Value) -> Option<KeyPath> {
    let model = KeyPath::from_names(["model"]);
    let is_moa = new.get(&model.join("provider"))?.as_str()?.trim().eq_ignore_ascii_case("moa");
    (is_moa && old.get(&model) != new.get(&model)).then_some(model)
}

/// The gateway exports any other root scalar as a variable, and any other root mapping may be a plugin's platform.
fn unlisted_roots(root: Spec, old: &Value, new: &Value) -> Vec<KeyPath> {
    let mut found = Vec::new();
    for (key, value) in entries(Some(new)).into_iter().flatten() {
        let name = key.name();
        let is_changed = entries(Some(old)).and_then(|old| old.get(key)) != Some(value);
        if root.named(&name).is_none() && !name.starts_with("x-") && is_changed {
            found.push(KeyPath::from_names([name.as_str()]));
        }
    }
    found
}

struct Comparison {
    path: KeyPath,
    found: Vec<KeyPath>,
}

impl Comparison {
    /// A value of `None` is absent.
    fn compare(&mut self, spec: Spec, old: Option<&Value>, new: Option<&Value>) {
        let is_read = spec.base.history().any(|key| key.is_read()) || spec.since.is_some();
        if old == new || !is_read {
            return;
        }
        let long_forms = [old, new].map(|value| long_form(spec, value?));
        let (old, new) = (long_forms[0].as_ref().or(old), long_forms[1].as_ref().or(new));
        if spec.traits.contains(Traits::GRANTS) && allows_more(spec, old, new) {
            self.found.push(self.path.clone());
            return;
        }
        self.compare_entries(spec, entries(old), entries(new));
        if let Some(item) = spec.item().filter(|_| !spec.traits.contains(Traits::GRANTS)) {
            let (old, new) = (items(old), items(new));
            for index in 0..old.len().max(new.len()) {
                self.path.0.push(Step::Index(index));
                self.compare(item, old.get(index), new.get(index));
                self.path.0.pop();
            }
        }
    }

    fn compare_entries(&mut self, spec: Spec, old: Option<&Mapping>, new: Option<&Mapping>) {
        if !spec.shapes.intersects(Shapes::MAP | Shapes::ANY) {
            return;
        }
        let old_names = old.into_iter().flat_map(Mapping::keys);
        let new_names = new.into_iter().flat_map(Mapping::keys);
        for name in old_names.chain(new_names.filter(|name| !old.is_some_and(|old| old.contains_key(*name)))) {
            let (old, new) = (old.and_then(|old| old.get(name)), new.and_then(|new| new.get(name)));
            if old == new {
                continue;
            }
            let name = name.name();
            self.path.0.push(Step::from(name.as_str()));
            match spec.child(&name) {
                Some(child) => self.compare(child, old, new),
                // A key that the catalogue does not list may do anything where its mapping is open.
                None if spec.traits.contains(Traits::GRANTS) && !spec.is_closed() => self.found.push(self.path.clone()),
                None => {}
            }
            self.path.0.pop();
        }
    }
}

/// The section that a text is short for, as `model: NAME` is.
fn long_form(spec: Spec, value: &Value) -> Option<Value> {
    let name = spec.shorthand?;
    let is_short = spec.shapes.intersects(Shapes::TEXT) && value.as_str().is_some_and(|text| !text.is_empty());
    is_short.then(|| Value::map([(name, value.clone())]))
}

/// For a key that grants, with two values that differ. What is inside a section is left to its keys.
fn allows_more(spec: Spec, old: Option<&Value>, new: Option<&Value>) -> bool {
    let (old, new) = (old.filter(|old| !is_as_absent(spec, old)), new.filter(|new| !is_as_absent(spec, new)));
    let is_section =
        |value: Option<&Value>| spec.shapes.contains(Shapes::MAP) && matches!(value, None | Some(Value::Map(_)));
    if old == new || (is_section(old) && is_section(new)) {
        return false;
    }
    if spec.traits.contains(Traits::DENIES) {
        return denies_less(spec, old, new);
    }
    let strictest = spec.strictest.and_then(Value::from_json_text);
    let mut on_each = spec.release.each().map(|release| new.cloned().or_else(|| spec.on(release).default_value()));
    strictest.is_none() || on_each.any(|value| value != strictest)
}

/// Whether writing this value is the same as leaving the key out.
fn is_as_absent(spec: Spec, value: &Value) -> bool {
    let default = spec.default.and_then(Value::from_json_text);
    match value {
        // An empty list is a value: it may mean "none" where no list means "all".
        Value::List(_) => value.is_empty() && default.as_ref() == Some(value),
        // A reader that fails on it takes the entries around it down too.
        Value::Null | Value::String(_) if spec.traits.intersects(Traits::NULL_CRASHES | Traits::BLANK_CRASHES) => false,
        _ => value.is_empty() && default.is_none_or(|default| default.is_empty()),
    }
}

fn denies_less(spec: Spec, old: Option<&Value>, new: Option<&Value>) -> bool {
    let denied: FxHashSet<String> = denied_by(spec, new).into_iter().collect();
    let holds_names = spec.item.is_some_and(|item| matches!(item.format, Some(Format::Toolset | Format::Id)));
    // Several names in one text never matched anything, and nor did a pattern that kept its quotation marks.
    let never_matched = |item: &str| {
        item.starts_with(['“', '‘'])
            || interpret::collection(item).is_some()
            || (holds_names && item.contains(interpret::SEPARATORS))
    };
    denied_by(spec, old).iter().any(|item| !denied.contains(item) && !never_matched(item))
}

fn denied_by(spec: Spec, list: Option<&Value>) -> Vec<String> {
    let text = match list {
        Some(Value::List(items)) => return items.iter().map(Value::to_python_text).collect(),
        None | Some(Value::Map(_)) => return Vec::new(),
        Some(scalar) => scalar.to_python_text(),
    };
    if spec.shapes.contains(Shapes::CSV) && interpret::collection(&text).is_none() {
        text.split(',').map(|item| item.trim().to_owned()).collect()
    } else if spec.shapes.intersects(Shapes::TEXT) {
        vec![text]
    } else if text.contains('*') {
        // Python walks a string a character at a time, and a lone `*` matches everything.
        vec!["*".to_owned()]
    } else {
        Vec::new()
    }
}

fn entries(value: Option<&Value>) -> Option<&Mapping> {
    if let Some(Value::Map(entries)) = value { Some(entries) } else { None }
}

fn items(value: Option<&Value>) -> &[Value] {
    if let Some(Value::List(items)) = value { items } else { &[] }
}
