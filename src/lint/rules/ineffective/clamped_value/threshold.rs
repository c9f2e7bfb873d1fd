//! Where compression starts.

use super::RULE;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{chosen, is_disabled, number, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::window::{LARGE_WINDOW, LOWEST_THRESHOLD, SMALLEST_WINDOW, USUAL_LARGE_WINDOW, is_threshold_for};
use crate::model::{Setting, Written};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    let compression = cx.effective.at(&["compression"]);
    let has_other_engine = !matches!(raw_text(&cx.effective.at(&["context", "engine"])), "" | "compressor");
    let cap = compression.get("threshold_tokens");
    if !compression.is_set() || is_disabled(&compression) || has_other_engine {
        return;
    }
    // Whoever sets a number of tokens has said when compression starts.
    if cap.is_set() {
        return cx.report(beyond_the_share(cx, &compression));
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

fn beyond_the_share<'t>(cx: &Context<'t>, compression: &Setting<'_, 't>) -> Option<Diagnostic> {
    let (cap, size) = (compression.get("threshold_tokens"), cx.effective.at(&["model", "context_length"]));
    let field = chosen(cx, &cap).filter(|_| !compression.get("model_thresholds").is_set())?;
    let (window, share) = (number(&size)?, number(&compression.get("threshold"))?);
    let share = if window < LARGE_WINDOW as f64 { share.max(LOWEST_THRESHOLD) } else { share };
    let start = (window * share).max(SMALLEST_WINDOW as f64).floor();
    if number(&cap)? <= start {
        return None;
    }
    let predicate = format!("is not reached, because `threshold` starts compression by {start} tokens");
    let finding = field.finding(&RULE, Severity::Warning, predicate).help("to compress later, raise `threshold`");
    Some(cx.relate(finding, size.origin()?.value_place(), "the size of the window"))
}
