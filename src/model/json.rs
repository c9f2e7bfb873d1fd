//! JSON with spans, as Python's `json` reads it. Beyond the standard, that takes `NaN`, `Infinity` and half a surrogate pair.

use std::fmt;

use serde::Deserializer as _;
use serde::de::{MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::text::{self, Span};

/// What lies deeper is not looked into. Each level costs one more pass over its text.
const MAX_DEPTH: usize = 24;

/// What the code that opens the file puts up with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// It reads the file as `utf-8-sig`.
    pub bom: bool,
    /// It passes `strict=False`, which allows line breaks and tabs inside strings.
    pub control_characters: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Json {
    /// That of a string includes its quotes.
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    Array(Vec<Json>),
    /// As written, with any duplicates.
    Object(Vec<Member>),
    /// An array or an object below [`MAX_DEPTH`].
    TooDeep,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    pub span: Span,
    /// It quotes nothing from the text.
    pub reason: String,
}

impl Json {
    pub fn parse(source: &str, tolerance: Tolerance) -> Result<Json, SyntaxError> {
        let start = text::content_start(source);
        if start > 0 && !tolerance.bom {
            return Err(SyntaxError { span: Span::new(0, start), reason: "it begins with a byte order mark".into() });
        }
        let standard = standardised(source, tolerance);
        let reader = Reader { source, standard: &standard };
        let root = serde_json::from_str(&standard).and_then(|raw| reader.read(raw, 0));
        root.map_err(|error| reader.describe(&error))
    }

    /// Of two equal keys the last one counts.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    /// Empty unless this is an object.
    pub fn members(&self) -> &[Member] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    /// Empty unless this is an array.
    pub fn items(&self) -> &[Json] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(number) = self.value { Some(number) } else { None }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// As Python's `bool`.
    pub fn is_truthy(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::Bool(value) => *value,
            Value::Number(number) => *number != 0.0,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(members) => !members.is_empty(),
            Value::TooDeep => true,
        }
    }

    /// For a message: `a list`.
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "a list",
            Value::Object(_) => "an object",
            Value::TooDeep => "a collection",
        }
    }
}

/// The text with stand-ins of the same length for what only Python takes, so that offsets carry over.
fn standardised(source: &str, tolerance: Tolerance) -> String {
    let mut result = " ".repeat(text::content_start(source));
    let (mut in_string, mut is_escaped) = (false, false);
    while let Some(next) = source[result.len()..].chars().next() {
        let rest = &source[result.len()..];
        let sign_fits = |word: &str| word == "Infinity" || !result.ends_with('-');
        let word = ["NaN", "Infinity"].into_iter().find(|word| !in_string && rest.starts_with(word) && sign_fits(word));
        match word {
            Some(word) => result.push_str(&"0.000000"[..word.len()]),
            None if in_string && next < ' ' && tolerance.control_characters => result.push(' '),
            None => result.push(next),
        }
        in_string ^= next == '"' && !is_escaped;
        is_escaped = in_string && next == '\\' && !is_escaped;
    }
    result
}

struct Reader<'t> {
    source: &'t str,
    standard: &'t str,
}

impl<'t> Reader<'t> {
    fn span(&self, raw: &'t RawValue) -> Span {
        Span::new(0, raw.get().len()).shifted(raw.get().as_ptr().addr() - self.standard.as_ptr().addr())
    }

    fn read(&self, raw: &'t RawValue, depth: usize) -> serde_json::Result<Json> {
        let span = self.span(raw);
        let value = match raw.get().as_bytes()[0] {
            b'[' | b'{' if depth == MAX_DEPTH => Value::TooDeep,
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(raw.get())?;
                Value::Array(items.into_iter().map(|item| self.read(item, depth + 1)).collect::<Result<_, _>>()?)
            }
            b'{' => Value::Object(self.members(raw, depth + 1)?),
            b'"' => Value::String(self.string(span)?),
            b'n' => Value::Null,
            b't' => Value::Bool(true),
            b'f' => Value::Bool(false),
            _ => Value::Number(span.slice(self.source).parse().unwrap_or(f64::NAN)),
        };
        Ok(Json { span, value })
    }

    fn members(&self, object: &'t RawValue, depth: usize) -> serde_json::Result<Vec<Member>> {
        let mut members = Vec::new();
        for (key, value) in serde_json::Deserializer::from_str(object.get()).deserialize_map(RawMembers)? {
            let key_span = self.span(key);
            members.push(Member { key: self.string(key_span)?, key_span, value: self.read(value, depth)? });
        }
        Ok(members)
    }

    /// Asked for bytes, serde_json lets control characters and lone surrogates pass.
    fn string(&self, span: Span) -> serde_json::Result<String> {
        serde_json::Deserializer::from_str(span.slice(self.source)).deserialize_bytes(LossyString)
    }

    fn describe(&self, error: &serde_json::Error) -> SyntaxError {
        let above = self.standard.split_inclusive('\n').take(error.line().saturating_sub(1));
        let offset = (above.map(str::len).sum::<usize>() + error.column()).saturating_sub(1);
        let offset = if error.is_eof() { self.source.trim_end().len() } else { offset };
        let message = error.to_string();
        let reason = message.split(" at line ").next().unwrap_or_default().replace("EOF", "the file ends");
        SyntaxError { span: Span::of_char(self.source, self.source.floor_char_boundary(offset)), reason }
    }
}

struct RawMembers;

impl<'t> Visitor<'t> for RawMembers {
    type Value = Vec<(&'t RawValue, &'t RawValue)>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

struct LossyString;

impl Visitor<'_> for LossyString {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }
}
