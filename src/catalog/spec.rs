//! A key in its place: its facts on the releases in question, with what it has from the keys above it.

use super::{Key, Range, Release, Status, Traits, Version};
use crate::yaml::{MapKey, Mapping, Step, Value};

#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The facts on the oldest candidate. [`Spec::variants`] gives those on the others.
    pub key: &'static Key,
    /// The key as the catalogue has it, with its changes.
    pub base: &'static Key,
    pub traits: Traits,
    /// The first release that reads this key and those above it.
    pub since: Option<Version>,
    pub release: Release,
}

impl Spec {
    /// A key with nothing above it, on every known release.
    pub fn new(key: &'static Key) -> Spec {
        Spec { key, base: key, traits: key.traits, since: key.since, release: Release::default() }
    }

    /// The same key on other releases, which then hold for all below it.
    pub fn on(self, release: Release) -> Spec {
        Spec { release, ..self.with_facts(self.base.at(release.oldest())) }
    }

    fn with_facts(self, key: &'static Key) -> Spec {
        Spec { key, traits: self.traits.difference(self.key.traits) | key.traits, ..self }
    }

    pub fn below(self, base: &'static Key) -> Spec {
        let key = base.at(self.release.oldest());
        let mut inherited = self.traits & Traits::INHERITED;
        if key.traits.contains(Traits::EXPANDED) {
            inherited.remove(Traits::LITERAL);
        }
        if key.traits.contains(Traits::HARMLESS) {
            inherited.remove(Traits::GRANTS);
        }
        Spec { key, base, traits: key.traits | inherited, since: self.since.max(key.since), release: self.release }
    }

    pub fn child(self, name: &str) -> Option<Spec> {
        self.key.named(name).or(self.key.any_child).map(|key| self.below(key))
    }

    pub fn item(self) -> Option<Spec> {
        self.key.item.map(|key| self.below(key))
    }

    pub fn step(self, step: &Step) -> Option<Spec> {
        step.name().map_or_else(|| self.item(), |name| self.child(name))
    }

    pub fn find(self, path: &[Step]) -> Option<Spec> {
        path.iter().try_fold(self, Spec::step)
    }

    /// The section around a key that the newest candidate has retired.
    pub fn retired_section(self, path: &[Step]) -> Option<Spec> {
        let mut sections = (1..path.len()).filter_map(|depth| self.find(&path[..depth]));
        sections.find(|section| section.on_newest().status == Status::Retired)
    }

    /// The children that the newest candidate reads under these very names.
    pub fn current_children(self) -> impl Iterator<Item = (&'static str, Spec)> {
        let newest = self.release.newest();
        let is_retired = self.base.at(newest).status == Status::Retired;
        let is_current =
            move |key: &'static Key| !is_retired && key.at(newest).status == Status::Read && key.has_begun(newest);
        self.key
            .children
            .iter()
            .filter(move |(_, key)| is_current(key))
            .map(move |&(name, key)| (name, self.below(key)))
    }

    /// This key on the oldest candidate, then on each later one that changes it.
    pub fn variants(self) -> impl Iterator<Item = Spec> {
        let among_candidates = self.release.oldest()..=self.release.newest();
        let changes = self.base.changes.iter().filter(move |(since, _)| among_candidates.contains(since));
        let later = changes.filter(move |(_, key)| !std::ptr::eq(*key, self.key));
        std::iter::once(self).chain(later.map(move |(_, key)| self.with_facts(key)))
    }

    /// The first release that changes these facts to ones that pass the test.
    pub fn first_change(self, test: impl Fn(&'static Key) -> bool) -> Option<Version> {
        let changes = self.base.changes;
        let next = changes.iter().position(|(_, key)| std::ptr::eq(*key, self.key)).map_or(0, |index| index + 1);
        changes[next..].iter().find(|(_, key)| test(key)).map(|&(since, _)| since)
    }

    /// The same key on the newest candidate alone.
    pub fn on_newest(self) -> Spec {
        self.on(self.release.only_newest())
    }

    /// The release from which the key has been read, or not read, as it is on the newest candidate.
    pub fn status_since(self) -> Option<Version> {
        let is_read = self.base.at(self.release.newest()).is_read();
        let mut since = None;
        let mut before = self.base;
        for &(version, key) in self.base.changes.iter().filter(|(version, _)| *version <= self.release.newest()) {
            if key.is_read() == is_read && before.is_read() != is_read {
                since = Some(version);
            }
            before = key;
        }
        since
    }

    /// Whether no candidate is from before the key.
    pub fn is_in_every_candidate(self) -> bool {
        self.release.is_within(Range { since: self.since, until: None })
    }

    /// The value on the newest candidate when the key is absent. That of a section is made of its keys' defaults.
    pub fn default_value(self) -> Option<Value> {
        let version = self.release.newest();
        if let Some(default) = self.base.at(version).default {
            return Value::from_json_text(default);
        }
        let mut entries = Mapping::default();
        let is_read = |child: &'static Key| child.at(version).is_read() && child.has_begun(version);
        for &(name, child) in self.key.children.iter().filter(|(_, child)| is_read(child)) {
            entries.extend(self.below(child).default_value().map(|default| (MapKey::from(name), default)));
        }
        (!entries.is_empty()).then_some(Value::Map(entries))
    }
}

impl std::ops::Deref for Spec {
    type Target = Key;

    fn deref(&self) -> &Key {
        self.key
    }
}
