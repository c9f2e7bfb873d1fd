//! The head of a `SKILL.md`, as `parse_frontmatter` reads it.

use crate::catalog::Release;
use crate::text::{self, Span, lines};
use crate::yaml::{Entry, Kind, Node, Parsed, Value};

pub const FENCE: &str = "---";

/// Whether Hermes's parser takes a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Loads,
    /// With the offset of the fault.
    Refused(usize),
    Unknown,
}

/// Gives the verdict. What each release's parser refuses is known to the `syntax` rule.
pub type Judge = fn(&Parsed, Release) -> Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reading {
    /// The file does not begin with `---`.
    #[default]
    Absent,
    Unclosed,
    NoMapping,
    Yaml,
    /// The YAML has a fault at this offset, so each line was split at its first colon.
    ByLines(usize),
    /// Hermes may read it either way, and the fields are a guess.
    Unsure,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub key: Span,
    pub value: Value,
    /// That of the value.
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct FrontMatter {
    pub reading: Reading,
    /// With repeats, of which the last counts.
    pub fields: Vec<Field>,
    /// Those under `metadata`.
    pub metadata: Vec<Field>,
    /// Those under `metadata.hermes`.
    pub hermes: Vec<Field>,
}

impl FrontMatter {
    pub fn read(source: &str, release: Release, judge: Judge) -> FrontMatter {
        let empty = |reading| FrontMatter { reading, ..FrontMatter::default() };
        let start = text::content_start(source) + FENCE.len();
        if !source[text::content_start(source)..].starts_with(FENCE) {
            return empty(Reading::Absent);
        }
        let closes = |line: &Span| is_fence(line.slice(source)) && line.end < source.len();
        let Some(closing) = lines::below(source, start).find(closes) else { return empty(Reading::Unclosed) };
        let block = Span::new(start, closing.start);
        let by_lines = |reading| FrontMatter { fields: split_lines(source, block), ..empty(reading) };
        let Ok(parsed) = Parsed::new(block.slice(source)) else { return by_lines(Reading::Unsure) };
        let parsed = parsed.typed(release.typing());
        let (root, verdict) = match (&parsed.tree, judge(&parsed, release)) {
            (Ok(tree), _) if tree.documents().len() == 1 && tree.root().kind() != Kind::Map => {
                return empty(if tree.root().is_null() { Reading::Yaml } else { Reading::NoMapping });
            }
            (_, Verdict::Refused(fault)) => return by_lines(Reading::ByLines(start + fault)),
            (Err(_), _) => return by_lines(Reading::Unsure),
            (Ok(tree), verdict) => (tree.root(), verdict),
        };
        let field = |entry: Entry| Field {
            name: entry.name().to_owned(),
            key: entry.key.span().shifted(start),
            value: entry.value.value(),
            span: entry.value.span().shifted(start),
        };
        let fields_of = |map: Option<Node>| Vec::from_iter(map.into_iter().flat_map(Node::entries).map(field));
        let overridden = root.written_entries().filter(|entry| entry.key.is_overridden());
        FrontMatter {
            reading: if verdict == Verdict::Loads { Reading::Yaml } else { Reading::Unsure },
            fields: overridden.chain(root.entries()).map(field).collect(),
            metadata: fields_of(root.get("metadata")),
            hermes: fields_of(root.at(&["metadata", "hermes"])),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.name == name)
    }

    pub fn condition(&self, name: &str) -> Option<&Field> {
        self.hermes.iter().find(|field| field.name == name)
    }

    /// The name, if it is given as text.
    pub fn name(&self) -> Option<&str> {
        self.get("name")?.value.as_str()
    }

    /// The whole description, before the index cuts it (`extract_skill_description`).
    pub fn description(&self) -> String {
        let text = self.get("description").filter(|field| field.is_set()).map(|field| field.value.to_python_text());
        text.unwrap_or_default().trim_matches(is_space).trim_matches(['"', '\'']).to_owned()
    }
}

impl Field {
    /// Whether Python takes the value for true.
    pub fn is_set(&self) -> bool {
        !self.value.is_empty() && !matches!(self.value, Value::Bool(false) | Value::Int(0))
    }

    /// The items of a list, or else the one value, as text.
    pub fn words(&self) -> Vec<String> {
        match &self.value {
            Value::List(items) => items.iter().map(Value::to_python_text).collect(),
            value => Vec::from_iter(self.is_set().then(|| value.to_python_text())),
        }
    }
}

pub fn is_fence(line: &str) -> bool {
    line.trim_end_matches(is_space) == FENCE
}

/// What Python strips.
fn is_space(char: char) -> bool {
    char.is_whitespace() || ('\x1c'..='\x1f').contains(&char)
}

fn split_lines(source: &str, block: Span) -> Vec<Field> {
    let trimmed = |span: Span| {
        let start = span.end - span.slice(source).trim_start_matches(is_space).len();
        Span::new(start, start + span.slice(source).trim_matches(is_space).len())
    };
    let field = |line: Span| {
        let colon = line.start + line.slice(source).find(':')?;
        let (key, span) = (trimmed(Span::new(line.start, colon)), trimmed(Span::new(colon + 1, line.end)));
        Some(Field { name: key.slice(source).to_owned(), key, value: span.slice(source).into(), span })
    };
    lines::from(source, block.start).take_while(|line| line.start < block.end).filter_map(field).collect()
}
