//! The providers that the user defines, under `providers` and `custom_providers`, and what a name selects.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Source;
use crate::catalog::builtin::PROVIDERS_RESOLVED_FIRST;
use crate::catalog::vendors::{self, Vendor};
use crate::catalog::{Quirk, Release, providers};
use crate::model::aliases::is_falsy;
use crate::model::{Effective, File, Written};
use crate::yaml::{Kind, Node};

/// As Hermes compares the names of providers.
pub fn normalised(name: &str) -> String {
    let name = name.trim().to_lowercase();
    if name.contains(' ') { name.replace(' ', "-") } else { name }
}

/// What the name of a provider selects.
#[derive(Clone, Copy)]
pub enum Choice<'t> {
    Entry(Entry<'t>),
    /// Whatever is at the `base_url` beside the name.
    Custom,
    /// `openai`: an endpoint of the user's at OpenAI's address, or at the one in OPENAI_BASE_URL.
    Openai,
    /// The llama.cpp server that Hermes runs, or finds on this machine.
    LocalRuntime,
    Vendor(&'static Vendor),
    /// The first provider that has a key.
    Auto,
    /// Its entry says `enabled: false`, so Hermes refuses it.
    Disabled,
    /// One that logs in, a plugin's, or none at all.
    NotKnown,
}

impl Choice<'_> {
    /// What a normalised name selects where no entry has it.
    pub fn built_in(name: &str, release: Release) -> Self {
        let has = |quirk| release.only_newest().has(quirk);
        match name {
            "" | "auto" => Choice::Auto,
            "openai" if has(Quirk::OpenaiIsAProvider) => Choice::Openai,
            "llamacpp" | "llama.cpp" | "llama-cpp" if has(Quirk::LlamacppIsManaged) => Choice::LocalRuntime,
            name => match vendors::named(name, release) {
                Some(vendor) if vendor.id == "custom" => Choice::Custom,
                Some(vendor) if !vendor.variables.is_empty() => Choice::Vendor(vendor),
                _ => Choice::NotKnown,
            },
        }
    }
}

/// One provider of the user's. It holds nodes, since there may be too many to make a `Setting` for each.
#[derive(Clone, Copy)]
pub struct Entry<'t> {
    /// Its key under `providers`. `None` in `custom_providers`.
    pub id: Option<&'t str>,
    /// The mapping in the strongest file.
    pub written: Written<'t>,
    /// The profile's mapping, if the overlay's is laid over it.
    below: Option<Written<'t>>,
    /// `_get_named_custom_provider` reads most entries of `providers` itself, and knows few second spellings. All others
    /// go through `_normalize_custom_provider_entry`.
    pub is_read_directly: bool,
    address: Option<Written<'t>>,
    /// The newest candidate.
    release: Release,
}

impl<'t> Entry<'t> {
    fn new(id: Option<&'t str>, written: Written<'t>, below: Option<Written<'t>>, release: Release) -> Self {
        let mut entry = Entry { id, written, below, is_read_directly: false, address: None, release };
        let direct = if id.is_some() && entry.is_enabled() { entry.direct_addresses().next() } else { None };
        entry.is_read_directly = direct.is_some();
        entry.address = direct.or_else(|| entry.normalised_address());
        entry
    }

