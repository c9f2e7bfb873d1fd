use super::helpers::{is_disabled, raw_text, written};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::window::{LARGE_WINDOW, LOWEST_THRESHOLD, SMALLEST_WINDOW};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "clamped-value",
    summary: "A number is within its range, and another setting makes Hermes change it.",
    explanation: "In a context window below 512,000 tokens, Hermes raises `compression.threshold` to at least 0.75. \
Conversations are then compressed later than the file says, and each request costs more.

It is a warning, and is reported only where `model.context_length` gives the size of the window. There is no fix: \
remove the key, or lower `model.context_length` to compress earlier.",
    bad: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.3\n",
    good: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.8\n",
};

pub fn check(cx: &mut Context) {
    cx.report(compression_threshold(cx));
}

fn compression_threshold(cx: &Context) -> Option<Diagnostic> {
    let size = cx.effective.at(&["model", "context_length"]).origin()?;
    let is_small = matches!(size.node.value(), Value::Int(SMALLEST_WINDOW..LARGE_WINDOW));
    if !is_small || !cx.release.has(Quirk::ContextWindowHasFloors) {
        return None;
    }
    let compression = cx.effective.at(&["compression"]);
    let threshold = written(cx, &compression.get("threshold"))?;
    let Value::Float(share) = threshold.node.value() else { return None };
    // Hermes writes its default into the file, and nobody meant anything by that.
    if share >= LOWEST_THRESHOLD || threshold.spec.default_value() == Some(Value::Float(share)) {
        return None;
    }
    let has_other_engine = !matches!(raw_text(&cx.effective.at(&["context", "engine"])), "" | "compressor");
    if is_disabled(&compression) || has_other_engine {
        return None;
    }
    let predicate =
        format!("is raised to at least {LOWEST_THRESHOLD}, because the window is below {LARGE_WINDOW} tokens");
    let finding = threshold.finding(&RULE, Severity::Warning, predicate);
    let finding = cx.relate(finding, size.value_place(), "the size of the window");
    Some(finding.help("remove it; to compress earlier, lower `model.context_length`"))
}
