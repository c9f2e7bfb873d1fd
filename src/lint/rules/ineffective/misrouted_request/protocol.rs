//! An `api_mode` of the main model that is passed over, so that requests go out as chat completions.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{move_to_entry, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{ANTHROPIC_MESSAGES, CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Provider};
use crate::model::{Setting, variables};

/// Whether `meant` is another protocol, and chat completions are used. An address in a variable may change the guess.
pub fn is_downgraded(meant: &str, used: &str, url: &str) -> bool {
    matches!(meant, ANTHROPIC_MESSAGES | CODEX_RESPONSES) && used == CHAT_COMPLETIONS && !variables::has_reference(url)
}

pub fn check<'t>(cx: &Context<'t>, model: &Setting<'_, 't>, provider: &Provider<'t>) -> Option<Diagnostic> {
    let setting = model.get("api_mode");
    let url = provider.route.address.written()?.value().text();
    if !is_downgraded(raw_text(&setting), &provider.route.api_mode.value, url) {
        return None;
    }
    let mode = written(cx, &setting)?;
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
