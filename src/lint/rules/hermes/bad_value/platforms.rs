//! Prompts and names in the gateway's settings that are taken just as they are written.

use crate::lint::context::Context;
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::Setting;

pub fn check(cx: &mut Context) {
    let effective = cx.effective;
    cx.report(directive(cx, &effective.at(&["agent", "system_prompt"])));
    for platform in effective.platforms() {
        if platform.writes("channel_prompts") {
            platform.get("channel_prompts").entries().for_each(|prompt| cx.report(directive(cx, &prompt)));
        }
        if platform.writes("channel_overrides") {
            for channel in platform.get("channel_overrides").entries() {
                cx.report(directive(cx, &channel.get("system_prompt")));
            }
        }
        if platform.writes("home_channel") {
            let name = platform.get("home_channel").get("platform");
            cx.report(misspelt(cx, &name, false, "the gateway drops every setting of this block"));
        }
    }
    for route in effective.at(&["profile_routes"]).items() {
        cx.report(misspelt(cx, &route.get("platform"), true, "the rule never matches"));
    }
}

fn directive<'t>(cx: &Context<'t>, prompt: &Setting<'_, 't>) -> Option<Diagnostic> {
    let prompt = written(cx, prompt)?;
    // Within a sentence, it is more likely spoken of than meant.
    let mut tags = prompt.node.as_str()?.lines().filter_map(|line| line.trim().strip_prefix("{%"));
    tags.find(|tag| tag.trim_start_matches(['-', ' ']).starts_with("include "))?;
    let predicate = "holds `{% include %}`, but a prompt is no template, so the model gets that text and not the file";
    Some(prompt.finding_at_key(&RULE, Severity::Warning, predicate).help("write the file's text here"))
}

/// Only a near miss, since plugins add platforms.
fn misspelt<'t>(cx: &Context<'t>, name: &Setting<'_, 't>, case_matters: bool, effect: &str) -> Option<Diagnostic> {
    let field = written(cx, name)?;
    let text = field.node.as_str()?;
    let in_other_case = cx.effective.platform_names().find(|known| known.eq_ignore_ascii_case(text));
    if in_other_case.is_some_and(|known| known == text || !case_matters) {
        return None;
    }
    let meant = in_other_case.or_else(|| closest(text, cx.effective.platform_names()))?;
    let predicate = format!("is {}, which names no platform, so {effect}", cx.show(field.node));
    let finding = field.finding(&RULE, Severity::error_if(in_other_case.is_some()), predicate);
    Some(suggesting(&field, finding, Some(meant)))
}
