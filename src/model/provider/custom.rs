//! The user's own endpoints, and OpenRouter, which Hermes resolves as one of them.

use super::pool::NO_KEY;
use super::{CHAT_COMPLETIONS, CODEX_RESPONSES, Choice, Entry, Resolved, Resolver, Route, Source, address};
use crate::catalog::Quirk;
use crate::catalog::vendors::{self, BaseUrl};

const OPENAI_KEY: &str = "OPENAI_API_KEY";
const OPENAI_ADDRESS: &str = "OPENAI_BASE_URL";

impl<'t> Resolver<'_, 't> {
    /// `_resolve_named_custom_runtime`
    pub(super) fn named_custom_route(&self, entry: Entry<'t>) -> Route<'t> {
        let address = self.first(entry.address().map(Source::Written));
        let url = address.value.as_str();
        let key = self.pooled_key(Some(entry), url).unwrap_or_else(|| {
            if entry.is_read_directly && entry.get("key_cmd").is_some() && self.release.has(Quirk::EntryRunsKeyCommand)
            {
                return Resolved::not_known();
            }
            self.first_key(entry.keys().into_iter().chain(self.keys_of_host(url)).chain([NO_KEY]))
        });
        let api_mode = match entry.api_mode() {
            None if address::host(url) == "opencode.ai" => Resolved::not_known(),
            given => self.api_mode(given.map(Source::Written), address::guessed_api_mode(url, self.release)),
        };
        Route { id: Some("custom"), address, key, api_mode }
    }

    /// `_resolve_direct_alias_runtime`
    pub(super) fn openai_route(&self) -> Route<'t> {
        let default = vendors::find("openai-api", self.release).and_then(|vendor| vendor.address).map(Source::Default);
        let address = self.first([Source::variable_named(OPENAI_ADDRESS)].into_iter().chain(default));
        let url = address.value.as_str();
        let key = self.pooled_key(None, url).unwrap_or_else(|| {
            self.first_key(self.key_env_for(url).into_iter().chain(self.keys_of_host(url)).chain([NO_KEY]))
        });
        let api_mode = self.api_mode(None, address::guessed_api_mode(url, self.release));
        Route { id: Some("custom"), address, key, api_mode }
    }

    /// The variables that are tried last (`_host_gated_env_key_candidates`).
    fn keys_of_host(&self, url: &str) -> Vec<Source<'t>> {
        let is_bound = self.release.has(Quirk::OpenaiKeyFollowsItsAddress)
            && address::is_same(&self.read(&Source::variable_named(OPENAI_ADDRESS)), url);
        let bound = is_bound.then(|| OPENAI_KEY.to_owned());
        bound.into_iter().chain(address::key_variable(url)).map(Source::Variable).collect()
    }

    /// `_model_cfg_key_env_for`
    fn key_env_for(&self, url: &str) -> Option<Source<'t>> {
        let is_read = self.release.has(Quirk::CustomReadsKeyEnv) && address::is_same(&self.model_text("base_url"), url);
        self.model.get("key_env").origin().filter(|_| is_read).map(Source::NamedVariable)
    }

    /// With its own key and no sign of another address, OpenRouter is taken from the credential pool.
    pub(super) fn openrouter_route(&self, name: &str, choice: Choice<'t>) -> Route<'t> {
        let openrouter = vendors::openrouter(self.release);
        let key = self.first(self.pooled_variables(openrouter));
        let mut addresses =
            Vec::from_iter(openrouter.address_variable.into_iter().chain([OPENAI_ADDRESS]).map(Source::variable_named));
        let is_mirror = self.follows_openrouter_base_url() && !address::is_openrouter(&self.model_text("base_url"));
        if is_mirror || matches!(self.model_provider().as_str(), "auto" | "custom") {
            addresses.extend(self.in_model("base_url"));
        }
        if !self.is_pooled(&key) || self.first(addresses).origin.is_some() || !matches!(name, "auto" | "openrouter") {
            return self.plain_route(name, choice);
        }
        let address = self.first(openrouter.address.map(Source::Default));
        Route { id: Some(openrouter.id), address, key, api_mode: self.api_mode(None, CHAT_COMPLETIONS) }
    }

    fn follows_openrouter_base_url(&self) -> bool {
        self.model_provider() == "openrouter" && vendors::openrouter(self.release).base_url != BaseUrl::Ignored
    }

    /// `_resolve_openrouter_runtime`: an address that no entry names, or else OpenRouter's.
    pub(super) fn plain_route(&self, name: &str, choice: Choice<'t>) -> Route<'t> {
        let openrouter = vendors::openrouter(self.release);
        let written = self.followed_base_url(name, choice);
        let mirror = openrouter.address_variable.map(Source::variable_named);
        let mut addresses =
            Vec::from_iter([Source::variable_named("CUSTOM_BASE_URL")].into_iter().chain(written.clone()));
        if !(matches!(choice, Choice::Custom) && name != "custom" && self.release.has(Quirk::LocalAliasNeedsAddress)) {
            addresses.extend(mirror.clone().into_iter().chain(openrouter.address.map(Source::Default)));
        }
        let address = self.first(addresses);
        let url = address.value.as_str();

        let is_custom = matches!(choice, Choice::Custom);
        let guessed = address::guessed_api_mode(url, self.release);
        let mut api_mode = self.api_mode(self.in_model("api_mode"), guessed);
        if is_custom && let Some(key) = self.pooled_key(None, url) {
            return Route { id: Some("custom"), address, key, api_mode };
        }
        // `_resolve_plain_custom_api_mode` takes this one for a leftover of another provider.
        if is_custom && api_mode.value == CODEX_RESPONSES && guessed != CODEX_RESPONSES {
            api_mode = self.api_mode(None, guessed);
        }

        let is_there = |source: &Source<'t>| address::is_same(&self.read(source), url);
        let is_mirror = name == openrouter.id && mirror.iter().chain(&written).any(is_there);
        let key = match address::is_openrouter(url) || is_mirror {
            true => self.openrouter_key(url),
            false => self.plain_key(url, written.is_some(), is_custom),
        };
        Route { id: Some(if is_custom { "custom" } else { openrouter.id }), address, key, api_mode }
    }

    fn plain_key(&self, url: &str, follows_model: bool, is_custom: bool) -> Resolved<'t> {
        let mut keys = Vec::new();
        if follows_model {
            keys.extend(self.in_model("api_key").into_iter().chain(self.key_env_for(url)));
        }
        if address::is_under(url, "ollama.com") {
            keys.push(Source::variable_named("OLLAMA_API_KEY"));
        }
        keys.extend(self.keys_of_host(url));
        if is_custom {
            keys.push(NO_KEY);
        }
        self.first_key(keys)
    }

    /// OpenAI's variable stands in for OpenRouter's own, unless it shows that it is meant for another host.
    fn openrouter_key(&self, url: &str) -> Resolved<'t> {
        let is_strict = self.release.has(Quirk::OpenrouterTellsItsKeys);
        let variable = |name| if is_strict { Source::PooledVariable(name) } else { Source::variable_named(name) };
        let bound_to = self.read(&Source::variable_named(OPENAI_ADDRESS));
        let is_foreign = match bound_to.is_empty() {
            true => address::is_openrouter(url) && self.is_foreign_to_openrouter(&variable(OPENAI_KEY)),
            false => {
                self.release.has(Quirk::OpenrouterSparesBoundKey) && address::host(&bound_to) != address::host(url)
            }
        };
        let names = vendors::openrouter(self.release).variables.iter();
        self.first_key(names.filter(|&&name| name != OPENAI_KEY || !is_foreign).map(|&name| variable(name)))
    }

    /// Whether this is OpenAI's variable, and holds a key that OpenRouter does not take (`looks_like_openrouter_key`).
    pub(super) fn is_foreign_to_openrouter(&self, source: &Source<'t>) -> bool {
        let key = self.read(source);
        let is_checked = self.release.has(Quirk::OpenrouterTellsItsKeys) && source.variable() == Some(OPENAI_KEY);
        is_checked && !key.is_empty() && !key.starts_with("sk-or-")
    }

    /// `model.base_url`, unless it is taken for another provider's (`_config_base_url_trustworthy_for_bare_custom`).
    fn followed_base_url(&self, name: &str, choice: Choice) -> Option<Source<'t>> {
        let url = self.model_text("base_url");
        let is_followed = match (choice, Choice::built_in(&self.model_provider(), self.release)) {
            (Choice::Auto, Choice::Auto) | (Choice::Custom, Choice::Custom | Choice::LocalRuntime) => true,
            (Choice::Custom, _) => address::is_loopback(&url),
            _ => name == "openrouter" && self.follows_openrouter_base_url(),
        };
        if is_followed && !url.is_empty() { self.in_model("base_url") } else { None }
    }
}
