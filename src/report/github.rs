//! Workflow commands, which GitHub Actions shows as annotations.

use super::terminal::escape;
use super::{Located, Region};
use crate::lint::Diagnostic;

pub fn render(file: &Located, finding: &Diagnostic) -> String {
    let Region([line, column, end_line, end_column]) = file.region(finding.span);
    // GitHub takes columns only for an annotation on one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    // GitHub finds a file by its path in the repository, which has slashes on every system.
    let path = data(&file.path.replace(std::path::MAIN_SEPARATOR, "/")).replace(':', "%3A").replace(',', "%2C");
    let help = finding.help.as_deref().map_or(String::new(), |help| format!("%0Ahelp: {}", data(help)));
    let (severity, rule, message) = (finding.severity.name(), finding.rule.name, data(&finding.message));
    format!(
        "::{severity} file={path},line={line},endLine={end_line}{columns},title=asmeant ({rule})::{message}{help}\n"
    )
}

/// Line breaks are already spelled out, so no text can begin a command of its own.
fn data(text: &str) -> String {
    escape(text).replace('%', "%25")
}
