//! The value of a key as the agent reads it: the file's, over the defaults.

use crate::catalog::{Catalog, Shapes, Status, toolsets};
use crate::yaml::{KeyPath, Step, Value};

#[derive(Debug, PartialEq)]
pub enum Origin {
    File,
    /// The file sets it under this other name.
    Alias(KeyPath),
    Default,
}

/// `None` if the file lacks the key and the catalogue does not know it.
pub fn read(data: &Value, path: &[Step], catalog: Option<&Catalog>) -> Option<(Value, Origin)> {
    let spec = catalog.and_then(|catalog| catalog.find(path)).filter(|spec| spec.is_read() || spec.default.is_some());
    // The defaults of an entry that the user names hold only once there is such an entry.
    let parent_exists = || path.split_last().is_some_and(|(_, parent)| data.get(parent).is_some());
    let default = catalog.and_then(|catalog| {
        let own = || {
            spec.filter(|_| parent_exists() && path.last().is_some_and(|step| step.name().is_some()))?.default_value()
        };
        default_at(catalog, path).or_else(own).or_else(|| spec.and(bundle_default(path)))
    });
    if let Some(value) = data.get(path) {
        let is_void = *value == Value::Null && matches!(default, Some(Value::Map(_)));
        return Some((merged(default, value.clone()), if is_void { Origin::Default } else { Origin::File }));
    }
    let aliased = catalog.into_iter().flat_map(|catalog| aliases(catalog, path));
    let is_usable =
        |alias: &KeyPath, value: &Value| !(value.is_empty() || (path.starts_with(alias) && value.is_collection()));
    if let Some((value, alias)) = aliased
        .filter_map(|alias| Some((data.get(&alias).filter(|value| is_usable(&alias, value))?.clone(), alias)))
        .next()
    {
        return Some((merged(default, value), Origin::Alias(alias)));
    }
    // An index that the file's own list lacks is not filled from the default list.
    let replaces_default = (1..path.len())
        .any(|depth| matches!(data.get(&path[..depth]), Some(Value::List(_))) && data.get(&path[..=depth]).is_none());
    let is_item = matches!(path.last(), Some(Step::Index(_)));
    default
        .filter(|_| !replaces_default)
        .or(spec.filter(|_| !is_item && !replaces_default).map(|_| Value::Null))
        .map(|value| (value, Origin::Default))
}

/// A platform without a list of toolsets has its bundle.
pub fn bundle_default(path: &[Step]) -> Option<Value> {
    let [Step::Name(section), Step::Name(platform)] = path else { return None };
    (section == "platform_toolsets").then(|| Value::List(vec![Value::String(toolsets::default_bundle(platform))]))
}

fn default_at(catalog: &Catalog, path: &[Step]) -> Option<Value> {
    let (mut key, mut rest) = (catalog.root, path);
    while let Some((child, tail)) = rest.split_first().and_then(|(step, tail)| Some((key.named(step.name()?)?, tail))) {
        (key, rest) = (child, tail);
    }
    if rest.is_empty() {
        crate::catalog::Spec::new(key).default_value()
    } else {
        Value::from_json_text(key.default?)?.get(rest).cloned()
    }
}

/// The other paths at which the file may set this key: a bare value in place of its section, a sibling, a root key.
fn aliases(catalog: &Catalog, path: &[Step]) -> Vec<KeyPath> {
    let Some((last, parent)) = path.split_last() else { return Vec::new() };
    let wanted = KeyPath::from(path).to_string();
    let is_short =
        catalog.find(parent).is_some_and(|spec| spec.shorthand == last.name() && spec.shapes.intersects(Shapes::TEXT));
    let beside = |place: &[Step]| {
        let children = catalog.find(place).map_or(&[][..], |spec| spec.children).iter();
        let alike = children.filter(|(_, key)| matches!(key.status, Status::AliasOf(target) if target == wanted));
        alike.map(|&(name, _)| KeyPath::from(place).join(name)).collect::<Vec<_>>()
    };
    [Vec::from_iter(is_short.then(|| parent.into())), beside(parent), beside(&[])].concat()
}

/// As Hermes lays one config over another: mappings merge, null leaves a mapping alone, and all else replaces.
pub fn merged(below: Option<Value>, above: Value) -> Value {
    match (below, above) {
        (Some(Value::Map(mut entries)), Value::Map(more)) => {
            for (key, value) in more {
                let value = merged(entries.get(&key).cloned(), value);
                entries.insert(key, value);
            }
            Value::Map(entries)
        }
        (Some(map @ Value::Map(_)), Value::Null) => map,
        (_, above) => above,
    }
}
