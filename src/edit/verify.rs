//! Loading edited text with yaml-rust2, which had no part in making the edit.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::text::{self, lines};
use crate::yaml::{self, Type, Typing, Value, scalar};

/// yaml-rust2 misreads a collection in a pair without braces, as in `[a: [b]]`, until it has met a brace somewhere.
const PRELUDE: &str = "{}\n...\n";

/// The data of each document, or `None` if the text does not parse.
///
/// Aliases are expanded without a bound, so the text must stem from one that [`yaml::parse`] accepted.
pub fn load_documents(text: &str, typing: Typing) -> Option<Vec<Value>> {
    let text = without_tabs_after_colons(text);
    let text = &format!("{PRELUDE}{}", &text[text::content_start(&text)..]);
    let last_line = lines::around(text, text.len()).slice(text).trim_start_matches(' ');
    let unterminated = (!last_line.is_empty()).then(|| (lines::all(text).count(), last_line));
    let last_full_line = lines::previous(text, text.len()).map_or("", |line| line.slice(text));
    let ends_with_header =
        text.trim_end().ends_with(['|', '>']) || last_full_line.ends_with("|+") || last_full_line.ends_with(">+");
    let mut loader = Loader {
        parser: Parser::new_from_str(text),
        unterminated,
        ends_with_header,
        anchors: FxHashMap::default(),
        typing,
    };
    while loader.next()? != Event::DocumentEnd {}
    let mut documents = Vec::new();
    loop {
        match loader.next()? {
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            Event::StreamEnd if documents.is_empty() => return Some(vec![Value::Null]),
            Event::StreamEnd => return Some(documents),
            event => documents.push(loader.member(event)?),
        }
    }
}

/// YAML allows `a:<TAB>1`, and yaml-rust2 does not. A space means the same there, so it is given that instead.
fn without_tabs_after_colons(text: &str) -> Cow<'_, str> {
    if !text.contains(":\t") {
        return text.into();
    }
    let Ok(tree) = yaml::parse(text) else { return text.into() };
    let mut spaced = text.to_owned();
    for (colon, _) in text.match_indices(":\t") {
        let tab = colon + 1;
        // Inside a scalar the tab is text.
        if tree.scalar_at(colon).is_none_or(|scalar| scalar.span().end <= colon) {
            spaced.replace_range(tab..=tab, " ");
        }
    }
    spaced.into()
}

struct Loader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    /// The number and text of a last line that has no line break.
    unterminated: Option<(usize, &'a str)>,
    /// Whether an empty block scalar ends the file. yaml-rust2 gives that one a line break.
    ends_with_header: bool,
    anchors: FxHashMap<usize, Value>,
    typing: Typing,
}

impl Loader<'_> {
    fn next(&mut self) -> Option<Event> {
        self.parser.next_token().ok().map(|(event, _)| event)
    }

    /// A value that is no key.
    fn member(&mut self, event: Event) -> Option<Value> {
        if let (Event::Scalar(text, TScalarStyle::Plain, anchor, None), Typing::Ruamel) = (&event, self.typing)
            && let Some(kind) = scalar::type_in_ruamel(text)
        {
            return Some(self.anchored(*anchor, Value::scalar(text, kind)));
        }
        self.value(event)
    }

    fn anchored(&mut self, anchor: usize, value: Value) -> Value {
        if anchor > 0 {
            self.anchors.insert(anchor, value.clone());
        }
        value
    }

    fn value(&mut self, event: Event) -> Option<Value> {
        let (anchor, value) = match event {
            Event::Alias(anchor) => return self.anchors.get(&anchor).cloned(),
            Event::Scalar(text, style, anchor, tag) => {
                let tag = tag.map(|tag| tag.handle + &tag.suffix);
                let is_block = matches!(style, TScalarStyle::Literal | TScalarStyle::Folded);
                let is_overread = is_block && (self.ends_file(&text) || (text == "\n" && self.ends_with_header));
                let text = if is_overread { yaml::without_implied_break(&text) } else { &text };
                (anchor, Value::scalar(text, scalar::resolve(text, style == TScalarStyle::Plain, tag.as_deref())))
            }
            Event::SequenceStart(anchor, _) => (anchor, self.list()?),
            Event::MappingStart(anchor, _) => (anchor, self.mapping()?),
            _ => return None,
        };
        Some(self.anchored(anchor, value))
    }

    /// Whether the block scalar just read runs to the end of a file that has no final line break.
    fn ends_file(&mut self, scalar: &str) -> bool {
        self.unterminated.is_some_and(|(number, line)| {
            yaml::without_implied_break(scalar).ends_with(line)
                && self.parser.peek().is_ok_and(|(_, next)| next.line() > number)
        })
    }

    fn list(&mut self) -> Option<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Some(Value::List(items)),
                event => items.push(self.member(event)?),
            }
        }
    }

    fn mapping(&mut self) -> Option<Value> {
        let mut entries = Vec::new();
        loop {
            let key = match self.next()? {
                Event::MappingEnd => return Some(Value::mapping(entries)),
                Event::Scalar(text, TScalarStyle::Plain, _, None) if scalar::resolve_plain(&text) == Type::Merge => {
                    None
                }
                event => Some(self.value(event)?),
            };
            let event = self.next()?;
            entries.push((key, self.member(event)?));
        }
    }
}
