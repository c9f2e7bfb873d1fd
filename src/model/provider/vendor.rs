//! The built-in providers that take an API key (`_resolve_runtime_from_pool_entry`, with the pool of `_seed_from_env`).

use super::{Resolved, Resolver, Route, Source, address, is_usable_secret};
use crate::catalog::Quirk;
use crate::catalog::builtin::PROVIDERS_RESOLVED_FIRST;
use crate::catalog::vendors::{ApiMode, BaseUrl, Vendor};

impl<'t> Resolver<'_, 't> {
    pub(super) fn vendor_route(&self, vendor: &'static Vendor) -> Route<'t> {
        let pooled = self.first(self.pooled_variables(vendor));
        let is_pooled = self.is_pooled(&pooled);
        let key = if is_pooled { pooled } else { self.unpooled_key(vendor) };
        // Without any key there is no route, so the one that a key in the usual variable would give says more.
        let address = self.vendor_address(vendor, &key, is_pooled || key.origin.is_none());
        let api_mode = self.vendor_api_mode(vendor, &address.value);
        Route { id: Some(vendor.id), address, key, api_mode }
    }

    /// The variables that fill a vendor's pool, the strongest first.
    pub(super) fn pooled_variables(&self, vendor: &'static Vendor) -> Vec<Source<'t>> {
        let own = if vendor.id == "openrouter" { &vendor.variables[..1] } else { vendor.variables };
        let others = own.iter().filter(|name| !vendor.tried_first.contains(name));
        vendor.tried_first.iter().chain(others).map(|name| variable(vendor, name)).collect()
    }

    /// Whether the pool hands this key out.
    pub(super) fn is_pooled(&self, key: &Resolved) -> bool {
        key.origin.is_some() && (is_usable_secret(&key.value) || !self.release.has(Quirk::PoolSkipsStandIns))
    }

    /// `_resolve_api_key_provider_secret`. Anthropic, Azure and Copilot have readers of their own.
    fn unpooled_key(&self, vendor: &'static Vendor) -> Resolved<'t> {
        let key_env = self.model.get("key_env").origin().map(Source::NamedVariable);
        let mut keys = self.pooled_variables(vendor);
        if vendor.base_url == BaseUrl::IfAnthropic && self.first(self.base_url_for(vendor)).value.contains("azure.com")
        {
            keys.extend(key_env.into_iter().chain(self.in_model("api_key")));
            keys.push(Source::variable_named("AZURE_ANTHROPIC_KEY"));
            return self.first(keys);
        }
        let has_own_reader = matches!(vendor.id, "anthropic" | "azure-foundry" | "copilot");
        if self.release.has(Quirk::VendorFallsBackOnKeyEnv) && self.model_provider() == vendor.id && !has_own_reader {
            keys.extend(key_env);
        }
        self.first_key(keys.into_iter().chain(vendor.placeholder.map(Source::Placeholder)))
    }

    fn vendor_address(&self, vendor: &'static Vendor, key: &Resolved, is_pooled: bool) -> Resolved<'t> {
        let written = match is_pooled || vendor.base_url == BaseUrl::IfAnthropic {
            true => self.base_url_for(vendor),
            false => self.own_base_url(vendor),
        };
        let mut of_vendor = Vec::from_iter(vendor.address_variable.map(|name| variable(vendor, name)));
        if let Some((prefix, url)) = vendor.address_for_key
            && key.value.starts_with(prefix)
        {
            of_vendor.push(Source::Default(url));
        }
        // The pool lets `base_url` replace only the default address.
        let is_default = vendor.address.is_some_and(|url| address::is_same(&self.first(of_vendor.clone()).value, url));
        let sources: Vec<Source> = if vendor.base_url == BaseUrl::AfterVariable && !is_default && is_pooled {
            of_vendor.into_iter().chain(written).collect()
        } else {
            written.into_iter().chain(of_vendor).collect()
        };
        self.first(sources.into_iter().chain(vendor.address.map(Source::Default)))
    }

    /// `model.base_url`, if the vendor follows it.
    fn base_url_for(&self, vendor: &Vendor) -> Option<Source<'t>> {
        let is_followed = match vendor.base_url {
            BaseUrl::AfterVariable | BaseUrl::First => true,
            BaseUrl::IfAnthropic => address::looks_like_anthropic(&self.model_text("base_url")),
            BaseUrl::Ignored => false,
        };
        self.own_base_url(vendor).filter(|_| is_followed)
    }

    fn own_base_url(&self, vendor: &Vendor) -> Option<Source<'t>> {
        self.in_model("base_url").filter(|_| vendor.is_fully_named_by(&self.model_provider()))
    }

    fn vendor_api_mode(&self, vendor: &Vendor, url: &str) -> Resolved<'t> {
        let (at_home, elsewhere) = match vendor.api_mode {
            ApiMode::Fixed(mode) => return self.api_mode(None, mode),
            ApiMode::ByModel => return Resolved::not_known(),
            ApiMode::Guessed { at_home, elsewhere } => (at_home, elsewhere),
        };
        let is_at_home = vendor.address.is_some_and(|own| address::is_same(own, url));
        let default =
            address::shown_api_mode(url, self.release).unwrap_or(if is_at_home { at_home } else { elsewhere });
        let name = self.model_provider();
        self.api_mode(self.in_model("api_mode").filter(|_| name.is_empty() || vendor.is_fully_named_by(&name)), default)
    }
}

/// A provider that is resolved first never gets to the pool.
fn variable<'t>(vendor: &Vendor, name: &'static str) -> Source<'t> {
    if PROVIDERS_RESOLVED_FIRST.contains(&vendor.id) {
        Source::variable_named(name)
    } else {
        Source::PooledVariable(name)
    }
}
