//! `SOUL.md`, context files and memories that Hermes does not find, blocks or cuts.

pub mod blocked_context;
pub mod stuck_memory;
pub mod truncated_context;
pub mod unread_context;

use super::DocumentContext;
use crate::catalog::Range;
use crate::lint::Diagnostic;
use crate::model::Setting;
use crate::model::context::memory::Store;
use crate::model::context::strays::Meant;
use crate::model::context::{project, soul};
use crate::text::{self, Span, lines};

pub fn check(cx: &mut DocumentContext) {
    let Some(meant) = Meant::of(cx.path) else { return };
    if !unread_context::check(cx, meant) {
        return;
    }
    match meant {
        Meant::Soul => check_file(cx, soul::scanned_by(cx.home), 0),
        Meant::Project(_) => check_file(cx, Range::ALWAYS, project::heading(cx.path, None).len()),
        Meant::Memory(store) => check_memory(cx, store),
    }
}

fn check_file(cx: &mut DocumentContext, scanned_by: Range, heading: usize) {
    blocked_context::check_file(cx, scanned_by);
    cx.report(truncated_context::check(cx, heading));
}

fn check_memory(cx: &mut DocumentContext, store: Store) {
    blocked_context::check_memory(cx);
    stuck_memory::check(cx, store);
}

/// The place of a finding about the whole file.
fn top(cx: &DocumentContext) -> Span {
    let start = text::content_start(cx.source);
    Span::new(start, lines::end(cx.source, start))
}

/// Marks a setting, if a file gives it.
fn with_setting(cx: &DocumentContext, finding: Diagnostic, setting: &Setting, label: &str) -> Diagnostic {
    match setting.origin() {
        Some(written) => cx.relate(finding, written.place(), label),
        None => finding,
    }
}
