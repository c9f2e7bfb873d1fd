//! Details of a feature, written while that feature is off by default.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::dependency;
use crate::lint::rules::ineffective::helpers::{is_disabled, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::dependencies::DETAILS;
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    for detail in DETAILS {
        cx.report(dependency::check(cx, &RULE, detail, is_left_off));
    }
    cx.report(checkpoint_without_provider(cx));
}

/// Whoever writes a switch may have turned the feature off for a while.
fn is_left_off(switch: &Setting, needed: &Value) -> bool {
    let default = switch.default().filter(|default| !default.is_empty() && *default != Value::Int(0));
    switch.origin().is_none() && default.is_none_or(|default| default != *needed && *needed != Value::Null)
}

fn checkpoint_without_provider(cx: &Context) -> Option<Diagnostic> {
    let compression = cx.effective.at(&["compression"]);
    let required = compression.get("checkpoint_required");
    let field = written(cx, &required)?;
    let has_provider = cx.effective.at(&["memory", "provider"]).is_set();
    if required.flag() != Some(true) || !field.spec.is_in_every_candidate() || has_provider || is_disabled(&compression)
    {
        return None;
    }
    let predicate = "waits for a memory provider, and there is none, so every compression fails";
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("name a plugin that saves checkpoints in `memory.provider`, or remove this key"))
}
