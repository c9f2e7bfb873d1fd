//! Details of work in the background, written while that work is off by default.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_disabled, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Value;

/// A section, a detail in it, the switch beside that, and what follows while it is off.
const DETAILS: [(&[&str], &str, &str, &str); 4] = [
    (&["sessions"], "retention_days", "auto_prune", "no session is deleted"),
    (&["sessions"], "auto_archive_days", "auto_archive", "no session is archived"),
    (&["monitoring", "export", "otlp"], "endpoint", "enabled", "nothing is exported"),
    (&["telemetry", "shared_metrics"], "send", "enabled", "there is nothing to upload"),
];

pub fn check(cx: &mut Context) {
    for (section, detail, switch, outcome) in DETAILS {
        cx.report(switched_off(cx, section, detail, switch, outcome));
    }
    cx.report(checkpoint_without_provider(cx));
}

fn switched_off(cx: &Context, section: &[&str], detail: &str, switch: &str, outcome: &str) -> Option<Diagnostic> {
    let section = cx.effective.at(section);
    let (detail, switch) = (section.get(detail), section.get(switch));
    let field = written(cx, &detail)?;
    // Hermes writes its defaults into the file, and nobody meant anything by that.
    let is_chosen = detail.default() != Some(field.node.value());
    if !is_chosen || switch.origin().is_some() || switch.default() != Some(Value::Bool(false)) {
        return None;
    }
    let predicate = format!("has no `{}` beside it, so {outcome}", switch.name());
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &field, &switch, Value::Bool(true)))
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
