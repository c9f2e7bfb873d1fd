//! One spelling for all the values that a key's reader takes alike, so that they can be compared.

use super::Setting;
use crate::catalog::{Format, Shapes, Spec, Traits};
use crate::yaml::{Value, scalar};

impl Setting<'_, '_> {
    /// What the newest candidate makes of the value, or of the variable that overrides it. It may be a secret.
    pub fn meaning(&self) -> Value {
        let overriding = self.overriding_variable().map(|(_, variable)| from_variable(&variable.value));
        meaning(self.spec, overriding.or_else(|| self.value()).unwrap_or(Value::Null))
    }

    /// Whether no other value would allow more.
    pub fn is_at_loosest(&self) -> bool {
        self.spec.and_then(|spec| spec.loosest).is_some_and(|word| self.meaning().as_str() == Some(word))
    }

    pub fn is_as_default(&self) -> bool {
        self.meaning() == meaning(self.spec, self.default().unwrap_or(Value::Null))
    }
}

fn from_variable(text: &str) -> Value {
    scalar::read_bool(text).map_or_else(|| text.into(), Value::Bool)
}

/// Whatever is empty becomes null, but for a list in which that means "none" and not "the usual".
pub fn meaning(spec: Option<Spec>, value: Value) -> Value {
    let Some(spec) = spec.map(Spec::on_newest) else { return value };
    let takes = |shapes| spec.shapes.intersects(shapes);
    match value {
        Value::List(items) if items.is_empty() && is_none_if_empty(spec) => Value::List(items),
        value if value.is_empty() => Value::Null,
        Value::List(items) => list(spec, items),
        Value::Map(entries) => {
            let of_entry = |(key, value): (crate::yaml::MapKey, Value)| {
                let value = meaning(spec.child(&key.name()), value);
                (key, value)
            };
            Value::Map(entries.into_iter().map(of_entry).collect())
        }
        Value::String(text) => of_text(spec, text),
        Value::Bool(false) if takes(Shapes::BOOLEAN) && spec.lists(spec.values, "off") => "off".into(),
        Value::Bool(true) if takes(Shapes::BOOLEAN) && spec.lists(spec.values, "on") => "on".into(),
        Value::Float(number) if takes(Shapes::NUMERIC) && number.fract() == 0.0 => Value::Int(number as i128),
        Value::Int(_) | Value::Float(_) if takes(Shapes::NUMERIC) => value,
        Value::Int(number @ (0 | 1)) if takes(Shapes::BOOL | Shapes::BOOL_WORD) => Value::Bool(number == 1),
        Value::Int(_) | Value::Float(_) if takes(Shapes::STRING | Shapes::CSV) => of_text(spec, value.to_python_text()),
        value => value,
    }
}

fn is_none_if_empty(spec: Spec) -> bool {
    let selects = spec.item.is_some_and(|item| item.format == Some(Format::Toolset));
    let has_default = spec.default.is_some_and(|default| default != "[]");
    !spec.traits.intersects(Traits::DENIES | Traits::EMPTY_ADMITS)
        && (selects || has_default || (spec.traits.contains(Traits::GRANTS) && spec.default.is_none()))
}

fn list(spec: Spec, items: Vec<Value>) -> Value {
    let mut items = Vec::from_iter(items.into_iter().map(|item| meaning(spec.item(), item)));
    let holds_names = spec.item.is_some_and(|item| matches!(item.format, Some(Format::Toolset | Format::Id)));
    if holds_names || spec.traits.intersects(Traits::DENIES | Traits::EMPTY_ADMITS) {
        items.sort_by_cached_key(Value::to_python_text);
        items.dedup();
    }
    Value::List(items)
}

fn of_text(spec: Spec, text: String) -> Value {
    let takes = |shapes| spec.shapes.intersects(shapes);
    if let Some(&word) = spec.values.iter().find(|word| spec.lists(std::slice::from_ref(word), &text)) {
        return word.into();
    }
    if let Some(decoded) = Value::from_json_text(&text).filter(|value| takes(Shapes::JSON) && value.is_collection()) {
        return meaning(Some(spec), decoded);
    }
    if let Ok(number) = text.trim().parse::<f64>()
        && takes(Shapes::INT | Shapes::NUMBER)
    {
        return meaning(Some(spec), Value::Float(number));
    }
    match scalar::read_bool(text.trim()) {
        Some(flag) if takes(Shapes::BOOL_WORD) => meaning(Some(spec), Value::Bool(flag)),
        _ if spec.shapes == Shapes::BOOL => Value::Bool(true),
        _ if takes(Shapes::CSV) => list(spec, text.split(',').map(|item| item.trim().into()).collect()),
        _ if takes(Shapes::LIST) && takes(Shapes::TEXT) => list(spec, vec![text.as_str().into()]),
        _ => Value::String(text),
    }
}
