//! Context windows that are too small for Hermes.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{is_disabled, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::window::SMALLEST_WINDOW;
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    if !cx.release.has(Quirk::ContextWindowHasFloors) {
        return;
    }
    cx.report(too_small(cx, &["model", "context_length"], "Hermes refuses to start the agent"));
    if !is_disabled(&cx.effective.at(&["compression"])) {
        cx.report(too_small(cx, &["auxiliary", "compression", "context_length"], "compression fails"));
    }
}

fn too_small(cx: &Context, path: &[&str], outcome: &str) -> Option<Diagnostic> {
    let size = written(cx, &cx.effective.at(path))?;
    let Value::Int(1..SMALLEST_WINDOW) = size.node.value() else { return None };
    let finding = size.finding(&RULE, Severity::Warning, format!("is below {SMALLEST_WINDOW} tokens, so {outcome}"));
    Some(finding.help("give the model a larger window, and write its size here"))
}
