//! The paths of single settings in nested data.

use indexmap::IndexSet;

use crate::catalog::{Shapes, Spec, Status};
use crate::model::Effective;
use crate::yaml::{KeyPath, Step, Value};

pub type Paths = IndexSet<KeyPath>;

/// Those that the files write, each under its main name. The stamp and the holders of anchors are no settings.
pub fn written(effective: &Effective) -> Paths {
    let root = effective.root();
    let holds_anchors = |name: &str| {
        let is_unknown = root.spec.is_some_and(|spec| spec.named(name).is_none());
        let is_aliased = || root.get(name).origin().is_some_and(|it| it.node.subtree().any(|node| node.is_aliased()));
        is_unknown && (name.starts_with("x-") || is_aliased())
    };
    let mut data = root.written_value().unwrap_or(Value::Null);
    if let Value::Map(sections) = &mut data {
        sections.retain(|name, _| !holds_anchors(&name.name()));
    }
    of_settings(&data, root.spec)
}

/// Those that have a default.
pub fn with_defaults(effective: &Effective) -> Paths {
    let root = effective.root();
    let mut paths = of_settings(&root.default().unwrap_or(Value::Null), root.spec);
    let is_alias = |spec: Spec| matches!(spec.on_newest().status, Status::AliasOf(_));
    let has_alias = |path: &KeyPath| {
        (1..=path.len()).any(|depth| root.spec.and_then(|it| it.find(&path[..depth])).is_some_and(is_alias))
    };
    paths.retain(|path| !has_alias(path));
    paths.sort_by_cached_key(KeyPath::to_string);
    paths
}

fn of_settings(data: &Value, spec: Option<Spec>) -> Paths {
    let mut paths = leaves(data, spec);
    paths.shift_remove(&KeyPath::from_names(["_config_version"]));
    paths
}

/// A list of scalars is one setting, and a list of mappings has those of each item.
pub fn leaves(data: &Value, spec: Option<Spec>) -> Paths {
    let mut paths = Paths::new();
    collect(data, spec, &mut KeyPath::default(), &mut paths);
    paths.shift_remove(&KeyPath::default());
    paths
}

fn collect(value: &Value, spec: Option<Spec>, path: &mut KeyPath, paths: &mut Paths) {
    let children: Vec<(Step, &Value)> = match value {
        Value::Map(entries) => entries.iter().map(|(key, value)| (Step::Name(key.name()), value)).collect(),
        Value::List(items) if items.iter().all(|item| matches!(item, Value::Map(_))) => {
            items.iter().enumerate().map(|(index, item)| (Step::Index(index), item)).collect()
        }
        _ => Vec::new(),
    };
    if children.is_empty() {
        paths.extend(leaf(value, spec, path));
    }
    for (step, child) in children {
        let spec = spec.and_then(|spec| spec.step(&step));
        path.0.push(step);
        collect(child, spec, path, paths);
        path.0.pop();
    }
}

/// A bare value in place of a section stands for one of its keys, and an empty section for none.
fn leaf(value: &Value, spec: Option<Spec>, path: &KeyPath) -> Option<KeyPath> {
    let Some(section) = spec.filter(|spec| !spec.children.is_empty() && spec.shapes.contains(Shapes::MAP)) else {
        return Some(path.clone());
    };
    match value {
        _ if value.is_empty() => None,
        Value::Bool(_) if !section.values.is_empty() => Some(path.clone()),
        Value::Bool(_) if section.shapes.intersects(Shapes::BOOLEAN) && section.named("enabled").is_some() => {
            Some(path.join("enabled"))
        }
        Value::String(_) if let Some(name) = section.shorthand.filter(|_| section.shapes.intersects(Shapes::TEXT)) => {
            Some(path.join(name))
        }
        _ => Some(path.clone()),
    }
}

/// Of a path and one below it, only the latter says what differs.
pub fn without_sections(mut paths: Paths) -> Paths {
    let sections: Paths = paths.iter().flat_map(|path| (1..path.len()).map(|depth| path[..depth].into())).collect();
    paths.retain(|path| !sections.contains(path));
    paths
}
