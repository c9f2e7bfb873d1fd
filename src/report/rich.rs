//! Findings with the lines that they point at, drawn by miette.
//!
//! miette is given only those lines, masked and clipped, so that it shows no secret and never searches a large file.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::page::Block;
use super::terminal::{self, escape};
use super::{Located, Style, short};
use crate::lint::rules::retired_key;
use crate::lint::{Diagnostic, Severity};
use crate::secret::{HIDDEN, Mask};
use crate::text::Span;

/// How many bytes of a long line are shown before and after a mark, and of the mark itself.
const CLIP: usize = 120;

pub fn render(file: &Located, source: &str, mask: &Mask, findings: &[Diagnostic], style: Style) -> Vec<Block> {
    let theme = if style.colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_links(false)
        .with_context_lines(1)
        .with_wrap_lines(style.width.is_some())
        .with_width(style.width.unwrap_or(usize::MAX))
        .with_break_words(false)
        .with_word_separator(textwrap::WordSeparator::AsciiSpace)
        .with_word_splitter(textwrap::WordSplitter::NoHyphenation);
    let draw = |finding: &Diagnostic| {
        let mut text = String::new();
        // A leftover does no harm, and is not worth a picture.
        if finding.rule.name == retired_key::RULE.name && finding.severity == Severity::Warning {
            text = terminal::wrap(&short::render(file, finding, style.colour), style.width, "", "  ");
        } else {
            let shown = Shown { finding, excerpt: Excerpt::new(file, source, mask, finding) };
            // Writing to a string cannot fail, and every label lies in the excerpt.
            let _ = handler.render_report(&mut text, &shown);
        }
        Block::new(finding, file.path, file.index.line_of(finding.span.start) + 1, text, style)
    };
    findings.iter().map(draw).collect()
}

/// The numbers of the lines that are marked, and of their neighbours.
pub fn shown_lines(file: &Located, source: &str, findings: &[Diagnostic]) -> BTreeSet<usize> {
    let has_text = |line: &usize| *line < file.index.line_count() && file.index.line(*line).start < source.len();
    let around = |line: usize| [line.checked_sub(1), Some(line), Some(line + 1).filter(has_text)].into_iter().flatten();
    let marks = findings.iter().flat_map(|finding| finding.related.iter().map(|(span, _)| span).chain([&finding.span]));
    marks.flat_map(|span| around(file.index.line_of(span.start))).collect()
}

/// Lines that follow each other in the file.
#[derive(Debug)]
struct Passage {
    first_line: usize,
    line_count: usize,
    /// In the excerpt's text.
    span: Span,
}

#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    passages: Vec<Passage>,
    /// Each with its line and column in the file.
    labels: Vec<(LabeledSpan, usize, usize)>,
}

impl Excerpt {
    fn new(file: &Located, source: &str, mask: &Mask, finding: &Diagnostic) -> Excerpt {
        let related = finding.related.iter().map(|(span, label)| (*span, Some(label.as_str())));
        let marks: Vec<_> = [(finding.span, finding.label.as_deref())].into_iter().chain(related).collect();
        let line_of = |span: Span| file.index.line_of(span.start);
        let mut excerpt =
            Excerpt { name: escape(file.path).into(), text: String::new(), passages: Vec::new(), labels: Vec::new() };
        for number in shown_lines(file, source, std::slice::from_ref(finding)) {
            let (line, start) = (file.index.line(number), excerpt.text.len());
            let own = || marks.iter().enumerate().filter(|(_, (span, _))| line_of(*span) == number);
            let centre = own().next().map_or(line.start, |(_, (span, _))| span.start.clamp(line.start, line.end));
            let window = Span::new(
                source.ceil_char_boundary(line.start.max(centre.saturating_sub(CLIP))),
                source.floor_char_boundary(line.end.min(centre + 2 * CLIP)),
            );
            let lead = if window.start > line.start { "…" } else { "" };
            let show = |end: usize| format!("{lead}{}", escape(&mask.show(source, Span::new(window.start, end))));
            excerpt.text.extend([show(window.end).as_str(), if window.end < line.end { "…\n" } else { "\n" }]);
            for (index, (span, label)) in own()
                .filter(|(_, (span, _))| span.start <= window.end && (span.start >= window.start || lead.is_empty()))
            {
                let [from, to] = [span.start, span.end].map(|offset| offset.clamp(window.start, window.end));
                // A mark that begins inside a secret begins with its stand-in.
                let inside = from > window.start
                    && mask.within(Span::new(from - 1, from + 1)).any(|secret| secret == Span::new(from - 1, from + 1));
                let range = start + show(from).len() - if inside { HIDDEN.len() } else { 0 }..start + show(to).len();
                let label = label.map(|label| escape(label).into_owned());
                let label = if index == 0 {
                    LabeledSpan::new_primary_with_span(label, range)
                } else {
                    LabeledSpan::new_with_span(label, range)
                };
                excerpt.labels.push((label, number, file.index.position(span.start).column));
            }
            match excerpt.passages.last_mut().filter(|last| last.first_line + last.line_count == number) {
                Some(last) => (last.line_count, last.span.end) = (last.line_count + 1, excerpt.text.len()),
                None => excerpt.passages.push(Passage {
                    first_line: number,
                    line_count: 1,
                    span: Span::new(start, excerpt.text.len()),
                }),
            }
        }
        excerpt
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let passage = self
            .passages
            .iter()
            .find(|passage| passage.span.contains(span.offset()))
            .ok_or(MietteError::OutOfBounds)?;
        // Without context, miette asks for the place to name in the heading.
        let heading = self.labels.iter().find(|(label, ..)| before == 0 && label.inner() == span);
        let (line, column) = heading.map_or((passage.first_line, 0), |&(_, line, column)| (line, column));
        let (data, range) = (passage.span.slice(&self.text).as_bytes(), passage.span.start..passage.span.end);
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            data,
            range.into(),
            line,
            column,
            passage.line_count,
        )))
    }
}

#[derive(Debug)]
struct Shown<'a> {
    finding: &'a Diagnostic,
    excerpt: Excerpt,
}

impl Display for Shown<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&escape(&self.finding.message))
    }
}

impl std::error::Error for Shown<'_> {}

impl miette::Diagnostic for Shown<'_> {
    fn code<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        Some(Box::new(format!("{}[{}]", self.finding.severity.name(), self.finding.rule.name)))
    }

    fn severity(&self) -> Option<miette::Severity> {
        Some(if self.finding.severity == Severity::Error { miette::Severity::Error } else { miette::Severity::Warning })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn Display + 'a>> {
        let command = match self.finding.fix.as_ref().map(|fix| fix.risk) {
            None => String::new(),
            Some(None) => " [fix: safe]".to_owned(),
            Some(Some(risk)) => format!(" [fix: unsafe, as it {}]", risk.describe()),
        };
        Some(Box::new(format!("{}{command}", escape(self.finding.help.as_ref()?))))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.labels.iter().map(|(label, ..)| label.clone())))
    }
}