    /// The mapping in the profile's own file.
    pub fn in_config(self) -> Option<Written<'t>> {
        self.layers().find(|layer| layer.file == File::Config)
    }

    fn layers(self) -> impl Iterator<Item = Written<'t>> {
        [self.written].into_iter().chain(self.below)
    }

    fn find(self, name: &str) -> Option<Written<'t>> {
        self.layers().find_map(|layer| Some(Written { node: layer.node.entry(name)?.value, ..layer }))
    }

    /// The value under exactly this name, unless it is empty.
    pub fn get(self, name: &str) -> Option<Written<'t>> {
        self.find(name).filter(|written| !written.value().is_empty())
    }

    /// The value under the first of these spellings that is there, even if it is empty.
    fn normalised_get(self, spellings: &[&str]) -> Option<Written<'t>> {
        spellings.iter().find_map(|name| self.find(name)).filter(|written| !written.value().is_empty())
    }

    fn read(self, spellings: &[&str]) -> Option<Written<'t>> {
        if self.is_read_directly { self.get(spellings[0]) } else { self.normalised_get(spellings) }
    }

    pub fn name(self) -> Option<&'t str> {
        self.get("name").map(|name| name.value().text()).or(self.id)
    }

    /// `is_provider_enabled`
    pub(super) fn is_enabled(self) -> bool {
        let Some(flag) = self.find("enabled").map(Written::value) else { return true };
        !is_falsy(flag) && !matches!(flag.text().trim().to_lowercase().as_str(), "false" | "0" | "no" | "off")
    }

    /// The addresses of an entry that is read directly, the strongest first.
    pub fn direct_addresses(self) -> impl Iterator<Item = Written<'t>> {
        ["api", "url", "base_url"].into_iter().filter_map(move |name| self.get(name))
    }

    /// Here the order is the reverse, and what is no URL is passed over.
    pub(super) fn normalised_address(self) -> Option<Written<'t>> {
        let spellings: [&[&str]; 3] = [&["base_url", "baseUrl"], &["url"], &["api"]];
        let mut addresses = spellings.into_iter().filter_map(|spellings| self.normalised_get(spellings));
        addresses.find(|url| url.value().text().contains("://") || url.value().text().contains('{'))
    }

    pub fn address(self) -> Option<Written<'t>> {
        self.address
    }

    /// The keys that are read, the strongest first.
    pub fn keys(self) -> Vec<Source<'t>> {
        let written = self.read(API_KEY).map(Source::Written);
        let second_name = self.get("api_key_env").filter(|_| !self.release.has(Quirk::EntryIgnoresApiKeyEnv));
        let named = self.read(KEY_ENV).or(second_name).map(Source::NamedVariable);
        let keys = if self.is_read_directly { [named, written] } else { [written, named] };
        keys.into_iter().flatten().collect()
    }

    /// The key that stands in the entry itself, in any spelling.
    pub(super) fn normalised_key(self) -> Option<Written<'t>> {
        self.normalised_get(API_KEY)
    }

    /// Every key, in any spelling, whether it is read or not.
    pub fn written_keys(self) -> Vec<Source<'t>> {
        let written = API_KEY.iter().filter_map(|name| self.get(name)).map(Source::Written);
        written.chain(KEY_ENV.iter().filter_map(|name| self.get(name)).map(Source::NamedVariable)).collect()
    }

    pub fn api_mode(self) -> Option<Written<'t>> {
        self.read(API_MODE).or_else(|| self.get("transport"))
    }

    /// Every protocol, in any spelling, whether it is read or not.
    pub fn written_api_modes(self) -> impl Iterator<Item = Written<'t>> {
        API_MODE.iter().chain(&["transport"]).filter_map(move |name| self.get(name))
    }
}

// The spellings of a key, the strongest first.
const API_KEY: &[&str] = &["api_key", "apiKey"];
const KEY_ENV: &[&str] = &["key_env", "api_key_env", "keyEnv", "apiKeyEnv"];
const API_MODE: &[&str] = &["api_mode", "apiMode"];

#[derive(Default)]
pub struct Entries<'t> {
    /// Those of `providers`.
    pub keyed: Vec<Entry<'t>>,
    /// Those of `custom_providers`.
    pub listed: Vec<Entry<'t>>,
    /// The value of `custom_providers`, unless it is null.
    list: Option<Node<'t>>,
    index: Index<'t>,
    names: IndexSet<String>,
}

#[derive(Default)]
struct Index<'t> {
    searched: Vec<Entry<'t>>,
    by_name: FxHashMap<String, usize>,
}

impl<'t> Index<'t> {
    fn get(&self, name: &str) -> Option<Entry<'t>> {
        self.by_name.get(name).map(|&index| self.searched[index])
    }
}

impl<'t> Entries<'t> {
    pub(in crate::model) fn of(effective: &Effective<'t>) -> Self {
        let (root, release) = (effective.root(), effective.release.only_newest());
        let providers = root.get("providers");
        let mut entries = Entries { keyed: keyed_entries(providers.sources(), release), ..Entries::default() };
        if let Some(list) = root.get("custom_providers").origin().filter(|list| !list.value().is_null()) {
            entries.list = Some(list.value());
            // A list that lost its dash, or that has numbers for keys, still shows which names are meant.
            let items = list.value().children().chain([list.node]).filter(|item| item.resolved().kind() == Kind::Map);
            entries.listed = items.map(|node| Entry::new(None, Written { node, ..list }, None, release)).collect();
        }
        let ids = providers.sources().iter().flat_map(|layer| layer.value().entries()).map(|entry| entry.name());
        let names = ids.chain(entries.keyed.iter().chain(&entries.listed).filter_map(|entry| entry.name()));
        entries.names = names.map(|name| normalised(name).trim_start_matches("custom:").to_owned()).collect();
        if entries.has_misshapen_list() {
            entries.listed.clear();
        }
        entries.index = entries.index(release);
        entries
    }

