//! `auth.json`: the logins, and the pool of keys (`_load_auth_store`, `load_pool`).

use super::document::AUTH;
use super::json::{Json, SyntaxError, Tolerance};
use super::{Home, Location, Text};
use crate::catalog::{Quirk, Release};

pub const LOGINS: &str = "providers";
pub const POOLS: &str = "credential_pool";
pub const KEY: &str = "access_token";
/// Where the oldest files have their one login.
const OLD_LOGINS: &str = "systems";

pub fn parse(source: &str, release: Release) -> Result<Json, SyntaxError> {
    Json::parse(source, Tolerance { bom: !release.has(Quirk::AuthRefusesBom), ..Tolerance::default() })
}

/// Hermes takes any other JSON for an empty store.
pub fn is_store(root: &Json) -> bool {
    [LOGINS, POOLS, OLD_LOGINS].iter().any(|name| root.get(name).is_some_and(Json::is_object))
}

/// One entry of a pool.
#[derive(Clone, Copy)]
pub struct Pooled<'a>(pub &'a Json);

impl<'a> Pooled<'a> {
    fn text(self, name: &str) -> Option<&'a str> {
        self.0.get(name)?.as_str().map(str::trim)
    }

    /// A secret. It is empty where Hermes fills it in from elsewhere on each start.
    pub fn key(self) -> &'a str {
        self.text(KEY).unwrap_or_default()
    }

    pub fn address(self) -> Option<&'a str> {
        self.text("base_url").filter(|url| !url.is_empty())
    }

    /// Whether the user added it as an API key. The others are logins, or mirror a variable or the config.
    pub fn is_added_key(self) -> bool {
        let source = self.text("source").unwrap_or("manual");
        (source == "manual" || source.starts_with("manual:")) && self.text("auth_type").is_none_or(|it| it == "api_key")
    }

    fn is_offered(self) -> bool {
        self.text("last_status") != Some("dead") && !(self.is_added_key() && self.key().is_empty())
    }

    fn priority(self) -> f64 {
        self.0.get("priority").and_then(Json::as_number).unwrap_or(0.0)
    }

    /// A variable that is gone leaves its entry behind, without the key.
    fn may_hold_a_key(self) -> bool {
        !self.key().is_empty() || !self.text("source").is_some_and(|source| source.starts_with("env:"))
    }
}

pub struct Auth {
    text: Text,
    /// `None` if it does not load.
    root: Option<Json>,
}

impl Auth {
    pub(super) fn of(home: &Home, release: Release) -> Option<Auth> {
        let text = home.read_at(&home.path_of(AUTH)?)?;
        let root = parse(&text.source, release.only_newest()).ok();
        Some(Auth { text, root })
    }

    fn section(&self, name: &str) -> Option<&Json> {
        self.root.as_ref()?.get(name)
    }

    pub fn pool(&self, provider: &str) -> impl Iterator<Item = Pooled<'_>> {
        self.section(POOLS).and_then(|pools| pools.get(provider)).map_or(&[][..], Json::items).iter().map(Pooled)
    }

    /// The entry that is tried first, unless a strategy says otherwise.
    pub fn first_in_pool(&self, provider: &str) -> Option<Pooled<'_>> {
        self.pool(provider).filter(|entry| entry.is_offered()).min_by(|a, b| a.priority().total_cmp(&b.priority()))
    }

    fn has_login(&self, provider: &str) -> bool {
        self.section(LOGINS).and_then(|logins| logins.get(provider)).is_some_and(Json::is_truthy)
            || (provider == "nous" && self.section(OLD_LOGINS).is_some())
    }

    /// The provider that the user last logged in to, if that login is still there.
    pub fn active_login(&self) -> Option<(&str, Location)> {
        let active = self.section("active_provider")?;
        Some((active.as_str().filter(|name| self.has_login(name))?, self.locate(active)))
    }

    /// A file that does not load may hold anything, and is a fault by itself.
    fn may_have(&self, provider: &str) -> bool {
        self.root.is_none() || self.has_login(provider) || self.pool(provider).any(Pooled::may_hold_a_key)
    }

    fn has_custom_key(&self) -> bool {
        let mut pools = self.section(POOLS).map_or(&[][..], Json::members).iter();
        pools.any(|pool| {
            pool.key.starts_with("custom:") && pool.value.items().iter().any(|it| Pooled(it).is_added_key())
        })
    }

    pub fn locate(&self, part: &Json) -> Location {
        self.text.locate(part.span.start)
    }
}

impl Home {
    /// A profile falls back on the default profile's store, provider by provider.
    fn stores(&self) -> impl Iterator<Item = &Auth> {
        self.auth().into_iter().chain(std::iter::once_with(|| self.root()?.auth()).flatten())
    }

    /// Whether `auth.json` may hold a key or a login under this name.
    pub fn stores_credential(&self, provider: &str) -> bool {
        self.stores().any(|store| store.may_have(provider))
    }

    /// Whether the user has added a key for any endpoint of their own.
    pub fn stores_custom_key(&self) -> bool {
        self.stores().any(Auth::has_custom_key)
    }

    /// The store whose pool serves this provider (`read_credential_pool`).
    pub fn store_with_pool(&self, provider: &str) -> Option<&Auth> {
        self.stores().find(|store| store.pool(provider).next().is_some())
    }
}
