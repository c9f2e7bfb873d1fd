//! The built-in providers that take an API key, from `rules/vendors.toml`.

use super::Words;
use super::builtin::VENDORS;

/// The head of that file explains each field.
pub struct Vendor {
    pub id: &'static str,
    pub(super) aliases: Words,
    pub variables: Words,
    pub tried_first: Words,
    pub placeholder: Option<&'static str>,
    pub address: Option<&'static str>,
    pub address_variable: Option<&'static str>,
    pub address_for_key: Option<(&'static str, &'static str)>,
    pub(super) other_hosts: Words,
    pub base_url: BaseUrl,
    pub api_mode: ApiMode,
    pub ignores_fallback_address: bool,
    pub kept_by_delegation: Words,
}

/// When a vendor follows `model.base_url`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseUrl {
    AfterVariable,
    First,
    IfAnthropic,
    Ignored,
}

#[derive(Clone, Copy)]
pub enum ApiMode {
    /// From the address, unless `model.api_mode` is given.
    Guessed,
    Fixed(&'static str),
    ByModel,
}

impl Vendor {
    pub fn is_at(&self, url: &str) -> bool {
        let addresses = self.address.into_iter().chain(self.address_for_key.map(|(_, address)| address));
        let hosts = addresses.filter_map(|address| address.split('/').nth(2));
        hosts.chain(self.other_hosts.iter().copied()).any(|host| url.contains(host))
    }
}

pub fn openrouter() -> &'static Vendor {
    find("openrouter").expect("it is in vendors.toml")
}

/// The vendor of this id or alias. A custom provider with the name of an alias wins over it.
pub fn find(name: &str) -> Option<&'static Vendor> {
    VENDORS.iter().find(|vendor| vendor.id == name || vendor.aliases.contains(&name))
}

pub fn is_key_variable(name: &str) -> bool {
    VENDORS.iter().any(|vendor| vendor.variables.contains(&name))
}