    pub(super) fn has_list(&self) -> bool {
        self.list.is_some()
    }

    /// Those of `providers` that `get_compatible_custom_providers` adds to the list.
    pub(super) fn keyed_as_listed(&self, release: Release) -> impl Iterator<Item = &Entry<'t>> {
        self.keyed.iter().filter(move |entry| entry.is_enabled() || release.has(Quirk::DisabledEntryIsFound))
    }

    fn has_misshapen_list(&self) -> bool {
        self.list.is_some_and(|list| list.kind() != Kind::List)
    }

    /// In the order in which `_get_named_custom_provider` searches.
    fn index(&self, release: Release) -> Index<'t> {
        let mut searched: Vec<Entry> = self.keyed.iter().copied().filter(|entry| entry.is_read_directly).collect();
        if !self.has_misshapen_list() {
            searched.extend(&self.listed);
            searched.extend(self.keyed_as_listed(release).filter(|entry| !entry.is_read_directly));
        }
        searched.retain(|entry| entry.address().is_some());
        let mut by_name = FxHashMap::default();
        for (index, entry) in searched.iter().enumerate() {
            for name in entry.id.into_iter().chain(entry.name()).map(normalised) {
                by_name.entry(["custom:", &name].concat()).or_insert(index);
                by_name.entry(name).or_insert(index);
            }
        }
        Index { searched, by_name }
    }

    /// The names that are defined, normalised and without `custom:`. They include those of entries that are broken.
    pub fn names(&self) -> &IndexSet<String> {
        &self.names
    }

    /// Whether `custom_providers` is a text, in which names may be hidden.
    pub fn has_unreadable_names(&self) -> bool {
        self.list.is_some_and(|list| list.is_scalar() && !list.is_empty())
    }

    /// The entry that has this name, even if a built-in provider shadows it.
    pub fn named(&self, name: &str) -> Option<Entry<'t>> {
        self.index.get(&normalised(name))
    }

    pub fn with_id(&self, id: &str) -> Option<Entry<'t>> {
        self.keyed.iter().copied().find(|entry| entry.id == Some(id))
    }

    /// A built-in provider's id wins over an entry, and an entry over a built-in provider's second name.
    pub fn choose(&self, name: &str, release: Release) -> Choice<'t> {
        let name = normalised(name);
        let built_in = Choice::built_in(&name, release);
        let Some(entry) = self.index.get(&name) else { return built_in };
        let is_outranked = match built_in {
            Choice::LocalRuntime => release.only_newest().has(Quirk::LlamacppOutranksEntry),
            _ => providers::is_shadowing(&name, release) || PROVIDERS_RESOLVED_FIRST.contains(&name.as_str()),
        };
        if is_outranked { built_in } else { Choice::Entry(entry) }
    }

    /// One name for all that select the same built-in provider, as `claude` and `anthropic` do.
    pub fn main_name(&self, name: &str, release: Release) -> String {
        let name = normalised(name);
        let is_entry = matches!(self.choose(&name, release), Choice::Entry(_));
        vendors::named(&name, release).filter(|_| !is_entry).map_or(name, |vendor| vendor.id.to_owned())
    }
}

/// The entries of `providers` in these layers, merged as `_deep_merge` does it.
fn keyed_entries<'t>(layers: &[Written<'t>], release: Release) -> Vec<Entry<'t>> {
    let written = layers.iter().rev().flat_map(|layer| layer.value().entries());
    let ids: IndexSet<&str> = written.map(|entry| entry.name()).collect();
    let mut entries = Vec::new();
    for id in ids {
        let values = layers.iter().filter_map(|&layer| Some(Written { node: layer.node.entry(id)?.value, ..layer }));
        let mut maps = values
            .filter(|written| !written.value().is_null())
            .take_while(|written| written.value().kind() == Kind::Map);
        if let Some(strongest) = maps.next() {
            entries.push(Entry::new(Some(id), strongest, maps.next(), release));
        }
    }
    entries
}
