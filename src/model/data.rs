//! A setting as plain data, with everything below it.

use indexmap::IndexSet;

use super::aliases::UsedIf;
use super::effective::Alias;
use super::{Setting, Written, platform};
use crate::catalog::{Shapes, Status};
use crate::yaml::{Entry, MapKey, Mapping, Step, Value};

impl<'t> Setting<'_, 't> {
    /// The whole value, with the defaults filled in. References are left as they are written.
    pub fn value(&self) -> Option<Value> {
        self.value_as(&|written| written.node.value())
    }

    /// Likewise, with each written part made a value by `read`, which may mask it.
    pub fn value_as(&self, read: &dyn Fn(Written<'t>) -> Value) -> Option<Value> {
        // A bare value in a weaker file has replaced the defaults already.
        let has_defaults = self.shadows().iter().all(|shadow| shadow.is_map() || shadow.value().is_null())
            || self.sources().is_empty();
        let Some(written) = self.written_as(read) else { return self.default() };
        let mut value = merged(self.default().filter(|_| has_defaults), written);
        // Where two files meet in one section, the order of all three layers matters, and its own setting knows that.
        if let (Value::Map(entries), [strong, weak, ..]) = (&mut value, self.sources()) {
            for name in strong.value().entries().map(Entry::name).filter(|name| weak.value().entry(name).is_some()) {
                let child = self.get(name);
                let is_section =
                    child.spec.is_some_and(|spec| spec.status == Status::Read && spec.shapes.contains(Shapes::MAP));
                if is_section
                    && let (Some(own), Some(merged)) = (child.value_as(read), entries.get_mut(&MapKey::from(name)))
                {
                    *merged = own;
                }
            }
        }
        Some(value)
    }

    /// The value as far as the files set it, with each key under its main name.
    pub fn written_value(&self) -> Option<Value> {
        self.written_as(&|written| written.node.value())
    }

    pub(super) fn written_as(&self, read: &dyn Fn(Written<'t>) -> Value) -> Option<Value> {
        let mut value = self.kept_short_form().map(|&short| read(short));
        if value.is_some() {
            self.as_section(&mut value);
        }
        for &source in self.sources().iter().rev() {
            let mut own = Some(read(source));
            if !source.is_map() && self.is_section_in_overlay() {
                let entries = self.as_section(&mut own);
                if entries.is_empty() && self.pins_empty_name(source) {
                    entries.insert(MapKey::from("default"), read(source));
                }
            }
            value = own.map(|own| merged(value, own));
        }
        if self.path.is_empty()
            && let model = self.get("model")
            && model.is_section_in_overlay()
        {
            self.as_section(&mut value).extend(model.written_as(read).map(|own| (MapKey::from("model"), own)));
        }
        let depth = self.path.len();
        let inside = |alias: &&Alias| alias.main.len() > depth && alias.main.starts_with(&self.path);
        // It matters under which of its two names a platform's block stands.
        let is_renamed = |alias: &&Alias| alias.precedence.used_if != UsedIf::Merged;
        let aliases: Vec<&Alias> = self.effective.aliases().iter().filter(inside).filter(is_renamed).collect();
        for name in IndexSet::<&Step>::from_iter(aliases.iter().map(|alias| &alias.main[depth])) {
            let child = self.step(name);
            if let Some(own) = child.written_as(read).filter(|_| child.has_alias_in_force()) {
                self.as_section(&mut value).insert(MapKey::from(child.name()), own);
            }
        }
        for alias in aliases.iter().filter(|alias| alias.path.len() > depth && alias.path.starts_with(&self.path)) {
            remove(value.as_mut(), &alias.path[depth..]);
        }
        platform::resolve_section(self, &mut value, read);
        value
    }

    fn has_alias_in_force(&self) -> bool {
        let inside = self.effective.aliases().iter().filter(|alias| alias.main.starts_with(&self.path));
        inside.into_iter().any(|alias| self.effective.find(&alias.main).sources().iter().any(|it| it.is(alias.written)))
    }

    /// `value` as a mapping, in which a short form has become its key.
    pub(super) fn as_section<'v>(&self, value: &'v mut Option<Value>) -> &'v mut Mapping {
        let entries = match value.take() {
            Some(Value::Map(entries)) => entries,
            bare => {
                let short = self.spec.and_then(|spec| spec.shorthand).zip(bare.filter(|bare| !bare.is_empty()));
                short.map(|(name, bare)| (MapKey::from(name), bare)).into_iter().collect()
            }
        };
        match value.insert(Value::Map(entries)) {
            Value::Map(entries) => entries,
            _ => unreachable!("it was just made a mapping"),
        }
    }
}

pub(super) fn remove(value: Option<&mut Value>, path: &[Step]) {
    let (Some(Value::Map(entries)), [Step::Name(name), rest @ ..]) = (value, path) else { return };
    if rest.is_empty() {
        entries.shift_remove(&MapKey::from(name.as_str()));
    } else {
        remove(entries.get_mut(&MapKey::from(name.as_str())), rest);
    }
}

/// `_deep_merge`, on data.
fn merged(below: Option<Value>, above: Value) -> Value {
    match (below, above) {
        (Some(Value::Map(mut entries)), Value::Map(more)) => {
            for (key, value) in more {
                let below = entries.get_mut(&key).map(|below| std::mem::replace(below, Value::Null));
                entries.insert(key, merged(below, value));
            }
            Value::Map(entries)
        }
        (Some(map @ Value::Map(_)), Value::Null) => map,
        (_, above) => above,
    }
}
