//! An allow-list of shell hooks that Hermes takes for empty, without a word (`load_allowlist`).

use crate::lint::documents::DocumentContext;
use crate::lint::rules::{syntax, wrong_type};
use crate::lint::{Diagnostic, Severity};
use crate::model::consent::{self, Misshapen};
use crate::text::Span;

const SHAPE: &str = "write `{\"approvals\": [{\"event\": \"...\", \"command\": \"...\"}]}`";

pub fn check(cx: &mut DocumentContext) {
    // Where every hook is accepted, Hermes writes the file anew.
    if cx.source.trim().is_empty() || cx.effective.accepts_any_hook() {
        return;
    }
    let root = match consent::parse(cx.source, cx.release) {
        Ok(root) => root,
        Err(error) => {
            let message = format!("Hermes cannot load this JSON ({}), so it approves no hook", error.reason);
            return cx.report(Diagnostic::new(&syntax::RULE, Severity::Error, error.span, message).help(SHAPE));
        }
    };
    for fault in consent::approvals(&root).into_iter().filter_map(Result::err) {
        let (span, message) = match fault {
            Misshapen::File(span) => (span, "this file has no list under `approvals`, so it approves no hook"),
            Misshapen::Entry(span) => (span, "this entry lacks an `event` or a `command`, so it approves no hook"),
        };
        let span = Span::of_char(cx.source, span.start);
        cx.report(Diagnostic::new(&wrong_type::RULE, Severity::Error, span, message).help(SHAPE));
    }
}
