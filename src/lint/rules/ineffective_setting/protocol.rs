//! An `api_mode` that is passed over, so that requests go out as chat completions.

use super::{doubtful, filled, is_set, model, providers, text_of};
use crate::catalog::Quirk;
use crate::lint::Diagnostic;
use crate::lint::context::{Context, Field};
use crate::lint::rules::misplaced_key;
use crate::model::variables;

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    Vec::from_iter(
        root.get("model")
            .filter(|_| cx.release.has(Quirk::ApiModeGuessedFromAddress))
            .and_then(|model| of_main_model(cx, &model)),
    )
}

/// Whether the mode differs from the one that Hermes guesses for this address.
fn is_needed(mode: &Field, url: &str) -> bool {
    let signs: &[&str] = match mode.node.text() {
        "anthropic_messages" => &["anthropic", "api.kimi.com"],
        "codex_responses" => &["api.openai.com", "api.x.ai"],
        _ => return false,
    };
    !url.is_empty() && !variables::has_reference(url) && !signs.iter().any(|sign| url.contains(sign))
}

fn of_main_model<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let mode = filled(model, "api_mode").filter(|mode| mode.node.text() != "chat_completions")?;
    if let Some(entry) = providers::selected(cx, model.node) {
        let has_own = ["api_mode", "transport", "apiMode"].iter().any(|name| is_set(entry, name));
        return (!has_own && is_needed(&mode, providers::address(entry)?.text())).then(|| {
            let finding = doubtful(&mode, "is not read for a named provider, so requests go out as chat completions");
            misplaced_key::relocation(cx, &mode, &entry.path().join("api_mode"), false, finding)
        });
    }
    let url = text_of(model.node, "base_url");
    let is_dropped = mode.node.text() == "codex_responses" && is_needed(&mode, url) && model::is_bare_custom(cx, model);
    (is_dropped && !model::has_entry_at(cx, url)).then(|| {
        doubtful(&mode, "is dropped for an endpoint without a name, so requests go out as chat completions")
            .help("define the endpoint with its `api_mode` under `providers`, and write `provider: custom:NAME`")
    })
}

pub fn of_fallback<'t>(cx: &Context<'t>, fallback: &Field<'_, 't>) -> Option<Diagnostic> {
    let mode = filled(fallback, "api_mode").or_else(|| filled(fallback, "transport"))?;
    let url =
        providers::address(fallback.node).or_else(|| providers::address(providers::selected(cx, fallback.node)?))?;
    let is_guessed = matches!(text_of(fallback.node, "provider"), "anthropic" | "openai-codex")
        || (mode.node.text() == "codex_responses" && text_of(fallback.node, "model").contains("gpt-5"));
    (!is_guessed && is_needed(&mode, url.text())).then(|| {
        doubtful(&mode, "is not read when the main model fails over, so requests go out as chat completions")
            .help("use an address that takes chat completions, or one that ends in `/anthropic` for that protocol")
    })
}
