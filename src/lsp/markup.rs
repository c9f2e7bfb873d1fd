//! What is known about a key or a toolset, as Markdown or plain text. Nothing from a catalogue becomes markup.

use lsp_types::{MarkupContent, MarkupKind};

use crate::catalog::Spec;
use crate::catalog::toolsets::{CORE, Toolset};
use crate::report::terminal::escape;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    Plain,
}

impl Markup {
    pub fn key(self, title: &str, spec: Spec, retired_section: Option<Spec>) -> MarkupContent {
        self.card(title, spec.doc, spec.facts_in(retired_section))
    }

    pub fn toolset(self, toolset: &Toolset) -> MarkupContent {
        let core = toolset.has_core.then(|| format!("those of {CORE}"));
        let tools = Vec::from_iter(core.as_deref().into_iter().chain(toolset.tools.iter().copied()));
        let tools = (!tools.is_empty()).then(|| ("Tools", tools.join(", ")));
        self.card(toolset.name, "A toolset of Hermes.", tools)
    }

    fn card(self, title: &str, doc: &str, facts: impl IntoIterator<Item = (&'static str, String)>) -> MarkupContent {
        let (kind, bold, bullet) = match self {
            Markup::Markdown => (MarkupKind::Markdown, "**", "- "),
            Markup::Plain => (MarkupKind::PlainText, "", ""),
        };
        let facts = facts.into_iter().map(|(label, fact)| format!("{bullet}{label}: {}", self.text(&fact)));
        let parts = [format!("{bold}{}{bold}", self.text(title)), self.text(doc), facts.collect::<Vec<_>>().join("\n")];
        let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        MarkupContent { kind, value: parts.join("\n\n") }
    }

    /// One line that is shown as it is written.
    fn text(self, text: &str) -> String {
        let line = escape(text.trim());
        if self == Markup::Plain {
            return line.into_owned();
        }
        // Terminal editors show the backslashes, so punctuation gets one only where it could mean something.
        let marker_at = line.find(|char: char| !char.is_ascii_digit());
        let mut result = String::new();
        for (at, char) in line.char_indices() {
            let (before, after) = (&line[..at], &line[at + char.len_utf8()..]);
            let could_be_markup = match char {
                '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' | '@' => true,
                '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
                '#' | '-' | '+' | '=' => at == 0,
                ':' => after.starts_with("//"),
                '.' | ')' => before.ends_with("www") || (Some(at) == marker_at && after.starts_with([' ', '\t'])),
                _ => false,
            };
            result.extend(could_be_markup.then_some('\\'));
            result.push(char);
        }
        result
    }
}
