//! What a rule for a document is given: its text, and the home around it.

use std::path::Path;

use crate::catalog::Release;
use crate::lint::{Diagnostic, Options};
use crate::model::{Effective, Home, Place};
use crate::secret::{self, Secrets};
use crate::text::{self, Span};

pub struct DocumentContext<'t> {
    pub source: &'t str,
    /// Absolute, unless the text has no file.
    pub path: &'t Path,
    /// That of a lone file has no [`Home::folder`].
    pub home: &'t Home,
    /// What Hermes reads in this home, with its config as it is on the disk.
    pub effective: &'t Effective<'t>,
    pub release: Release,
    secrets: &'t Secrets<'t>,
    diagnostics: Vec<Diagnostic>,
}

impl<'t> DocumentContext<'t> {
    pub fn new(secrets: &'t Secrets<'t>, options: &'t Options, effective: &'t Effective<'t>) -> Self {
        DocumentContext {
            source: secrets.parsed.source,
            path: &options.path,
            home: effective.home,
            effective,
            release: effective.release,
            secrets,
            diagnostics: Vec::new(),
        }
    }

    /// A part of one line of the text, for a message: short and without secrets.
    pub fn show(&self, span: Span) -> String {
        let line = text::lines::around(self.source, span.start);
        let span = Span::new(span.start, span.end.clamp(span.start, line.end.max(span.start)));
        text::shortened(&self.secrets.mask(&[line]).show(self.source, span), 80)
    }

    /// Likewise for a name that was decoded, or that comes from another file.
    pub fn show_name(&self, name: &str) -> String {
        text::shortened(&secret::scrub(name), 80)
    }

    /// Marks a place in the config, the overlay or a `.env`.
    pub fn relate(&self, finding: Diagnostic, place: Place, label: &str) -> Diagnostic {
        match self.home.locate(place) {
            Some(location) if location.path == self.path => finding.related(place.span, label),
            Some(location) => finding.elsewhere(location, label),
            None => finding,
        }
    }

    pub fn report(&mut self, finding: impl Into<Option<Diagnostic>>) {
        self.diagnostics.extend(finding.into());
    }

    pub fn take_findings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.diagnostics)
    }
}
