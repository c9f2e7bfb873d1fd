//! Findings and diffs as output. Whatever comes from a file is masked and escaped here.

pub mod diff;
mod github;
mod json;
mod page;
mod rich;
pub mod rows;
mod sarif;
mod short;
pub mod terminal;

use std::borrow::Cow;

use serde_json::value::RawValue;

use crate::lint::{Diagnostic, Safety, Severity};
use crate::secret::{Mask, Secrets};
use crate::text::{ColumnUnit, LineIndex, Span, counted, enumerate};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// With the lines of the file
    Rich,
    /// One line a finding: file:line:col: severity[rule]: message
    Short,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    /// Whether a program reads standard output, so that nothing else may stand there.
    pub fn is_for_programs(self) -> bool {
        !matches!(self, Format::Rich | Format::Short)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub format: Format,
    pub colour: bool,
    /// The columns at which prose is wrapped, if it is.
    pub width: Option<usize>,
}

impl Style {
    pub fn plain(format: Format) -> Style {
        Style { format, colour: false, width: None }
    }
}

/// The findings of any number of files, rendered. Files are rendered on their own, in parallel, and then joined.
#[derive(Default)]
pub struct Report {
    text: String,
    blocks: Vec<page::Block>,
    objects: Vec<Box<RawValue>>,
    /// What a command adds to the JSON document, after the fields that all have.
    pub fields: serde_json::Map<String, serde_json::Value>,
    /// The first thing to tell besides the findings.
    pub note: Option<String>,
    pub errors: usize,
    pub warnings: usize,
    pub safe_fixes: usize,
    pub unsafe_fixes: usize,
}

/// A file's name and the lines and columns of its text.
struct Located<'a> {
    path: &'a str,
    index: LineIndex<'a>,
}

/// The first line and column of a span, then the last line and the column after it. All count from 1.
struct Region([usize; 4]);

impl Located<'_> {
    fn region(&self, span: Span) -> Region {
        let (start, end) = (self.index.position(span.start), self.index.position(span.end));
        Region([start.line, start.column, end.line, end.column].map(|number| number + 1))
    }
}

impl Report {
    pub fn of_file(style: Style, path: &str, file: &Secrets, diagnostics: &[Diagnostic]) -> Report {
        Report::render(style, path, file.parsed.source, |lines| Cow::Owned(file.mask(lines)), diagnostics, &[])
    }

    /// The findings of an audit, each with the tokens that it wastes.
    pub fn of_declarations(
        style: Style,
        path: &str,
        source: &str,
        mask: &Mask,
        findings: &[(Diagnostic, usize)],
    ) -> Report {
        let (diagnostics, wasted): (Vec<_>, Vec<_>) = findings.iter().cloned().unzip();
        Report::render(style, path, source, |_| Cow::Borrowed(mask), &diagnostics, &wasted)
    }

    /// `mask` is asked for the lines that are about to be shown, if there are any.
    fn render<'m>(
        style: Style,
        path: &str,
        source: &str,
        mask: impl FnOnce(&[Span]) -> Cow<'m, Mask>,
        diagnostics: &[Diagnostic],
        wasted: &[usize],
    ) -> Report {
        let mut report = Report::default();
        if diagnostics.is_empty() {
            return report;
        }
        let file = Located { path, index: LineIndex::new(source, ColumnUnit::Char) };
        let each = diagnostics.iter();
        match style.format {
            Format::Rich => {
                let lines = rich::shown_lines(&file, source, diagnostics).into_iter().map(|line| file.index.line(line));
                report.blocks = rich::render(&file, source, &mask(&lines.collect::<Vec<_>>()), diagnostics, style);
            }
            Format::Short => report.text = each.map(|finding| short::render(&file, finding, style.colour)).collect(),
            Format::Github => report.text = each.map(|finding| github::render(&file, finding)).collect(),
            Format::Json => {
                let object = |(index, finding)| json::object(&file, finding, wasted.get::<usize>(index).copied());
                report.objects = each.enumerate().map(object).collect()
            }
            Format::Sarif => report.objects = each.map(|finding| sarif::result(&file, finding)).collect(),
        }
        for finding in diagnostics {
            *(if finding.severity == Severity::Error { &mut report.errors } else { &mut report.warnings }) += 1;
            report.safe_fixes += usize::from(finding.fix.as_ref().is_some_and(|fix| fix.safety() == Safety::Safe));
            report.unsafe_fixes += usize::from(finding.fix.as_ref().is_some_and(|fix| fix.safety() == Safety::Unsafe));
        }
        report
    }

    pub fn absorb(&mut self, other: Report) {
        self.text += &other.text;
        self.blocks.extend(other.blocks);
        self.objects.extend(other.objects);
        self.note = self.note.take().or(other.note);
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.safe_fixes += other.safe_fixes;
        self.unsafe_fixes += other.unsafe_fixes;
    }

    /// `2 errors and 1 warning`.
    pub fn tally(&self) -> String {
        let found = [(self.errors, "error"), (self.warnings, "warning")].into_iter().filter(|(count, _)| *count > 0);
        let found: Vec<_> = found.map(|(count, noun)| counted(count, noun)).collect();
        if found.is_empty() { "no findings".to_owned() } else { enumerate(&found, "and") }
    }

    pub fn fails(&self, strict: bool) -> bool {
        self.errors > 0 || (strict && self.warnings > 0)
    }

    /// The whole output for `files` files.
    pub fn finish(self, format: Format, files: usize) -> String {
        match format {
            Format::Json => json::document(files, &self.objects, &self.fields),
            Format::Sarif => sarif::document(&self.objects),
            Format::Rich => page::lay_out(self.blocks),
            Format::Short | Format::Github => self.text,
        }
    }
}

fn raw(value: &impl serde::Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("structs of strings and numbers always serialise")
}
