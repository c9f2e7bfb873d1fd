//! JSON and YAML as one kind of tree, with the place of every value.
//!
//! JSON has its own reader because the YAML parser refuses some of it, such as escaped surrogate pairs.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::de::{self, Deserializer as _};
use serde_json::value::RawValue;

use super::ReadError;
use crate::text::{self, ColumnUnit, LineIndex, Span};
use crate::yaml::{self, Kind, Limit, MAX_DEPTH, Node, Parsed};

pub struct Data {
    pub span: Span,
    pub content: Content,
}

pub enum Content {
    Text(String),
    /// A number, a boolean or null.
    Literal(serde_json::Value),
    List(Vec<Data>),
    Map(IndexMap<String, Member, FxBuildHasher>),
}

/// A value of a mapping, with the place of its key.
pub struct Member {
    pub key: Span,
    /// The earlier key of the same name, whose value is lost.
    pub overrides: Option<Span>,
    pub value: Data,
}

/// The documents of a file.
pub struct File<'s> {
    pub documents: Vec<Data>,
    /// Unless the file is JSON, which has no comments to read.
    pub yaml: Option<Parsed<'s>>,
}

pub fn read(source: &str) -> Result<File<'_>, ReadError> {
    let content = &source[text::content_start(source)..];
    let json_error = match serde_json::Deserializer::from_str(content).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(values) => {
            let documents = values.into_iter().map(|raw| from_json(source, raw, 0)).collect::<Result<_, _>>()?;
            return Ok(File { documents, yaml: None });
        }
        Err(error) => error,
    };
    let parsed = Parsed::new(source)?;
    let documents = match &parsed.tree {
        Ok(tree) => tree.documents().iter().map(|document| from_yaml(tree.node(document.root))).collect(),
        Err(_) if content.trim_start().starts_with(['{', '[']) => return Err(json_error.into()),
        Err(error) => {
            let at = LineIndex::new(source, ColumnUnit::Char).position(error.offset);
            return Err(ReadError::Yaml { reason: error.reason.clone(), line: at.line + 1, column: at.column + 1 });
        }
    };
    Ok(File { documents, yaml: Some(parsed) })
}

/// A raw value is a slice of the source, which gives its place.
fn json_span(source: &str, raw: &RawValue) -> Span {
    Span::new(0, raw.get().len()).shifted(raw.get().as_ptr().addr() - source.as_ptr().addr())
}

fn from_json(source: &str, raw: &RawValue, depth: usize) -> Result<Data, ReadError> {
    if depth > MAX_DEPTH {
        return Err(Limit::Depth.into());
    }
    let child = |raw| from_json(source, raw, depth + 1);
    let content = match raw.get().as_bytes()[0] {
        b'"' => Content::Text(json_text(raw)?),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(raw.get())?;
            Content::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
        }
        b'{' => {
            let mut members = IndexMap::default();
            for (key, value) in serde_json::Deserializer::from_str(raw.get()).deserialize_map(RawEntries)? {
                let name = json_text(key)?;
                let overrides = members.get(&name).map(|earlier: &Member| earlier.key);
                members.insert(name, Member { key: json_span(source, key), overrides, value: child(value)? });
            }
            Content::Map(members)
        }
        // A number beyond the range of a float is still JSON.
        _ => serde_json::from_str(raw.get()).map_or_else(|_| Content::Text(raw.get().to_owned()), Content::Literal),
    };
    Ok(Data { span: json_span(source, raw), content })
}

/// Keeps duplicates and the places of keys, which a map would lose.
struct RawEntries;

impl<'de> de::Visitor<'de> for RawEntries {
    type Value = Vec<(&'de RawValue, &'de RawValue)>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}

/// Read as bytes, a string may hold half a surrogate pair, as a message does that was cut in the middle of an emoji.
fn json_text(raw: &RawValue) -> serde_json::Result<String> {
    struct Lossy;
    impl de::Visitor<'_> for Lossy {
        type Value = String;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            // Half a pair arrives as three bad bytes, and becomes one character.
            let mend = |chunk: std::str::Utf8Chunk<'_>| {
                [chunk.valid(), if chunk.invalid() == [0xED] { "\u{fffd}" } else { "" }].concat()
            };
            Ok(bytes.utf8_chunks().map(mend).collect())
        }
    }
    serde_json::Deserializer::from_str(raw.get()).deserialize_bytes(Lossy)
}

fn from_yaml(node: Node) -> Data {
    let node = node.resolved();
    let content = match node.kind() {
        Kind::List => Content::List(node.items().map(from_yaml).collect()),
        Kind::Map => {
            let lost = node.written_entries().filter(|entry| entry.key.is_overridden());
            let lost: IndexMap<_, _> = lost.map(|entry| (entry.name(), entry.key.span())).collect();
            let member = |entry: yaml::Entry| {
                let overrides = lost.get(entry.name()).copied();
                (entry.name().to_owned(), Member { key: entry.key.span(), overrides, value: from_yaml(entry.value) })
            };
            Content::Map(node.entries().map(member).collect())
        }
        _ => match node.value().to_json() {
            serde_json::Value::String(text) => Content::Text(text),
            literal => Content::Literal(literal),
        },
    };
    Data { span: node.content_span(), content }
}

impl Data {
    pub fn member(&self, name: &str) -> Option<&Member> {
        if let Content::Map(members) = &self.content { members.get(name) } else { None }
    }

    pub fn get(&self, name: &str) -> Option<&Data> {
        self.member(name).map(|member| &member.value)
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, &Member)> {
        let members = if let Content::Map(members) = &self.content { Some(members) } else { None };
        members.into_iter().flatten().map(|(name, member)| (name.as_str(), member))
    }

    pub fn items(&self) -> &[Data] {
        if let Content::List(items) = &self.content { items } else { &[] }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Content::Text(text) = &self.content { Some(text) } else { None }
    }

    pub fn is_map(&self) -> bool {
        matches!(self.content, Content::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Content::List(_))
    }

    pub fn is_true(&self) -> bool {
        matches!(self.content, Content::Literal(serde_json::Value::Bool(true)))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Literal(serde_json::Value::Null))
    }

    pub fn to_json(&self) -> serde_json::Value {
        match &self.content {
            Content::Text(text) => text.as_str().into(),
            Content::Literal(literal) => literal.clone(),
            Content::List(items) => items.iter().map(Data::to_json).collect(),
            Content::Map(_) => self.members().map(|(name, member)| (name, member.value.to_json())).collect(),
        }
    }
}
