//! An `api_mode` of the main model that is passed over, so that requests go out as chat completions.

use super::RULE;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{move_to_entry, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{ANTHROPIC_MESSAGES, CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Provider, api_mode_named};
use crate::model::{Setting, variables};

/// The protocol that a key such as `api_mode` asks for.
pub fn asked_for(mode: &Field) -> Option<&'static str> {
    api_mode_named(mode.spec.on_newest(), mode.node.text())
}

/// Whether `mode` asks for another protocol, and chat completions are used. An address in a variable may change the guess.
pub fn is_downgraded(mode: &Field, used: &str, url: &str) -> bool {
    matches!(asked_for(mode), Some(ANTHROPIC_MESSAGES | CODEX_RESPONSES))
        && used == CHAT_COMPLETIONS
        && !variables::has_reference(url)
}

pub fn check<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let url = provider.route.address.written()?.value().text();
    let mode = written(cx, &model.get("api_mode"))?;
    if !is_downgraded(&mode, &provider.route.api_mode.value, url) {
        return None;
    }
    match provider.choice {
        Choice::Entry(entry) if entry.written_api_modes().next().is_none() => {
            let predicate = "is not read for a named provider, so requests go out as chat completions";
            Some(move_to_entry(cx, mode.finding_at_key(&RULE, Severity::Warning, predicate), &mode, entry, "api_mode"))
        }
        Choice::Custom => {
            let predicate = "is dropped for an endpoint without a name, so requests go out as chat completions";
            let help = "define the endpoint with its `api_mode` under `providers`, and write `provider: custom:NAME`";
            Some(mode.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
        }
        _ => None,
    }
}
