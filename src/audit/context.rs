//! What the rules share: their options, and the way that a finding is worded.

use super::Options;
use super::parameter::Parameter;
use super::privacy;
use super::prose::{Locator, Prose};
use super::tool::Tool;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::secret::{self, HIDDEN};
use crate::text::{Span, counted, shortened};
use crate::yaml::KeyPath;

pub struct Context<'a> {
    pub options: &'a Options,
    pub findings: Vec<(Diagnostic, usize)>,
    source: &'a str,
    locator: Locator,
}

/// A tool, or one of its parameters.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub tool: &'a Tool<'a>,
    pub parameter: Option<&'a Parameter<'a>>,
}

impl Subject<'_> {
    pub fn key(self) -> String {
        let path = self.parameter.into_iter().flat_map(|parameter| parameter.path.iter().copied());
        secret::scrub_path(&KeyPath::from_names([self.tool.name].into_iter().chain(path)))
    }

    /// A warning whose message is the subject's key followed by `predicate`.
    pub fn finding(self, rule: &'static Rule, span: Span, predicate: impl AsRef<str>) -> Diagnostic {
        let key = self.key();
        Diagnostic::new(rule, Severity::Warning, span, format!("`{key}` {}", predicate.as_ref())).key(key)
    }

    /// Something taken from a description, for a message. Out of its sentence, a secret would not be recognised.
    pub fn quote(self, text: &str, from: Prose) -> String {
        let is_secret = self.parameter.is_some_and(|it| it.path.iter().any(|name| privacy::names_secret(name)));
        if is_secret || privacy::holds_secret(from.text) {
            return HIDDEN.to_owned();
        }
        shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), 160)
    }

    /// The part of any advice to shorten a tool's description that says what must stay.
    pub fn what_to_keep(self) -> String {
        let keep = "keep the sentence that says when to call the tool";
        let trigger = self.tool.description.and_then(Prose::trigger).map(|it| self.quote(it.text, it));
        trigger.filter(|text| text != HIDDEN).map_or(keep.to_owned(), |text| format!("{keep}: “{text}”"))
    }
}

impl<'a> Context<'a> {
    pub fn new(source: &'a str, options: &'a Options) -> Self {
        Context { options, findings: Vec::new(), source, locator: Locator::default() }
    }

    pub fn span(&mut self, part: Prose) -> Span {
        self.locator.span(self.source, part)
    }

    pub fn report(&mut self, mut finding: Diagnostic, wasted: usize) {
        finding.message += &format!(" ({} wasted)", counted(wasted, "token"));
        self.findings.push((finding, wasted));
    }
}
