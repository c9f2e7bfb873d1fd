//! The built-in providers, from `rules/derived/providers.json` and `rules/vendors.toml`.
//!
//! Where there are several candidates for the release, the newest counts.

use super::builtin::{API_MODES_OF_HOSTS, DETECTED_PROVIDERS, VENDORS};
use super::{Range, Release, Words};

/// A built-in provider, as it is on a range of releases.
pub struct Vendor {
    pub id: &'static str,
    pub(super) range: Range,
    pub(super) aliases: Words,
    /// Those aliases under which it also heeds `model.base_url` and `model.api_mode`.
    pub(super) full_aliases: Words,
    /// Those that the client of auxiliary tasks and fallbacks does not know.
    pub main_only_aliases: Words,
    /// Where it looks for its key; the first is the one to recommend. Empty for one that logs in.
    pub variables: Words,
    /// Those of them that win over the first.
    pub tried_first: Words,
    /// What it sends where it has no key. Without one, it needs a key.
    pub placeholder: Option<&'static str>,
    pub address: Option<&'static str>,
    /// The variable that replaces `address`.
    pub address_variable: Option<&'static str>,
    /// A prefix, and the default address for a key that starts with it.
    pub address_for_key: Option<(&'static str, &'static str)>,
    /// Its own hosts, besides those of these addresses.
    pub(super) other_hosts: Words,
    pub base_url: BaseUrl,
    pub api_mode: ApiMode,
    /// Its address may well take another protocol than the one that Hermes chooses.
    pub speaks_several_protocols: bool,
    /// How the names of its models begin, if people also name it for other hosts that speak its protocol.
    pub own_models: Option<&'static str>,
    /// On some releases, its client for auxiliary tasks and fallbacks is not given their `base_url`.
    pub ignores_fallback_address: bool,
    /// The names under which subagents still get its key beside a `delegation.base_url`.
    pub kept_by_delegation: Words,
}

/// When a vendor follows `model.base_url`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BaseUrl {
    /// Unless its variable gives another address.
    AfterVariable,
    First,
    /// If it looks like Anthropic's API.
    IfAnthropic,
    Ignored,
}

#[derive(Clone, Copy)]
pub enum ApiMode {
    /// `model.api_mode`, or what the address shows, or else the protocol for its default address or for any other.
    Guessed {
        at_home: &'static str,
        elsewhere: &'static str,
    },
    Fixed(&'static str),
    ByModel,
}

impl Vendor {
    pub fn hosts(&self) -> impl Iterator<Item = &'static str> {
        let addresses = self.address.into_iter().chain(self.address_for_key.map(|(_, address)| address));
        let hosts = addresses.filter(|address| address.starts_with("http")).filter_map(|it| it.split('/').nth(2));
        hosts.chain(self.other_hosts.iter().copied())
    }

    pub fn is_at(&self, url: &str) -> bool {
        self.hosts().any(|host| url.contains(host))
    }

    /// Whether it heeds the other keys of `model` where `model.provider` is this.
    pub fn is_fully_named_by(&self, name: &str) -> bool {
        self.id == name || self.full_aliases.contains(&name)
    }

    /// Whether both are plans or regions of one company, as `minimax` and `minimax-cn` are, so that a key may fit both.
    pub fn is_akin_to(&self, other: &Vendor) -> bool {
        self.id.split('-').next() == other.id.split('-').next()
            && self.variables.is_empty() == other.variables.is_empty()
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.id == name || self.aliases.contains(&name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.id].into_iter().chain(self.aliases.iter().copied())
    }
}

/// Every built-in provider, also `custom` and those that log in.
pub fn all(release: Release) -> impl Iterator<Item = &'static Vendor> {
    let version = release.newest();
    VENDORS.iter().filter(move |vendor| vendor.range.contains(version))
}

/// The built-in provider of this id or alias. A custom provider with the name of an alias wins over it.
pub fn named(name: &str, release: Release) -> Option<&'static Vendor> {
    all(release).find(|vendor| vendor.has_name(name))
}

/// Likewise, if it takes an API key.
pub fn find(name: &str, release: Release) -> Option<&'static Vendor> {
    named(name, release).filter(|vendor| !vendor.variables.is_empty())
}

pub fn openrouter(release: Release) -> &'static Vendor {
    find("openrouter", release).expect("every release has it")
}

/// Those that `auto` takes for their key, in the order in which it looks.
pub fn detected(release: Release) -> impl Iterator<Item = &'static Vendor> {
    let lists = DETECTED_PROVIDERS.iter().filter(move |(range, _)| range.contains(release.newest()));
    lists.flat_map(|(_, ids)| *ids).filter_map(move |id| find(id, release))
}

/// The protocol that Hermes takes for granted at this host.
pub fn api_mode_of_host(host: &str, release: Release) -> Option<&'static str> {
    let mut known = API_MODES_OF_HOSTS.iter().filter(|(_, range, _)| range.contains(release.newest()));
    known.find(|(own, ..)| *own == host).map(|&(.., api_mode)| api_mode)
}
