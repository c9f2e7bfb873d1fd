//! Data as Python holds it after loading, apart from any text.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Step, Type, scalar, write};

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    String(String),
    /// A date, or an integer too long for `Int`, as it is spelled.
    Verbatim(String),
    List(Vec<Value>),
    Map(Mapping),
}

/// Keeps the order of its keys, and compares without regard to it.
pub type Mapping = IndexMap<MapKey, Value, FxBuildHasher>;

/// A key of a mapping. As in Python, `1`, `1.0` and `true` are one key.
#[derive(Clone, Debug)]
pub struct MapKey(pub Value);

impl Value {
    /// The value of a scalar. One that PyYAML cannot construct stays text; the `syntax` rule reports it.
    pub fn scalar(text: &str, kind: Type) -> Value {
        scalar::construct(text, kind).unwrap_or_else(|| Value::from(text))
    }

    /// A mapping as PyYAML builds it: the last duplicate wins, and merged keys fill only the gaps.
    /// A key of `None` stands for `<<`.
    pub fn mapping(entries: impl IntoIterator<Item = (Option<Value>, Value)>) -> Value {
        let entries = entries.into_iter();
        let mut own = Mapping::with_capacity_and_hasher(entries.size_hint().0, FxBuildHasher);
        let mut merged = Vec::new();
        for entry in entries {
            match entry {
                (Some(key), value) => drop(own.insert(MapKey(key), value)),
                (None, Value::List(sources)) => merged.extend(sources.into_iter().rev()),
                (None, source) => merged.push(source),
            }
        }
        for source in merged.into_iter().rev() {
            let Value::Map(source) = source else { continue };
            for (key, value) in source {
                own.entry(key).or_insert(value);
            }
        }
        Value::Map(own)
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
        Value::Map(entries.into_iter().map(|(key, value)| (MapKey::from(key), value)).collect())
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self, Value::List(_) | Value::Map(_))
    }

    /// Null, `""`, `[]` or `{}`: nothing that anybody would miss.
    pub fn is_empty(&self) -> bool {
        match self {
            Value::Null => true,
            Value::String(text) => text.is_empty(),
            Value::List(items) => items.is_empty(),
            Value::Map(entries) => entries.is_empty(),
            _ => false,
        }
    }

    /// The child at one step of a path. A name also finds a key that is no string, such as a chat id.
    pub fn child(&self, step: &Step) -> Option<&Value> {
        match (self, step) {
            (Value::List(items), Step::Index(index)) => items.get(*index),
            (Value::Map(entries), Step::Name(name)) => entries.get(&MapKey::named(name, entries)),
            _ => None,
        }
    }

    pub fn get(&self, path: &[Step]) -> Option<&Value> {
        path.iter().try_fold(self, Value::child)
    }

    /// What Python's `str()` makes of a scalar, and flow YAML for a collection.
    pub fn to_python_text(&self) -> String {
        match self {
            Value::Null => "None".into(),
            Value::Bool(true) => "True".into(),
            Value::Bool(false) => "False".into(),
            Value::String(text) => text.clone(),
            other => write::flow(other, write::Quoting::default()),
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::{Number, Value as Json};
        let number = |number: Option<Number>| number.map_or_else(|| self.to_python_text().into(), Json::Number);
        match self {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(*flag),
            Value::Int(int) => number(Number::from_i128(*int)),
            Value::Float(float) => number(Number::from_f64(*float)),
            Value::String(text) | Value::Verbatim(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Value::to_json).collect(),
            Value::Map(entries) => entries.iter().map(|(key, value)| (key.name(), value.to_json())).collect(),
        }
    }

    pub fn from_json_text(text: &str) -> Option<Value> {
        serde_json::from_str::<serde_json::Value>(text).ok().map(Value::from)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::String(text.to_owned())
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Value {
        use serde_json::Value as Json;
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(flag),
            Json::Number(number) => {
                number.as_i128().map_or_else(|| Value::Float(number.as_f64().unwrap_or(f64::NAN)), Value::Int)
            }
            Json::String(text) => Value::String(text),
            Json::Array(items) => Value::List(items.into_iter().map(Value::from).collect()),
            Json::Object(entries) => {
                Value::Map(entries.into_iter().map(|(key, value)| (MapKey(Value::String(key)), value.into())).collect())
            }
        }
    }
}

/// Stricter than Python: `1`, `1.0` and `true` all differ, and NaN equals itself.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(left), Value::Bool(right)) => left == right,
            (Value::Int(left), Value::Int(right)) => left == right,
            (Value::Float(left), Value::Float(right)) => left == right || (left.is_nan() && right.is_nan()),
            (Value::String(left), Value::String(right)) | (Value::Verbatim(left), Value::Verbatim(right)) => {
                left == right
            }
            (Value::List(left), Value::List(right)) => left == right,
            (Value::Map(left), Value::Map(right)) => left == right,
            _ => false,
        }
    }
}

impl MapKey {
    /// The key of `entries` that a step of a path names, or else a new string key.
    pub fn named(name: &str, entries: &Mapping) -> MapKey {
        let (text, typed) = (MapKey::from(name), MapKey(Value::scalar(name, scalar::resolve_plain(name))));
        if !entries.contains_key(&text) && entries.contains_key(&typed) { typed } else { text }
    }

    pub fn name(&self) -> String {
        self.0.as_str().map_or_else(|| write::flow(&self.0, write::Quoting::default()), str::to_owned)
    }

    fn as_whole_number(&self) -> Option<i128> {
        match self.0 {
            Value::Bool(flag) => Some(flag.into()),
            Value::Int(int) => Some(int),
            Value::Float(float) if float.fract() == 0.0 && float.abs() < 1e38 => Some(float as i128),
            _ => None,
        }
    }
}

impl From<&str> for MapKey {
    fn from(name: &str) -> MapKey {
        MapKey(Value::from(name))
    }
}

impl PartialEq for MapKey {
    fn eq(&self, other: &MapKey) -> bool {
        self.as_whole_number().map_or_else(|| self.0 == other.0, |number| other.as_whole_number() == Some(number))
    }
}

impl Eq for MapKey {}

impl Hash for MapKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match (self.as_whole_number(), &self.0) {
            (Some(number), _) => number.hash(state),
            (_, Value::String(text) | Value::Verbatim(text)) => text.hash(state),
            (_, Value::Float(float)) if !float.is_nan() => float.to_bits().hash(state),
            (_, Value::List(items)) => items.iter().for_each(|item| MapKey(item.clone()).hash(state)),
            // Equal mappings may differ in order, so their keys are hashed one by one and summed.
            (_, Value::Map(entries)) => {
                let hash_of = |key| std::hash::BuildHasher::hash_one(&FxBuildHasher, key);
                entries.keys().map(hash_of).fold(0, u64::wrapping_add).hash(state);
            }
            _ => {}
        }
    }
}
