//! Lays Hermes's own `DEFAULT_CONFIG` over a catalogue. The build script compiles this file too.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::line::leak;
use super::model::{Catalog, Key, Shapes, Traits, lookup_order};
use super::version::Version;
use super::{load, names};

/// A part of `DEFAULT_CONFIG` from each of some releases on, oldest first. `None` where a release lacks it.
type History<'a> = [(Version, Option<&'a Json>)];

/// The catalogue with these defaults in place of its own. A key that it lacks is added, and takes anything.
pub fn with_defaults(catalog: &Catalog, configs: &[(Version, Json)]) -> Catalog {
    let history = Vec::from_iter(configs.iter().map(|(version, config)| (*version, Some(config))));
    load::catalog_of(lay(catalog.root, &history))
}

fn lay(key: &'static Key, history: &History) -> &'static Key {
    // Where users name the entries, those of the default are data, like the items of a list.
    let has_settings = !key.children.is_empty() || key.shapes.is_empty();
    let children = if has_settings { children(key, history) } else { key.children };
    // A release that has a default for the key knows it.
    let since = key.since.and_then(|since| first_with(history).into_iter().chain([since]).min());
    let facts_at = |facts: &Key, default: Option<&Json>| {
        let default = match default {
            None => facts.default,
            Some(Json::Null) => None,
            Some(Json::Object(section)) if has_settings && !section.is_empty() => None,
            Some(value) => Some(leak(&value.to_string())),
        };
        let shapes = match facts.shapes.is_empty() && facts.is_read() {
            true if children.is_empty() => Shapes::ANY,
            true => Shapes::MAP,
            false => facts.shapes,
        };
        Key { default, children, shapes, since, changes: &[], ..*facts }
    };
    let default_at = |version| history.iter().rfind(|(since, _)| *since <= version).and_then(|&(_, default)| default);
    let mut first = facts_at(key, default_at(Version::OLDEST));
    let mut changes: Vec<(Version, &'static Key)> = Vec::new();
    let stated = BTreeSet::from_iter(key.changes.iter().map(|&(version, _)| version));
    for &version in stated.union(&history.iter().map(|&(version, _)| version).collect()) {
        let facts = facts_at(key.at(version), default_at(version));
        let before = changes.last().map_or(&first, |&(_, facts)| facts);
        if stated.contains(&version) || facts.default != before.default {
            changes.push((version, Box::leak(Box::new(facts))));
        }
    }
    first.changes = changes.leak();
    Box::leak(Box::new(first))
}

fn children(key: &'static Key, history: &History) -> &'static [(&'static str, &'static Key)] {
    let sections = history.iter().filter_map(|(_, default)| default.and_then(Json::as_object));
    let mut children: BTreeMap<&str, &Key> = key.children.iter().copied().collect();
    for name in BTreeSet::from_iter(sections.flat_map(|section| section.keys())) {
        let below =
            Vec::from_iter(history.iter().map(|&(since, section)| (since, section.and_then(|it| it.get(name)))));
        let child = key.named(name).or(key.any_child).unwrap_or_else(|| new_key(name, &below));
        children.insert(leak(name), lay(child, &below));
    }
    let mut children = Vec::from_iter(children);
    children.sort_by_key(|&(name, _)| lookup_order(name));
    children.leak()
}

/// It has no type, since a default does not show what the key's reader takes.
fn new_key(name: &str, history: &History) -> &'static Key {
    let mut key = Key { since: first_with(history), ..Key::BLANK };
    key.traits.set(Traits::TELLING_NAME, names::is_telling(name));
    // Nobody has judged what a change to it allows.
    key.traits.insert(Traits::GRANTS);
    Box::leak(Box::new(key))
}

fn first_with(history: &History) -> Option<Version> {
    history.iter().find(|(_, default)| default.is_some()).map(|&(since, _)| since)
}
