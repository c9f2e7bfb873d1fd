//! Chooses the provider, and hands it to the part that resolves its kind.

use super::{Choice, Entries, Entry, Resolved, Source, address};
use crate::catalog::builtin::{PROVIDERS_RESOLVED_FIRST, UNUSABLE_KEYS};
use crate::catalog::vendors::{self, Vendor};
use crate::catalog::{Quirk, Release, Shapes, Spec};
use crate::model::{Effective, File, Setting, variables};

pub struct Provider<'t> {
    /// The name that is asked for, in lower case.
    pub name: Resolved<'t>,
    /// What that name selects.
    pub choice: Choice<'t>,
    pub route: Route<'t>,
}

/// Where requests go, and how.
pub struct Route<'t> {
    /// The provider that runs: `custom` for each one that the user defines. `None` if it is not known.
    pub id: Option<&'static str>,
    pub address: Resolved<'t>,
    pub key: Resolved<'t>,
    pub api_mode: Resolved<'t>,
}

/// The variables that count as set. What a file means on any machine shows with none.
#[derive(Clone, Copy)]
pub enum Variables {
    None,
    /// Those of the home's `.env` files.
    Dotenv,
    All,
}

pub struct Resolver<'e, 't> {
    pub(super) entries: &'e Entries<'t>,
    pub model: Setting<'e, 't>,
    variables: Variables,
    /// One release.
    pub release: Release,
}

impl<'e, 't> Resolver<'e, 't> {
    /// For the newest candidate.
    pub fn new(effective: &'e Effective<'t>, variables: Variables) -> Self {
        let (entries, release) = (effective.provider_entries(), effective.release.only_newest());
        Resolver { entries, model: effective.at(&["model"]), variables, release }
    }

    pub fn with(&self, variables: Variables) -> Self {
        Resolver { model: self.model.clone(), variables, ..*self }
    }

    pub fn on(&self, release: Release) -> Self {
        Resolver { model: self.model.clone(), release: release.only_newest(), ..*self }
    }

