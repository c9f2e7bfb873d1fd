//! The built-in providers that take an API key (`_resolve_runtime_from_pool_entry`, with the pool of `_seed_from_env`).

use super::{Resolved, Resolver, Route, Source, address};
use crate::catalog::builtin::PROVIDERS_RESOLVED_FIRST;
use crate::catalog::vendors::{ApiMode, BaseUrl, Vendor};

impl<'t> Resolver<'_, 't> {
    pub(super) fn vendor_route(&self, vendor: &'static Vendor) -> Route<'t> {
        let others = vendor.variables.iter().filter(|name| !vendor.tried_first.contains(name));
        let mut keys: Vec<Source> =
            vendor.tried_first.iter().chain(others).map(|name| variable(vendor, name)).collect();
        if vendor.base_url == BaseUrl::IfAnthropic && self.first(self.base_url_for(vendor)).value.contains("azure.com")
        {
            keys.extend(self.model.get("key_env").origin().map(Source::NamedVariable));
            keys.extend(self.in_model("api_key"));
            keys.push(Source::variable_named("AZURE_ANTHROPIC_KEY"));
        }
        let key = self.first(keys.into_iter().chain(vendor.placeholder.map(Source::Placeholder)));
        let address = self.vendor_address(vendor, &key);
        let api_mode = match vendor.api_mode {
            ApiMode::Fixed(mode) => self.api_mode(None, mode),
            ApiMode::ByModel => Resolved::not_known(),
            ApiMode::Guessed if self.model_provider().is_empty() || self.model_provider() == vendor.id => {
                self.api_mode(self.in_model("api_mode"), address::guessed_api_mode(&address.value))
            }
            ApiMode::Guessed => self.api_mode(None, address::guessed_api_mode(&address.value)),
        };
        Route { id: Some(vendor.id), address, key, api_mode }
    }

    fn vendor_address(&self, vendor: &'static Vendor, key: &Resolved) -> Resolved<'t> {
        let written = self.base_url_for(vendor);
        let mut of_vendor = Vec::from_iter(vendor.address_variable.map(|name| variable(vendor, name)));
        if let Some((prefix, url)) = vendor.address_for_key
            && key.value.starts_with(prefix)
        {
            of_vendor.push(Source::Default(url));
        }
        // The pool lets `base_url` replace only the default address, and without a key there is no pool.
        let is_default = vendor.address.is_some_and(|url| address::is_same(&self.first(of_vendor.clone()).value, url));
        let sources: Vec<Source> = if vendor.base_url == BaseUrl::AfterVariable && !is_default && !key.is_placeholder()
        {
            of_vendor.into_iter().chain(written).collect()
        } else {
            written.into_iter().chain(of_vendor).collect()
        };
        self.first(sources.into_iter().chain(vendor.address.map(Source::Default)))
    }

    /// `model.base_url`, if the vendor follows it. None does under a second name.
    fn base_url_for(&self, vendor: &Vendor) -> Option<Source<'t>> {
        let is_followed = match vendor.base_url {
            BaseUrl::AfterVariable | BaseUrl::First => true,
            BaseUrl::IfAnthropic => address::looks_like_anthropic(&self.model_text("base_url")),
            BaseUrl::Ignored => false,
        };
        if is_followed && self.model_provider() == vendor.id { self.in_model("base_url") } else { None }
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
