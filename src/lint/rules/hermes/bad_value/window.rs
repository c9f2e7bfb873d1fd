//! Context windows that are too small for Hermes.

use crate::catalog::{Quirk, vendors};
use crate::lint::context::Context;
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{is_disabled, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::window::SMALLEST_WINDOW;
use crate::yaml::{Node, Value};

pub fn check(cx: &mut Context) {
    if !may_be_small(cx) {
        cx.report(too_small(cx, &["model", "context_length"], "Hermes refuses to start the agent"));
    }
    if !is_disabled(&cx.effective.at(&["compression"])) {
        cx.report(too_small(cx, &["auxiliary", "compression", "context_length"], "compression fails"));
    }
}

/// Later releases make exceptions for two local servers.
fn may_be_small(cx: &Context) -> bool {
    let model = cx.effective.at(&["model"]);
    let provider = raw_text(&model.get("provider")).to_lowercase();
    let is_lmstudio = vendors::find(&provider, cx.release).is_some_and(|vendor| vendor.id == "lmstudio");
    let served = model.get("ollama_num_ctx").node().map(Node::value);
    let serves_enough = matches!(served, Some(Value::Int(SMALLEST_WINDOW..)));
    (is_lmstudio && !cx.release.has(Quirk::LmstudioWindowHasFloor))
        || (serves_enough && !cx.release.has(Quirk::FloorIgnoresOllamaWindow))
}

fn too_small(cx: &Context, path: &[&str], outcome: &str) -> Option<Diagnostic> {
    let size = written(cx, &cx.effective.at(path))?;
    let Value::Int(1..SMALLEST_WINDOW) = size.node.value() else { return None };
    let finding = size.finding(&RULE, Severity::Warning, format!("is below {SMALLEST_WINDOW} tokens, so {outcome}"));
    Some(finding.help("give the model a larger window, and write its size here"))
}
