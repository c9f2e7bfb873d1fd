//! Mixture of Agents, where it asks other models than those that are written.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::rules::{bad_value, misplaced_key};
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::{Setting, variables};
use crate::yaml::KeyPath;

pub fn check(cx: &mut Context) {
    let moa = cx.effective.at(&["moa"]);
    if !moa.is_set() {
        return;
    }
    for name in ["reference_models", "aggregator"] {
        cx.report(outside_preset(cx, &moa, name));
    }
    for name in ["default_preset", "active_preset"] {
        cx.report(unknown_preset(cx, &moa, name));
    }
}

/// The flat form is read only without presets, and the defaults always bring one.
fn outside_preset<'t>(cx: &Context<'t>, moa: &Setting<'_, 't>, name: &str) -> Option<Diagnostic> {
    let field = written(cx, &moa.get(name))?;
    if moa.get("presets").is_set() {
        return None;
    }
    let predicate = "is ignored outside a preset, so the default models are used";
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    let destination = KeyPath::from_names(["moa", "presets", "default", name]);
    Some(misplaced_key::relocation(cx, &field, &destination, false, finding))
}

fn unknown_preset<'t>(cx: &Context<'t>, moa: &Setting<'_, 't>, name: &str) -> Option<Diagnostic> {
    let field = written(cx, &moa.get(name))?;
    let wanted = field.node.as_str()?;
    let presets = moa.get("presets");
    if wanted == "default" || variables::has_reference(wanted) || presets.get(wanted.trim()).origin().is_some() {
        return None;
    }
    let predicate = format!("is {}, but no preset has that name, so it is ignored", cx.show(field.node));
    let finding = field.finding(&RULE, Severity::Error, predicate);
    let names = presets.sources().iter().flat_map(|source| source.value().entries()).map(|entry| entry.name());
    Some(bad_value::suggesting(&field, finding.help("name an entry of `moa.presets`"), closest(wanted, names)))
}
