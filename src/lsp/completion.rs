//! Completion of keys and values, each spelled for the place that it goes to.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionItemTextEdit, CompletionParams, CompletionTriggerKind, Documentation,
    Range, TextEdit,
};
use rustc_hash::FxHashSet;

use super::candidates::Additions;
use super::client::Client;
use super::cursor::{Cursor, Role};
use super::document::Reading;
use super::markup::Markup;
use crate::catalog::{Shapes, Spec};
use crate::report::terminal::escape;
use crate::yaml::write::{self, Quoting};
use crate::yaml::{KeyPath, Value};

pub fn complete(reading: &Reading, client: &Client, params: CompletionParams) -> Option<Vec<CompletionItem>> {
    let text = reading.parsed.source;
    let additions = Additions::of(&reading.parsed, &reading.options);
    let root = reading.options.dialect.catalog()?.root().on(additions.release);
    let cursor = Cursor::at(text, reading.positions.offset(params.text_document_position_params.position))?;
    let spec = root.find(&cursor.path)?;
    let quote = cursor.word.slice(text).chars().next().filter(|first| matches!(first, '"' | '\''));
    let range = reading.positions.range(cursor.word);
    let menu = Menu { cursor: &cursor, range, quote, markup: client.completion_markup };
    // A space is mostly indentation or the end of a line, so it opens a menu only where a scalar has to follow.
    let is_asked_for =
        params.context.is_none_or(|context| context.trigger_kind != CompletionTriggerKind::TriggerCharacter);
    let mut items = Vec::new();
    if is_asked_for && cursor.role != Role::Value {
        items.extend(menu.keys(root, spec));
    }
    if !cursor.is_key() {
        if is_asked_for || !spec.shapes.intersects(Shapes::COLLECTION) {
            items.extend(menu.values(&additions, spec, Wrapping::None));
        }
        // A bare name in place of a list would be the very fault that we report.
        let wrapping = if cursor.role == Role::Block { Wrapping::Dash } else { Wrapping::Brackets };
        items.extend(
            spec.item().filter(|_| is_asked_for).into_iter().flat_map(|item| menu.values(&additions, item, wrapping)),
        );
    }
    let mut seen: FxHashSet<_> = cursor.neighbours.iter().cloned().collect();
    items.retain(|item| seen.insert(item.label.clone()));
    let digits = items.len().to_string().len();
    items.iter_mut().enumerate().for_each(|(rank, item)| item.sort_text = Some(format!("{rank:0digits$}")));
    Some(items)
}

/// What turns a scalar into a list of one item.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wrapping {
    None,
    Dash,
    Brackets,
}

struct Menu<'a> {
    cursor: &'a Cursor,
    range: Range,
    /// The quote that the user has opened.
    quote: Option<char>,
    markup: Markup,
}

impl Menu<'_> {
    fn keys(&self, root: Spec, parent: Spec) -> Vec<CompletionItem> {
        let mut children: Vec<_> = parent.current_children().collect();
        // The catalogue takes any name here, and lists the platforms in another place.
        if self.cursor.path == KeyPath::from_names(["platform_toolsets"]) {
            let platforms = root.child("platforms").into_iter().flat_map(Spec::current_children);
            let names = platforms.map(|(name, _)| name).chain(["cli", "cron"]);
            children.extend(names.filter_map(|name| Some((name, parent.child(name)?))));
        }
        children.sort_by_key(|&(name, spec)| (!spec.is_in_every_candidate(), name));
        let item = |(name, spec): (&str, Spec)| {
            let colon = match self.cursor.role {
                Role::Key { has_colon: true } => "",
                _ if Shapes::COLLECTION.contains(spec.shapes) && !self.cursor.in_flow => ":",
                _ => ": ",
            };
            CompletionItem {
                kind: Some(CompletionItemKind::Property),
                detail: Some(escape(&spec.expectation()).into_owned()),
                documentation: Some(Documentation::MarkupContent(self.markup.key(name, spec, None))),
                ..self.item(name, self.spell(&Value::String(name.into()), self.cursor.in_flow) + colon)
            }
        };
        children.into_iter().map(item).collect()
    }

    fn values(&self, additions: &Additions, spec: Spec, wrapping: Wrapping) -> Vec<CompletionItem> {
        let candidates = additions.candidates(&self.cursor.path, spec).into_iter().map(|candidate| {
            let spelled = self.spell(&candidate.value, self.cursor.in_flow || wrapping == Wrapping::Brackets);
            let label = candidate.value.as_str().unwrap_or(&spelled);
            let text = match wrapping {
                Wrapping::None => spelled.clone(),
                Wrapping::Dash => format!("- {spelled}"),
                Wrapping::Brackets => format!("[{spelled}]"),
            };
            CompletionItem {
                kind: Some(CompletionItemKind::Value),
                detail: candidate.origin.map(str::to_owned),
                documentation: candidate
                    .toolset
                    .map(|toolset| Documentation::MarkupContent(self.markup.toolset(toolset))),
                ..self.item(label, text)
            }
        });
        candidates.collect()
    }

    fn spell(&self, value: &Value, in_flow: bool) -> String {
        let quoting = Quoting { single: self.quote == Some('\''), always: self.quote.is_some() };
        if in_flow { write::flow(value, quoting) } else { write::inline(value, quoting) }
    }

    fn item(&self, label: &str, text: String) -> CompletionItem {
        let new_text = if self.cursor.needs_space { format!(" {text}") } else { text };
        CompletionItem {
            label: escape(label).into_owned(),
            // Editors match this against what is typed in the range, an opening quote included.
            filter_text: Some(self.quote.into_iter().chain(label.chars()).collect()),
            text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit { range: self.range, new_text })),
            ..Default::default()
        }
    }
}