    /// The provider of the main model (`resolve_requested_provider`).
    pub fn main(&self) -> Provider<'t> {
        let others = [Source::Variable("HERMES_INFERENCE_PROVIDER".to_owned()), Source::Default("auto")];
        self.resolve(&self.model, self.first(self.written_provider().into_iter().chain(others)))
    }

    /// The provider that a section such as `delegation` asks for by name. Its own address and key are not read.
    pub fn named_in(&self, section: &Setting<'_, 't>) -> Provider<'t> {
        self.resolve(section, self.first(section.get("provider").origin().map(Source::Written)))
    }

    fn resolve(&self, section: &Setting<'_, 't>, mut name: Resolved<'t>) -> Provider<'t> {
        name.value = name.value.to_lowercase();
        let choice = match self.entries.with_id(&name.value) {
            Some(entry) if !entry.is_enabled() => Choice::Disabled,
            _ => self.entries.choose(&name.value, self.release),
        };
        let mut route = self.route(&name.value, choice);

        let written_for = |key: &str| {
            let setting = section.get(key);
            [setting.sources(), setting.shadows()].concat()
        };
        name.add_shadows(written_for("provider"));
        route.address.add_shadows(written_for("base_url"));
        route.key.add_shadows([written_for("api_key"), written_for("key_env")].concat());
        route.api_mode.add_shadows(written_for("api_mode"));
        if let Some(entry) = self.entry_of(&name.value, choice) {
            route.address.add_shadows(entry.direct_addresses());
            route.key.add_shadows(entry.written_keys().iter().filter_map(Source::written));
            route.api_mode.add_shadows(entry.written_api_modes());
        }
        Provider { name, choice, route }
    }

    /// The entry that is selected, or the one that only tunes a built-in provider.
    fn entry_of(&self, name: &str, choice: Choice<'t>) -> Option<Entry<'t>> {
        match choice {
            Choice::Entry(entry) => Some(entry),
            _ => self.entries.with_id(name),
        }
    }

    fn route(&self, name: &str, choice: Choice<'t>) -> Route<'t> {
        let vendor = match choice {
            Choice::Entry(entry) => return self.named_custom_route(entry),
            Choice::Disabled | Choice::LocalRuntime => None,
            Choice::Custom => return self.plain_route(name, choice),
            Choice::Openai => return self.openai_route(),
            Choice::Auto if self.takes_address_for_custom() => return self.plain_route(name, Choice::Custom),
            _ if !PROVIDERS_RESOLVED_FIRST.contains(&name) && self.has_address_without_provider() => {
                return self.plain_route(name, choice);
            }
            Choice::Vendor(vendor) => Some(vendor),
            Choice::Auto if self.has_no_model_provider() => self.detected_vendor(),
            Choice::Auto | Choice::NotKnown => None,
        };
        match vendor {
            Some(vendor) if vendor.id == "openrouter" => self.openrouter_route(name, choice),
            Some(vendor) => self.vendor_route(vendor),
            None => {
                let unknown = Resolved::not_known;
                Route { id: None, address: unknown(), key: unknown(), api_mode: unknown() }
            }
        }
    }

    /// Such an address is taken for a server of the user's own, and no key in the environment draws requests away from it.
    fn has_address_without_provider(&self) -> bool {
        let url = self.model_text("base_url");
        let is_cloud = || ["openrouter.ai", "anthropic.com", "openai.com"].iter().any(|it| address::is_under(&url, it));
        !url.is_empty() && self.has_no_model_provider() && !is_cloud()
    }

    /// `_config_model_provider`
    fn takes_address_for_custom(&self) -> bool {
        self.release.has(Quirk::AutoTakesLoopbackForCustom)
            && self.has_no_model_provider()
            && address::is_loopback(&self.model_text("base_url"))
    }

    /// `resolve_provider` for `auto`. After these it turns to logins and to AWS.
    fn detected_vendor(&self) -> Option<&'static Vendor> {
        if matches!(self.variables, Variables::None) {
            return None;
        }
        vendors::detected(self.release).find(|vendor| {
            let keys = vendor.variables.iter().copied().map(Source::variable_named);
            let own = keys.filter(|key| vendor.id != "openrouter" || !self.is_foreign_to_openrouter(key));
            self.first_key(own).origin.is_some()
        })
    }

    /// `model.provider`, for which a `model.default` that is a mapping may stand in.
    fn written_provider(&self) -> Option<Source<'t>> {
        let (own, name) = (self.in_model("provider"), self.model.get("default"));
        let takes_map = name.spec.is_some_and(|spec| spec.on(self.release).shapes.contains(Shapes::MAP));
        let nested = name.get("provider").origin().filter(|it| takes_map && !it.value().is_empty());
        match nested {
            Some(nested) if matches!(self.first(own.clone()).value.as_str(), "" | "auto") => {
                Some(Source::Written(nested))
            }
            _ => own,
        }
    }

    pub(super) fn in_model(&self, key: &str) -> Option<Source<'t>> {
        self.model.get(key).origin().map(Source::Written)
    }

    pub(super) fn model_text(&self, key: &str) -> String {
        self.first(self.in_model(key)).value
    }

    /// `model.provider`. Most providers heed `model.base_url` and `model.api_mode` only if this names them.
    pub(super) fn model_provider(&self) -> String {
        self.first(self.written_provider()).value.to_lowercase()
    }

    fn has_no_model_provider(&self) -> bool {
        matches!(self.model_provider().as_str(), "" | "auto")
    }

    /// `_seed_from_env` reads the profile's `.env` itself, so here that wins over the administrator's.
    fn pooled_variable(&self, name: &str) -> Option<String> {
        let value = self.variable(name)?;
        let own = self.model.effective.home.variable_in(File::Dotenv, name).map(|own| own.value);
        Some(own.filter(|own| !own.is_empty()).unwrap_or(value))
    }

    fn variable(&self, name: &str) -> Option<String> {
        let home = self.model.effective.home;
        match self.variables {
            Variables::None => None,
            Variables::Dotenv => home.variable(name).filter(|variable| variable.place.is_some()).map(|it| it.value),
            Variables::All => home.variable(name).map(|variable| variable.value),
        }
    }

    /// What a place holds, trimmed and with its references expanded. It may be a secret.
    pub fn read(&self, source: &Source<'t>) -> String {
        let text = match source {
            Source::Written(written) if written.value().is_empty() => String::new(),
            Source::Written(written) => variables::expand(written.value().text(), &|it| self.variable(it)).into_owned(),
            Source::NamedVariable(name) => self.variable(&self.read(&Source::Written(*name))).unwrap_or_default(),
            Source::Variable(name) => self.variable(name).unwrap_or_default(),
            Source::PooledVariable(name) => self.pooled_variable(name).unwrap_or_default(),
            Source::Default(text) | Source::Placeholder(text) => (*text).to_owned(),
            Source::NotKnown => String::new(),
        };
        text.trim().to_owned()
    }

    fn first_that(&self, sources: impl IntoIterator<Item = Source<'t>>, accepts: fn(&str) -> bool) -> Resolved<'t> {
        let mut resolved = Resolved::default();
        for source in sources {
            let value = self.read(&source);
            if accepts(&value) || matches!(source, Source::NotKnown) {
                return Resolved { value, origin: Some(source), ..resolved };
            }
            resolved.tried.push(source);
        }
        resolved
    }

    /// The first of these places that is not empty.
    pub(super) fn first(&self, sources: impl IntoIterator<Item = Source<'t>>) -> Resolved<'t> {
        self.first_that(sources, |value| !value.is_empty())
    }

    /// The first that holds more than a stand-in for a key.
    pub(super) fn first_key(&self, sources: impl IntoIterator<Item = Source<'t>>) -> Resolved<'t> {
        self.first_that(sources, is_usable_secret)
    }

    /// The given protocol if it is one (`_parse_api_mode`), and otherwise `default`.
    pub(super) fn api_mode(&self, given: Option<Source<'t>>, default: &'static str) -> Resolved<'t> {
        let mode = self.first(given);
        match self.model.get("api_mode").spec.and_then(|spec| api_mode_named(spec.on(self.release), &mode.value)) {
            Some(name) => Resolved { value: name.to_owned(), ..mode },
            None => self.first([Source::Default(default)]),
        }
    }
}

/// The protocol that this word selects under a key such as `api_mode`.
pub fn api_mode_named(spec: Spec, word: &str) -> Option<&'static str> {
    let word = word.trim().to_lowercase();
    let second_name = spec.suggest.iter().find(|(other, _)| *other == word && spec.synonyms.contains(other));
    spec.values.iter().copied().find(|&mode| mode == word).or(second_name.map(|&(_, mode)| mode))
}

/// Whether a trimmed key or token is more than a stand-in for one (`has_usable_secret`).
pub fn is_usable_secret(secret: &str) -> bool {
    secret.chars().count() >= 4 && !UNUSABLE_KEYS.contains(&secret.to_lowercase().as_str())
}
