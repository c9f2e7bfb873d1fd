//! A personality or a memory that is named in one place, and chosen in another.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::personality::{Personality, chosen};

pub fn check(cx: &mut Context) {
    cx.report(personality(cx));
    cx.report(memory_plugin(cx));
}

/// `/personality` copies the text to `agent.system_prompt`, and only that is read.
fn personality(cx: &Context) -> Option<Diagnostic> {
    let personality = written(cx, &cx.effective.at(&["display", "personality"]))?;
    // Earlier releases wrote `kawaii` into every config.
    if personality.node.as_str()? == "kawaii" || chosen(cx.effective) == Personality::None {
        return None;
    }
    let is_label = cx.release.is_within(Quirk::PersonalityIsOnlyALabel.range());
    if !is_label || cx.effective.at(&["agent", "system_prompt"]).is_set() {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::PersonalityIsOnlyALabel.range().until);
    let predicate = format!("is only a label, so the agent answers as before{note}");
    let finding = personality.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("choose it with /personality, or put its text in `agent.system_prompt`"))
}

/// The loader of plugins passes over those that provide memory.
fn memory_plugin(cx: &Context) -> Option<Diagnostic> {
    let plugins = written(cx, &cx.effective.at(&["plugins", "enabled"]))?;
    let provider = cx.effective.at(&["memory", "provider"]);
    if provider.is_set() {
        return None;
    }
    for plugin in plugins.items() {
        let name = plugin.node.text().trim_start_matches("memory/");
        if provider.spec?.examples.contains(&name) {
            let predicate = "is a memory provider, which this list does not load";
            let finding = plugin.finding_at_key(&RULE, Severity::Warning, predicate);
            return Some(finding.help(format!("write `provider: {name}` under `memory`")));
        }
    }
    None
}
