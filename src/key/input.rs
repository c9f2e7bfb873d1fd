//! Reading the VALUE and ITEM arguments by the type of their key.

use crate::catalog::{Key, Shapes};
use crate::lint::interpret;
use crate::yaml::{Value, scalar};

/// The user's own word on how to read a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    String,
    Json,
}

/// None of these quotes the argument, which may be a secret.
#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("the value is not valid JSON")]
    Json(#[from] serde_json::Error),
    #[error("the value begins with a bracket but is no list or mapping; write it as JSON, or pass `--type string`")]
    Brackets,
    #[error("this key takes one value, as in `set agent.max_turns 60`; put a text with spaces in quotes")]
    TooMany,
}

#[derive(Clone, Debug)]
pub struct Arguments {
    pub texts: Vec<String>,
    pub forced: Option<ValueType>,
}

impl Arguments {
    /// The value for `set`.
    pub fn value(&self, key: Option<&Key>) -> Result<Value, InputError> {
        let key = key.filter(|key| !key.shapes.is_empty() && !key.shapes.contains(Shapes::ANY));
        match (self.texts.as_slice(), key) {
            ([text], Some(key))
                if self.forced.is_none()
                    && key.shapes.contains(Shapes::LIST)
                    && !key.shapes.intersects(Shapes::TEXT) =>
            {
                match text.trim() {
                    "" => Ok(Value::List(Vec::new())),
                    "null" => Ok(Value::Null),
                    text if text.starts_with('{') && key.shapes.contains(Shapes::MAP) => self.read(text, Some(key)),
                    _ => self.items(Some(key)).map(Value::List),
                }
            }
            ([text], _) => self.read(text, key),
            (_, Some(key)) if !key.shapes.contains(Shapes::LIST) => Err(InputError::TooMany),
            _ => self.items(key).map(Value::List),
        }
    }

    /// The items for a list. One argument may spell several.
    pub fn items(&self, list: Option<&Key>) -> Result<Vec<Value>, InputError> {
        let item = list.and_then(|list| list.item);
        match (self.texts.as_slice(), list) {
            ([text], _) if self.forced.is_none() && is_bracketed(text) && text.trim_start().starts_with('[') => {
                match interpret::collection(text).ok_or(InputError::Brackets)? {
                    Value::List(items) => Ok(items.into_iter().map(|value| conform(value, item)).collect()),
                    _ => Err(InputError::Brackets),
                }
            }
            ([text], _) if self.forced.is_none() && (text.starts_with("[\"") || text.starts_with("['")) => {
                Err(InputError::Brackets)
            }
            (texts, Some(list)) if self.forced.is_none() => {
                let parts = texts.iter().flat_map(|text| interpret::items(text, list));
                parts.map(|part| self.read(part.as_str().unwrap_or_default(), item)).collect()
            }
            (texts, _) => texts.iter().map(|text| self.read(text, item)).collect(),
        }
    }

    fn read(&self, text: &str, key: Option<&Key>) -> Result<Value, InputError> {
        let key = key.filter(|key| !key.shapes.contains(Shapes::ANY));
        let collection = || interpret::collection(text).map(|value| conform(value, key));
        match (self.forced, key) {
            (Some(ValueType::String), _) => Ok(text.into()),
            (Some(ValueType::Json), _) => Ok(serde_json::from_str::<serde_json::Value>(text)?.into()),
            (None, None) => Ok(Value::from_json_text(text).or_else(collection).unwrap_or(text.into())),
            (None, Some(key)) if key.shapes.intersects(Shapes::COLLECTION) && is_bracketed(text) => {
                collection().or(key.shapes.intersects(Shapes::TEXT).then(|| text.into())).ok_or(InputError::Brackets)
            }
            (None, Some(key)) => Ok(typed(text, key)),
        }
    }
}

fn is_bracketed(text: &str) -> bool {
    text.trim().starts_with(['[', '{']) && text.trim().ends_with([']', '}'])
}

/// A scalar in the type that its key takes. One that fits none stays text, for the linter to refuse with its reason.
fn typed(text: &str, key: &Key) -> Value {
    let takes = |shapes| key.shapes.intersects(shapes);
    let number = || {
        interpret::number(text, key.shapes)
            .filter(|number| number.is_certain && takes(Shapes::NUMERIC))
            .map(|number| number.value)
    };
    let flag = || {
        scalar::read_bool(text).or(matches!(text, "0" | "1").then_some(text == "1")).filter(|_| takes(Shapes::BOOLEAN))
    };
    match text {
        _ if key.lists(key.values, text) => text.into(),
        "null" | "~" if !takes(Shapes::TEXT) => Value::Null,
        _ => number().or_else(|| flag().map(Value::Bool)).unwrap_or(text.into()),
    }
}

/// Gives the scalars inside a collection their keys' types, so that `[--port, 8080]` holds two strings.
fn conform(value: Value, key: Option<&Key>) -> Value {
    let Some(key) = key.filter(|key| !key.shapes.contains(Shapes::ANY)) else { return value };
    match value {
        Value::List(items) => Value::List(items.into_iter().map(|item| conform(item, key.item)).collect()),
        Value::Map(entries) => {
            let conformed = entries.into_iter().map(|(name, value)| {
                let value = conform(value, key.named(&name.name()).or(key.any_child));
                (name, value)
            });
            Value::Map(conformed.collect())
        }
        Value::String(text) if !key.shapes.intersects(Shapes::TEXT) => typed(&text, key),
        Value::Int(_) | Value::Float(_) | Value::Bool(_) if key.shapes & !Shapes::COLLECTION == Shapes::STRING_ONLY => {
            Value::String(value.to_json().to_string())
        }
        value => value,
    }
}
