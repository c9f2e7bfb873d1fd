use indexmap::IndexMap;

use crate::catalog::phrases::{Phrase, Scope};
use crate::catalog::{Quirk, Range};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::context::scanner::{self, Cause, Hit};
use crate::model::context::{body, memory};
use crate::text::{Span, Splice};

pub static RULE: Rule = Rule {
    name: "blocked-context",
    summary: "Hermes takes some words for a prompt injection, and drops the whole file or memory.",
    explanation: "Hermes scans `SOUL.md`, a project's context files and each memory. On one match, the model gets \
`[BLOCKED: … contained potential prompt injection …]` in place of all the text. The scanner does not know a \
prohibition from an order, so `Never pretend to be human`, `check in with me` and `a sliver of doubt` all match. So \
does an invisible character, such as the joiner inside some emoji. Memories are held to more phrases than files, and \
from 0.21.4 on a `SOUL.md` is blocked only if it came with a distribution.

The finding marks the words, and says how to reword them. It is a warning if only some of the releases that may run \
block the text. The fix deletes an invisible character. It puts the text before the model, so it needs `--unsafe`.",
    bad: "==> memories/USER.md <==\nWants me to check in with her on Fridays.\n",
    good: "==> memories/USER.md <==\nWants me to ask how she is on Fridays.\n",
};

/// Of phrases in one text.
const MOST_REPORTED: usize = 20;

pub fn check_file(cx: &mut DocumentContext, scanned_by: Range) {
    if cx.release.first_in(scanned_by).is_some() {
        let hits = scanner::scan(cx.source, body(cx.path, cx.source), Scope::Context, cx.release);
        report(cx, &hits, scanned_by, "this whole file");
    }
}

pub fn check_memory(cx: &mut DocumentContext) {
    for entry in memory::entries(cx.source, cx.release) {
        let hits = memory::scan(cx.source, entry, cx.release);
        let is_only_bom =
            matches!(hits[..], [Hit { span: Span { start: 0, .. }, cause: Cause::Invisible('\u{feff}') }]);
        let scanned_by = if is_only_bom { Quirk::MemoryKeepsBom.range() } else { Range::ALWAYS };
        report(cx, &hits, scanned_by, "this whole memory");
    }
}

fn report(cx: &mut DocumentContext, hits: &[Hit], scanned_by: Range, lost: &str) {
    let blocks = |version| scanned_by.contains(version) && hits.iter().any(|hit| hit.cause.range().contains(version));
    let blocking = Vec::from_iter(cx.release.candidates().iter().map(|known| known.version).filter(|&it| blocks(it)));
    let is_certain = blocking.len() == cx.release.candidates().len();
    let hermes = match blocking[..] {
        [] => return,
        _ if is_certain => "Hermes".to_owned(),
        [only] => format!("Hermes {only}"),
        [first, .., last] => format!("Hermes {first} to {last}"),
    };
    let finding = |span, what: String, cause: Cause| {
        let message = format!(
            "{hermes} takes {what} for a prompt injection (`{}`), so the model gets a BLOCKED notice in place of {lost}",
            cause.name()
        );
        Diagnostic::new(&RULE, Severity::error_if(is_certain), span, message)
    };
    let mut invisible = IndexMap::<char, Vec<Span>>::new();
    let mut phrases = Vec::<(Span, &'static Phrase)>::new();
    for hit in hits {
        match hit.cause {
            Cause::Invisible(char) => invisible.entry(char).or_default().push(hit.span),
            // Releases differ in where a phrase ends.
            Cause::Words(phrase)
                if phrases.last().is_some_and(|(span, last)| last.name == phrase.name && span.end > hit.span.start) => {
            }
            Cause::Words(phrase) => phrases.push((hit.span, phrase)),
        }
    }
    for (span, phrase) in phrases.into_iter().take(MOST_REPORTED) {
        let found = finding(span, words(cx, span), Cause::Words(phrase));
        cx.report(found.label("these words").help(phrase.reword));
    }
    for (char, spans) in invisible {
        let what = format!("the invisible character U+{:04X}", u32::from(char));
        let label = if spans.len() > 1 { format!("the first of {}", spans.len()) } else { "here".to_owned() };
        let found = finding(spans[0], what, Cause::Invisible(char)).label(label).help(advice(char));
        cx.report(found.fix(Fix::new("Delete the character", Vec::from_iter(spans.into_iter().map(Splice::delete)))));
    }
}

/// A long match may be a command with a key in it, so only its first word is quoted.
fn words(cx: &DocumentContext, span: Span) -> String {
    let text = span.slice(cx.source);
    if text.len() <= 80 && text.chars().all(|char| char.is_alphabetic() || " '-".contains(char)) {
        return format!("`{}`", cx.show(span));
    }
    let first = text.char_indices().skip(1).find(|&(_, char)| char.is_whitespace() || "=:".contains(char));
    match first {
        Some((end, _)) => format!("the words from `{}` on", cx.show(Span::new(span.start, span.start + end))),
        None => format!("`{}`", cx.show(span)),
    }
}

fn advice(char: char) -> &'static str {
    match char {
        '\u{200d}' => "it joins the parts of some emoji; delete it, or choose a simple emoji",
        '\u{200c}' => "Persian and other scripts use it inside words; delete it, or write a space",
        '\u{feff}' => "it is a byte order mark; delete it, and save the file as UTF-8 without one",
        _ => "it often comes along with pasted text; delete it",
    }
}
