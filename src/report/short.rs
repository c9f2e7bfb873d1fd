//! `file:line:col: severity[rule]: message`, as Vim's quickfix and problem matchers read it.

use super::terminal::{escape, paint, severity_style};
use super::{Located, Region};
use crate::lint::Diagnostic;

pub fn render(file: &Located, finding: &Diagnostic, colour: bool) -> String {
    let Region([line, column, ..]) = file.region(finding.span);
    let severity = paint(finding.severity.name(), severity_style(finding.severity), colour);
    let help = finding.help.as_deref().map_or(String::new(), |help| format!("; {}", escape(help)));
    format!(
        "{}:{line}:{column}: {severity}[{}]: {}{help}\n",
        escape(file.path),
        finding.rule.name,
        escape(&finding.message)
    )
}
