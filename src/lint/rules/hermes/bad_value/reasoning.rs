//! A reasoning effort under a name that never matches its model.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{raw_text, renaming, written_or_empty};
use crate::lint::{Diagnostic, Severity};
use crate::model::reasoning::KNOWN_PREFIXES;

pub fn check(cx: &Context) -> Option<Diagnostic> {
    let overrides = cx.effective.at(&["agent", "reasoning_overrides"]);
    if !overrides.is_set() || !cx.release.has(Quirk::OverridesKnowFewProviders) {
        return None;
    }
    let model = cx.effective.at(&["model"]);
    let (provider, name) = (raw_text(&model.get("provider")), raw_text(&model.get("default")));
    if KNOWN_PREFIXES.contains(&provider) || overrides.get(name).origin().is_some() {
        return None;
    }
    let effort = written_or_empty(cx, &overrides.get(&format!("{provider}/{name}")))?;
    let note = cx.release.accepted_note(Quirk::OverridesKnowFewProviders.range().until);
    let predicate = format!("starts with the provider, so it does not match the model and is not applied{note}");
    let finding = effort.finding_at_key(&RULE, Severity::Error, predicate);
    Some(finding.help("write the model's name alone").fix(renaming(&effort, name)))
}
