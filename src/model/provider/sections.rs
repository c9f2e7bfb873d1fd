//! The sections that name a provider. They share the meaning of a name with the main model, but have readers of their own.

use super::{ANTHROPIC_MESSAGES, CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Entry, Source, address};
use crate::catalog::vendors::{self, Vendor};
use crate::catalog::{Quirk, Release, providers};
use crate::model::{Effective, Setting, Written};

/// The value of a key, unless it is empty.
fn written<'t>(section: &Setting<'_, 't>, name: &str) -> Option<Written<'t>> {
    section.get(name).origin().filter(|written| !written.value().is_empty())
}

/// The text of a key as it is written, with its references left in.
fn written_text<'t>(section: &Setting<'_, 't>, name: &str) -> &'t str {
    written(section, name).map_or("", |written| written.value().text().trim())
}

/// The key that a section gives, by either way of giving one.
pub fn written_key<'t>(section: &Setting<'_, 't>) -> Option<Source<'t>> {
    let named = || written(section, "key_env").or_else(|| written(section, "api_key_env"));
    written(section, "api_key").map(Source::Written).or_else(|| named().map(Source::NamedVariable))
}

/// The entry that the `provider` of a section selects.
pub fn selected_entry<'t>(section: &Setting<'_, 't>) -> Option<Entry<'t>> {
    let (name, release) = (written_text(section, "provider"), section.effective.release);
    // That an entry can take a name such as `ollama` is shown only for the main model.
    if section.name() != "model" && matches!(Choice::built_in(name, release), Choice::Custom) {
        return None;
    }
    match section.effective.provider_entries().choose(name, release) {
        Choice::Entry(entry) => Some(entry),
        _ => None,
    }
}

/// The main model's fallbacks, in the order in which they are tried (`get_fallback_chain`).
pub fn fallbacks<'e, 't>(effective: &'e Effective<'t>) -> Vec<Setting<'e, 't>> {
    let mut fallbacks = Vec::new();
    for name in ["fallback_providers", "fallback_model"] {
        let chain = effective.at(&[name]);
        fallbacks.extend(chain.items());
        fallbacks.push(chain);
    }
    fallbacks.retain(Setting::is_map);
    fallbacks
}

/// Whether a model still has these names while it runs. `try_activate_fallback` skips a fallback that has them too.
pub fn runs_under_own_names(provider: &str, model: &str, release: Release) -> bool {
    // An entry runs as `custom`, and a second name as the vendor's id.
    let keeps_provider =
        provider == "custom" || vendors::find(provider, release).is_some_and(|vendor| vendor.id == provider);
    // `normalize_model_for_provider`
    let is_rewritten = model.split_once('/').is_some_and(|(prefix, _)| prefix == provider)
        || (provider == "anthropic" && model.contains('.'));
    keeps_provider && !is_rewritten
}

pub fn fallback_address<'t>(fallback: &Setting<'_, 't>) -> Option<Written<'t>> {
    written(fallback, "base_url").or_else(|| selected_entry(fallback)?.address())
}

/// The protocol of a fallback at this address where none is read. `try_activate_fallback` guesses at most this much.
pub fn fallback_api_mode(fallback: &Setting, url: &str) -> &'static str {
    match (written_text(fallback, "provider"), address::guessed_api_mode(url, fallback.effective.release)) {
        ("anthropic", _) => ANTHROPIC_MESSAGES,
        ("openai-codex", _) => CODEX_RESPONSES,
        (_, CHAT_COMPLETIONS) if written_text(fallback, "model").contains("gpt-5") => CODEX_RESPONSES,
        (_, guessed) => guessed,
    }
}

/// The vendor that a section names, unless an entry has that name.
pub fn selected_vendor(section: &Setting) -> Option<&'static Vendor> {
    let effective = section.effective;
    match effective.provider_entries().choose(written_text(section, "provider"), effective.release) {
        Choice::Vendor(vendor) => Some(vendor),
        _ => None,
    }
}

/// The vendor of a fallback or task, if `resolve_provider_client` does not hand it the section's `base_url`.
pub fn vendor_ignoring_address(section: &Setting) -> Option<&'static Vendor> {
    let is_dropped = section.effective.release.has(Quirk::SideRequestsDropVendorAddress);
    selected_vendor(section).filter(|vendor| is_dropped && vendor.ignores_fallback_address)
}

/// The id of the built-in provider that a fallback or task names in a way that `resolve_provider_client` does not know.
pub fn id_for_main_only_name(section: &Setting, release: Release) -> Option<&'static str> {
    let name = written_text(section, "provider").to_lowercase();
    let vendor = vendors::named(&name, release).filter(|vendor| vendor.main_only_aliases.contains(&name.as_str()))?;
    section.effective.provider_entries().named(&name).is_none().then_some(vendor.id)
}

/// The vendor that `delegation` names, if its `base_url` keeps `_resolve_delegation_credentials` from finding the key.
pub fn vendor_hidden_by_address(delegation: &Setting) -> Option<&'static Vendor> {
    let name = written_text(delegation, "provider");
    selected_vendor(delegation)
        .filter(|vendor| vendor.placeholder.is_none() && !vendor.kept_by_delegation.contains(&name))
}

/// The built-in provider that the vision task takes `custom:NAME` for (`_normalize_vision_provider`).
pub fn built_in_for_vision(provider: &str, release: Release) -> Option<&str> {
    provider.strip_prefix("custom:").filter(|name| providers::is_shadowing(name, release))
}
