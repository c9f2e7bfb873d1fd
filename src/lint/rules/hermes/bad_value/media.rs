//! A provider of speech, transcripts, images or video that is none: a word for "off", or a name that nothing has.

use super::plugin_names::unknown;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{is_disabled, is_set_or_misnamed, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::media::{MEDIA, Medium, means_none};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    for medium in &MEDIA {
        cx.report(provider(cx, medium));
    }
}

fn provider(cx: &Context, medium: &Medium) -> Option<Diagnostic> {
    let section = cx.effective.at(&[medium.section]);
    let provider = written(cx, &section.get("provider"))?;
    let name = provider.node.text().trim();
    let blocks = [section.get("providers").get(name), section.get(name)];
    if is_off(cx, medium, &section) || blocks.iter().any(|block| is_set_or_misnamed(block, "command")) {
        return None;
    }
    if means_none(name) {
        return Some(no_switch(cx, medium, &section, &provider));
    }
    unknown(cx, &provider, medium.if_unknown, Severity::Warning)
}

fn is_off(cx: &Context, medium: &Medium, section: &Setting) -> bool {
    let Some(toolset) = medium.toolset else { return is_disabled(section) };
    let disabled = cx.effective.at(&["agent", "disabled_toolsets"]);
    disabled.items().any(|item| item.text() == toolset) && !speaks_unasked(cx, medium)
}

/// Spoken replies need no tool.
fn speaks_unasked(cx: &Context, medium: &Medium) -> bool {
    medium.section == "tts" && cx.effective.at(&["voice", "auto_tts"]).flag() == Some(true)
}

fn no_switch<'t>(cx: &Context<'t>, medium: &Medium, section: &Setting<'_, 't>, provider: &Field) -> Diagnostic {
    let if_false = medium.if_false.filter(|_| provider.node.as_bool().is_some());
    let outcome = if_false.unwrap_or(medium.if_unknown);
    let predicate = format!("is {}, which is no switch, so {outcome}", cx.show(provider.node));
    // A word at least keeps the tool from working, which may be all that its writer wants.
    let severity = Severity::error_if(if_false.is_some() || speaks_unasked(cx, medium));
    let finding = provider.finding(&RULE, severity, predicate);
    let Some(toolset) = medium.toolset else {
        return suggest_switch(cx, finding, provider, &section.get("enabled"), Value::Bool(false));
    };
    let replies = if medium.section == "tts" { ", and keep `voice.auto_tts` and /voice off" } else { "" };
    finding.help(format!("to turn it off, add `{toolset}` to `agent.disabled_toolsets`{replies}"))
}
