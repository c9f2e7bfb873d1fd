//! With an address of its own, the vision task no longer looks its named provider up (`resolve_vision_provider_client`).

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{has_task_key, note_if_any_has, raw_text, removal, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{address, sections};

pub fn check(cx: &Context) -> Option<Diagnostic> {
    let vision = cx.effective.at(&["auxiliary", "vision"]);
    let url = written(cx, &vision.get("base_url"))?;
    let entry = sections::selected_entry(&vision)?;
    let key = entry.keys().into_iter().next()?;
    // These two are tried before the placeholder.
    let has_stand_in = key.variable() == Some("OPENAI_API_KEY") || cx.effective.at(&["model", "api_key"]).is_set();
    if has_task_key(&vision) || has_stand_in || !address::is_same(entry.address()?.value().text(), url.node.text()) {
        return None;
    }
    let note = match raw_text(&vision.get("provider")).starts_with("custom:") {
        true => String::new(),
        false => note_if_any_has(cx, Quirk::VisionAddressHidesBareName)?,
    };
    let predicate = format!("hides the key of the named provider, so a placeholder is sent with each image{note}");
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("remove it; the provider has the same address").fix(removal(&url)))
}
