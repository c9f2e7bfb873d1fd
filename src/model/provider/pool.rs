//! Hermes's credential pool, which is asked for the key of an endpoint of the user's before the config is.

use super::{Entry, Resolved, Resolver, Source, address, is_usable_secret, normalised};
use crate::catalog::{Quirk, vendors};
use crate::model::Written;

pub(super) const NO_KEY: Source = Source::Placeholder("no-key-required");

/// An entry as the pool sees it. The names are normalised.
struct PoolEntry<'t> {
    name: String,
    /// Its key under `providers`, where that counts.
    id: Option<String>,
    url: String,
    key: Option<Written<'t>>,
}

impl<'t> Resolver<'_, 't> {
    /// The key that `_seed_custom_pool` takes from the config, for this entry or else for the first with this address.
    pub(super) fn pooled_key(&self, selected: Option<Entry<'t>>, url: &str) -> Option<Resolved<'t>> {
        let pool = self.pool();
        let at = |url: &str| pool.iter().find(|entry| !url.is_empty() && address::is_same(&entry.url, url));
        let asked = selected.and_then(|entry| self.pool_id(entry).or(entry.name().map(normalised)));
        let named = asked.and_then(|name| pool.iter().find(|it| it.name == name || it.id.as_ref() == Some(&name)));
        let found = named.or_else(|| at(url))?;

        // An id names a pool, so that of a built-in provider brings its variables.
        let namesake = found.id.as_ref().and_then(|id| vendors::find(id, self.release).filter(|it| it.id == id));
        let mut keys = namesake.map_or(Vec::new(), |vendor| self.pooled_variables(vendor));
        keys.extend(pool.iter().find(|entry| entry.name == found.name)?.key.map(Source::Written));
        if self.model_provider() == "custom" && at(&self.model_text("base_url")).is_some_and(|it| it.name == found.name)
        {
            keys.extend(self.in_model("api_key"));
        }
        let key = Some(self.first(keys)).filter(|key| key.origin.is_some())?;
        if self.release.has(Quirk::LoopbackGetsPlaceholder)
            && address::is_loopback(url)
            && !is_usable_secret(&key.value)
        {
            return Some(self.first_key(key.origin.into_iter().chain([NO_KEY])));
        }
        Some(key)
    }

    fn pool_id(&self, entry: Entry) -> Option<String> {
        entry.id.filter(|_| self.release.has(Quirk::PoolIsNamedByEntryId)).map(normalised)
    }

    /// `_iter_custom_providers`
    fn pool(&self) -> Vec<PoolEntry<'t>> {
        let is_as_written = self.entries.has_list() && self.release.has(Quirk::PoolReadsOnlyTheList);
        let keyed = self.entries.keyed_as_listed(self.release).filter(|_| !is_as_written);
        let pooled = |&entry: &Entry<'t>| {
            let (url, key) = match is_as_written {
                true => (entry.get("base_url"), entry.get("api_key")),
                false => (Some(entry.normalised_address()?), entry.normalised_key()),
            };
            let url = self.first(url.map(Source::Written)).value;
            Some(PoolEntry { name: normalised(entry.name()?), id: self.pool_id(entry), url, key })
        };
        self.entries.listed.iter().chain(keyed).filter_map(pooled).collect()
    }
}
