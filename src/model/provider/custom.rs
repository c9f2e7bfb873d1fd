//! The user's own endpoints, and OpenRouter, which Hermes resolves as one of them.

use super::{CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Entry, Resolved, Resolver, Route, Source, address, normalised};
use crate::catalog::vendors;

const NO_KEY: Source = Source::Placeholder("no-key-required");

impl<'t> Resolver<'_, 't> {
    /// `_resolve_named_custom_runtime`
    pub(super) fn named_custom_route(&self, entry: Entry<'t>) -> Route<'t> {
        let address = self.first(entry.address().map(Source::Written));
        let key = self.pooled_key(entry.name(), &address.value).unwrap_or_else(|| {
            let of_host = address::key_variable(&address.value).map(Source::Variable);
            self.first_key(entry.keys().into_iter().chain(of_host).chain([NO_KEY]))
        });
        let api_mode = self.api_mode(entry.api_mode().map(Source::Written), address::guessed_api_mode(&address.value));
        Route { id: Some("custom"), address, key, api_mode }
    }

    /// The key that `_seed_custom_pool` takes from the config, for the entry with this name or else with this address.
    fn pooled_key(&self, name: Option<&str>, url: &str) -> Option<Resolved<'t>> {
        let named = |name: &str| self.entries.pool().find(|entry| entry.name == name);
        let name_at = |url: &str| {
            let is_there = |own| address::is_same(&self.read(&Source::Written(own)), url);
            self.entries.pool().find(|entry| entry.address.is_some_and(is_there)).map(|entry| entry.name)
        };
        let entry = name.and_then(|name| named(&normalised(name))).or_else(|| named(&name_at(url)?))?;
        let mut keys = Vec::from_iter(entry.key.map(Source::Written));
        if self.model_provider() == "custom" && name_at(&self.model_text("base_url")) == Some(entry.name) {
            keys.extend(self.in_model("api_key"));
        }
        Some(self.first(keys)).filter(|key| key.origin.is_some())
    }

    /// With its own key and no sign of another address, OpenRouter is taken from the credential pool.
    pub(super) fn openrouter_route(&self, name: &str, choice: Choice<'t>) -> Route<'t> {
        let openrouter = vendors::openrouter();
        let key = self.first([Source::PooledVariable(openrouter.variables[0])]);
        let mut addresses = Vec::from_iter(
            openrouter.address_variable.into_iter().chain(["OPENAI_BASE_URL"]).map(Source::variable_named),
        );
        if matches!(self.model_provider().as_str(), "auto" | "custom") {
            addresses.extend(self.in_model("base_url"));
        }
        if key.origin.is_none() || self.first(addresses).origin.is_some() || !matches!(name, "auto" | "openrouter") {
            return self.plain_route(name, choice);
        }
        let address = self.first(openrouter.address.map(Source::Default));
        Route { id: Some(openrouter.id), address, key, api_mode: self.api_mode(None, CHAT_COMPLETIONS) }
    }

    /// `_resolve_openrouter_runtime`: an address that no entry names, or else OpenRouter's.
    pub(super) fn plain_route(&self, name: &str, choice: Choice<'t>) -> Route<'t> {
        let openrouter = vendors::openrouter();
        let written = self.followed_base_url(choice);
        let mirror = openrouter.address_variable.map(Source::variable_named);
        let addresses = [Some(Source::variable_named("CUSTOM_BASE_URL")), written.clone(), mirror.clone()];
        let address = self.first(addresses.into_iter().flatten().chain(openrouter.address.map(Source::Default)));
        let url = address.value.as_str();

        let is_custom = matches!(choice, Choice::Custom);
        let guessed = address::guessed_api_mode(url);
        let mut api_mode = self.api_mode(self.in_model("api_mode"), guessed);
        if is_custom && let Some(key) = self.pooled_key(None, url) {
            return Route { id: Some("custom"), address, key, api_mode };
        }
        // `_resolve_plain_custom_api_mode` takes this one for a leftover of another provider.
        if is_custom && api_mode.value == CODEX_RESPONSES && guessed != CODEX_RESPONSES {
            api_mode = self.api_mode(None, guessed);
        }

        let is_mirror = name == openrouter.id && address::is_same(&self.first(mirror).value, url);
        let mut keys = Vec::new();
        if address::is_openrouter(url) || is_mirror {
            keys.extend(openrouter.variables.iter().copied().map(Source::variable_named));
        } else {
            if written.is_some() {
                keys.extend(self.in_model("api_key"));
            }
            if address::is_under(url, "ollama.com") {
                keys.push(Source::variable_named("OLLAMA_API_KEY"));
            }
            keys.extend(address::key_variable(url).map(Source::Variable));
            if is_custom {
                keys.push(NO_KEY);
            }
        }
        let id = if is_custom { "custom" } else { openrouter.id };
        Route { id: Some(id), key: self.first_key(keys), address, api_mode }
    }

    /// `model.base_url`, unless it is taken for another provider's (`_config_base_url_trustworthy_for_bare_custom`).
    fn followed_base_url(&self, choice: Choice) -> Option<Source<'t>> {
        let url = self.model_text("base_url");
        let is_followed = match (choice, Choice::built_in(&self.model_provider())) {
            (Choice::Auto, Choice::Auto) | (Choice::Custom, Choice::Custom) => !url.is_empty(),
            (Choice::Custom, _) => address::is_loopback(&url),
            _ => false,
        };
        if is_followed { self.in_model("base_url") } else { None }
    }
}
