//! Checks of a live home whose finding may lie in its config or in its `.env`. Each runs for both, and a file gets its own.

use super::rules::{credentials, profiles};
use super::{Diagnostic, Rule, Severity};
use crate::model::{Effective, File, Place};

pub struct Findings<'e, 't> {
    pub effective: &'e Effective<'t>,
    /// The one that is checked.
    file: File,
    found: Vec<Diagnostic>,
}

pub fn check(effective: &Effective, file: File) -> Vec<Diagnostic> {
    let mut findings = Findings { effective, file, found: Vec::new() };
    if effective.home.is_live() {
        credentials::check(&mut findings);
        profiles::check(&mut findings);
    }
    findings.found
}

impl Findings<'_, '_> {
    /// `None` if the place is in another file. It is a warning, since a service may be started with other variables.
    pub fn warning(&self, rule: &'static Rule, place: Place, message: String) -> Option<Diagnostic> {
        (place.file == self.file).then(|| Diagnostic::new(rule, Severity::Warning, place.span, message))
    }

    pub fn is_for_config(&self) -> bool {
        self.file == File::Config
    }

    pub fn file(&self) -> File {
        self.file
    }

    pub fn report(&mut self, finding: impl Into<Option<Diagnostic>>) {
        self.found.extend(finding.into());
    }
}
