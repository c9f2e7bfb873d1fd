use super::helpers::{is_disabled, raw_text, written};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::window::{LARGE_WINDOW, LOWEST_THRESHOLD, SMALLEST_WINDOW, USUAL_LARGE_WINDOW, is_threshold_for};
use crate::model::{Setting, Written};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "clamped-value",
    summary: "A number is within its range, and another setting makes Hermes change it.",
    explanation: "Compression does not always start at the share that `compression.threshold` or an entry of \
`compression.model_thresholds` gives:

- In a context window below 512,000 tokens, Hermes raises the share to at least 0.75. Conversations are compressed \
later than the file says, and each request costs more. This is reported only where `model.context_length` gives the \
size of the window.
- In 0.21.4 and 0.21.5, `compression.threshold_tokens` is 256,000 by default, and wins where it comes first. \
Conversations in a large window are compressed earlier than the file says.

It is a warning, and has no fix. From 0.20.0 on, `threshold_tokens` makes compression start earlier in any window, \
and null lifts its default.",
    bad: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.3\n",
    good: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.8\n",
};

pub fn check(cx: &mut Context) {
    let compression = cx.effective.at(&["compression"]);
    let has_other_engine = !matches!(raw_text(&cx.effective.at(&["context", "engine"])), "" | "compressor");
    let cap = compression.get("threshold_tokens");
    // Whoever sets a number of tokens has said when compression starts.
    if !compression.is_set() || is_disabled(&compression) || has_other_engine || cap.is_set() {
        return;
    }
    let model = cx.effective.at(&["model"]);
    let size = model.get("context_length").origin();
    // Hermes writes its default into the file, and nobody meant anything by that.
    let general = written(cx, &compression.get("threshold"));
    if let Some(threshold) = general.filter(|it| size.is_some() && it.spec.default_value() != Some(it.node.value())) {
        cx.report(raised(cx, &threshold, size, &cap).or_else(|| capped(&threshold, size, &cap)));
    }
    let Some(by_model) = written(cx, &compression.get("model_thresholds")) else { return };
    for threshold in by_model.entries() {
        let size = size.filter(|_| is_threshold_for(threshold.name(), raw_text(&model.get("default"))));
        cx.report(raised(cx, &threshold, size, &cap).or_else(|| capped(&threshold, size, &cap)));
    }
}

fn raised(cx: &Context, threshold: &Field, size: Option<Written>, cap: &Setting) -> Option<Diagnostic> {
    let size = size?;
    let Value::Int(SMALLEST_WINDOW..LARGE_WINDOW) = size.value().value() else { return None };
    let Value::Float(..LOWEST_THRESHOLD) = threshold.node.value() else { return None };
    let predicate =
        format!("is raised to at least {LOWEST_THRESHOLD}, because the window is below {LARGE_WINDOW} tokens");
    let finding = threshold.finding(&RULE, Severity::Warning, predicate);
    let finding = cx.relate(finding, size.value_place(), "the size of the window");
    Some(finding.help(if cap.spec?.is_in_every_candidate() {
        "remove it; to compress earlier, set `compression.threshold_tokens`"
    } else {
        "remove it; to compress earlier, lower `model.context_length`"
    }))
}

fn capped(threshold: &Field, size: Option<Written>, cap: &Setting) -> Option<Diagnostic> {
    let (None, Some(Value::Int(most))) = (cap.origin(), cap.default()) else { return None };
    let Value::Float(share @ ..=1.0) = threshold.node.value() else { return None };
    let window = match size.map(|size| size.value().value()) {
        Some(Value::Int(window)) => window,
        // So low a share can only be meant for a large window, since a small one raises it.
        None if share < LOWEST_THRESHOLD => USUAL_LARGE_WINDOW,
        _ => return None,
    };
    if share * window as f64 <= most as f64 {
        return None;
    }
    let predicate = format!(
        "is not reached in a window of {window} tokens, because `threshold_tokens` starts compression at {most} by default"
    );
    let finding = threshold.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("write `threshold_tokens: null` under `compression`"))
}
