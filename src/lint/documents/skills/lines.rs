//! Front matter that Hermes does not find, or can read only line by line.

use super::front_matter::RULE;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::skills::front_matter::{FENCE, is_fence};
use crate::model::skills::offer::{self, CONDITIONS, KEPT_CHARACTERS};
use crate::model::skills::{Field, FrontMatter, Reading};
use crate::text::{self, Span, Splice, lines};
use crate::yaml::write;

/// Front matter further down than this is taken for an example in the text.
const SEARCHED_LINES: usize = 12;
const UNREAD: &str = "so Hermes reads none of it, and lists the skill without a description";

pub fn fence_fault(cx: &DocumentContext, reading: Reading) -> Option<Diagnostic> {
    let first = lines::around(cx.source, text::content_start(cx.source));
    match reading {
        Reading::Absent => Some(unopened(cx.source, first)),
        Reading::Unclosed => Some(unclosed(cx.source, first)),
        Reading::NoMapping => {
            let line = lines::below(cx.source, first.start).find(|line| !line.is_empty()).unwrap_or(first);
            let finding = error(line, format!("the front matter is no mapping, {UNREAD}"));
            Some(finding.help("write each line as `key: value`, with a space after the colon"))
        }
        Reading::Yaml | Reading::ByLines(_) | Reading::Unsure => None,
    }
}

fn error(span: Span, message: String) -> Diagnostic {
    Diagnostic::new(&RULE, Severity::Error, span, message)
}

fn unopened(source: &str, first: Span) -> Diagnostic {
    let is_key = |line: &Span| ["name:", "description:"].iter().any(|key| line.slice(source).trim().starts_with(key));
    let Some(key) = lines::all(source).take(SEARCHED_LINES).find(is_key) else {
        let message = "there is no front matter, so the skill is listed without a description, and the model has no \
            reason to pick it";
        return Diagnostic::new(&RULE, Severity::Warning, first, message)
            .help("begin the file with `---`, a `name`, a `description` and another `---`, each on a line");
    };
    let opening = lines::above(source, key.start).find(|line| is_fence(line.slice(source).trim_start()));
    let Some(opening) = opening else {
        let is_closed = lines::below(source, key.start).take(SEARCHED_LINES).any(|line| is_fence(line.slice(source)));
        let fence = Splice::insert(first.start, format!("{FENCE}{}", lines::line_break(source)));
        return error(first, format!("the front matter does not begin with `---`, {UNREAD}"))
            .help("put a line of three plain hyphens above it, and one below")
            .fix((key == first && is_closed).then(|| Fix::new("Add the `---`", vec![fence]).certain()));
    };
    let before = Span::new(first.start, lines::skip_blanks(source, opening.start));
    let removal = || Fix::new("Remove the white space", vec![Splice::delete(before)]).certain();
    let finding = error(first, format!("the front matter is not at the very top of the file, {UNREAD}"))
        .help("make its `---` the first three characters of the file")
        .fix(before.slice(source).trim().is_empty().then(removal));
    if opening == first { finding } else { finding.related(opening, "it begins here") }
}

fn unclosed(source: &str, first: Span) -> Diagnostic {
    let finding = error(first, format!("the front matter is never closed, {UNREAD}"));
    let line_break = lines::line_break(source);
    let is_near_miss = |line: &Span| {
        let text = line.slice(source).trim();
        text == "..." || text.len() > 1 && text.chars().all(|char| "-–—".contains(char))
    };
    let Some(line) = lines::below(source, first.start).find(is_near_miss) else {
        return finding.help("add a line with `---` below its last key");
    };
    let closing = if line.end == source.len() { format!("{FENCE}{line_break}") } else { FENCE.to_owned() };
    finding
        .related(line, "this does not close it")
        .help("close it with exactly `---` and a line break")
        .fix(Fix::new("Close the front matter", vec![Splice::replace(line, closing)]).certain())
}

/// The fault in the YAML, if reading line by line loses something.
pub fn misread(cx: &DocumentContext, front: &FrontMatter) -> Option<Diagnostic> {
    let Reading::ByLines(fault) = front.reading else { return None };
    let (field, severity, outcome) = first_loss(cx.source, front)?;
    let line = lines::around(cx.source, fault);
    let message = format!("the front matter is not valid YAML, so Hermes reads it line by line, and {outcome}");
    let needs_quotes = |field: &&Field| {
        let text = field.span.slice(cx.source);
        line.contains(field.key.start) && text.contains(": ") && !text.starts_with(['"', '\'', '[', '{'])
    };
    let culprit = front.fields.iter().find(needs_quotes).filter(|field| !is_continued(cx.source, field));
    let finding = Diagnostic::new(&RULE, severity, line, message).label("the YAML breaks here");
    let finding = if line.contains(field.key.start) { finding } else { finding.related(field.key, "this is misread") };
    Some(match culprit {
        Some(culprit) => finding.help("put the value in quotes, since it holds `: `").fix(quoting(cx, culprit.span)),
        None => finding.help("correct this line; a value with `: ` in it needs quotes, and a key may stand only once"),
    })
}

fn first_loss<'f>(source: &str, front: &'f FrontMatter) -> Option<(&'f Field, Severity, String)> {
    let lost = |field, outcome: &str| Some((field, Severity::Error, outcome.to_owned()));
    let platforms = front.get("platforms");
    if let Some(list) = platforms.filter(|list| offer::runs_nowhere(front) && is_quoted_or_list(source, list)) {
        return lost(list, "takes `platforms` for the name of one system: the skill is hidden everywhere");
    }
    for name in ["name", "description"] {
        let Some(field) = front.get(name) else { continue };
        let is_nested = |field: &Field| field.key.start > lines::start(source, field.key.start);
        if is_nested(field) && front.fields.iter().any(|other| other.name == name && !is_nested(other)) {
            return lost(field, &format!("takes a nested `{name}` for that of the skill"));
        }
        if is_continued(source, field) && field.span.slice(source).chars().count() < KEPT_CHARACTERS {
            return lost(field, &format!("keeps of `{name}` only what stands on the line of the key"));
        }
    }
    let is_list = |name: &str| CONDITIONS.contains(&name) || name.starts_with("required_");
    let has_value = |field: &Field| is_continued(source, field) || !["", "[]"].contains(&field.span.slice(source));
    let list = front.fields.iter().find(|field| is_list(&field.name) && has_value(field));
    let list = list.or(platforms.filter(|list| is_continued(source, list)))?;
    Some((list, Severity::Warning, "loses a list that says what the skill needs".to_owned()))
}

fn is_quoted_or_list(source: &str, field: &Field) -> bool {
    field.span.slice(source).starts_with(['[', '"', '\''])
}

/// Whether the value goes on in the next line.
fn is_continued(source: &str, field: &Field) -> bool {
    let next = lines::below(source, field.key.start).find(|line| !lines::ends_line(source, line.start));
    next.map(|line| line.slice(source)).is_some_and(|next| {
        lines::indent(next) > lines::column(source, field.key.start) || field.span.is_empty() && next.starts_with("- ")
    })
}

pub fn quoting(cx: &DocumentContext, value: Span) -> Option<Fix> {
    let text = Some(value.slice(cx.source)).filter(|text| !lines::has_break(text))?;
    Some(Fix::new("Quote the value", vec![Splice::replace(value, write::quoted(text, false))]).certain())
}
