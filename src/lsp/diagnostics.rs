//! Findings as an editor shows them.

use std::fmt::Display;

use lsp_types::{Code, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message, Position, Range, Uri};

use super::document::{Document, Reading, file_uri};
use super::positions::Positions;
use super::workspace::Workspace;
use crate::lint::{Diagnostic, Severity, diagnose};
use crate::project::Mistake;
use crate::registry;
use crate::report::terminal::escape;
use crate::text::{ColumnUnit, counted};

/// Editors slow down with more, and they would all be sent again at each key press.
const MOST_SHOWN: usize = 1000;

pub fn of_document(document: &Document, workspace: &mut Workspace, unit: ColumnUnit) -> Vec<lsp_types::Diagnostic> {
    match workspace.read(document, unit) {
        Ok(Some(reading)) => of_reading(&reading, unit),
        Ok(None) if document.text.is_none() => vec![unchecked("a change to it was unreadable; open it again")],
        Ok(None) => Vec::new(),
        Err(limit) => vec![unchecked(limit)],
    }
}

fn of_reading(reading: &Reading, unit: ColumnUnit) -> Vec<lsp_types::Diagnostic> {
    let mut findings = diagnose(&reading.parsed, &reading.options);
    let mut shown: Vec<_> = reading.mistake.iter().map(|mistake| pointing_to(mistake, unit)).collect();
    if findings.len() > MOST_SHOWN {
        findings.sort_by_key(|finding| finding.severity != Severity::Error);
        let left_out = counted(findings.split_off(MOST_SHOWN).len(), "more finding");
        shown.push(notice(DiagnosticSeverity::Information, format!("{left_out}, which `asmeant check` lists")));
    }
    shown.extend(findings.iter().map(|finding| convert(finding, &reading.document.uri, &reading.positions)));
    shown
}

pub fn convert(finding: &Diagnostic, uri: &Uri, positions: &Positions) -> lsp_types::Diagnostic {
    let mut related = Vec::new();
    let mut relate = |uri, range, label: &str| {
        related.push(DiagnosticRelatedInformation {
            location: Location { uri, range },
            message: escape(label).into_owned(),
        });
    };
    for (span, label) in &finding.related {
        relate(uri.clone(), positions.range(*span), label);
    }
    for (location, label) in &finding.elsewhere {
        let start = Position { line: location.line as u32, character: 0 };
        if let Some(uri) = file_uri(&location.path) {
            relate(uri, Range { start, end: start }, label);
        }
    }
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
    };
    let help = finding.help.as_deref().map_or(String::new(), |help| format!("\nhelp: {}", escape(help)));
    lsp_types::Diagnostic {
        range: positions.range(finding.span),
        code: Some(Code::String(finding.rule.name.into())),
        related_information: (!related.is_empty()).then_some(related),
        ..notice(severity, format!("{}{help}", escape(&finding.message)))
    }
}

/// The mistake, in the file that has it.
pub fn of_mistake(mistake: &Mistake, unit: ColumnUnit) -> Option<(Uri, lsp_types::Diagnostic)> {
    let uri = file_uri(&mistake.path)?;
    let diagnostic = convert(&mistake.diagnostic, &uri, &Positions::new(&mistake.source, unit));
    Some((uri, diagnostic))
}

/// The mistake, in a document that it bears on, since the settings are seldom open.
fn pointing_to(mistake: &Mistake, unit: ColumnUnit) -> lsp_types::Diagnostic {
    let name = mistake.path.file_name().unwrap_or_default().to_string_lossy();
    let message = format!(
        "`{name}` has a mistake, so this file is checked with the default settings: {}",
        mistake.diagnostic.message
    );
    let related = of_mistake(mistake, unit).map(|(uri, diagnostic)| DiagnosticRelatedInformation {
        location: Location { uri, range: diagnostic.range },
        message: "the mistake".into(),
    });
    lsp_types::Diagnostic {
        code: Some(Code::String(registry::SETTINGS.name.into())),
        related_information: related.map(|related| vec![related]),
        ..notice(DiagnosticSeverity::Error, escape(&message).into_owned())
    }
}

/// Without this, a file that could not be checked would look clean.
pub fn unchecked(reason: impl Display) -> lsp_types::Diagnostic {
    notice(DiagnosticSeverity::Error, format!("this file is not checked: {reason}"))
}

/// A diagnostic at the start of a file.
fn notice(severity: DiagnosticSeverity, message: String) -> lsp_types::Diagnostic {
    let source = Some(env!("CARGO_PKG_NAME").into());
    lsp_types::Diagnostic { severity: Some(severity), source, message: Message::String(message), ..Default::default() }
}
