//! Links the lines of catalogue files into a tree. The build script compiles this file too.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use toml::Spanned;

use super::line::{Line, leak};
use super::model::{Catalog, Key, Shapes, Status, Traits};
use super::names;
use super::version::Version;

/// A mistake in a catalogue file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct LoadError {
    /// The index of the file among those given to [`load`].
    pub file: usize,
    pub span: Range<usize>,
    pub message: String,
}

/// Builds one catalogue from TOML texts, on top of the keys of `base`.
pub fn load(base: Option<&'static Key>, files: &[&str]) -> Result<Catalog, LoadError> {
    let mut linker = Linker { base, lines: BTreeMap::new(), steps: HashMap::new(), linked: HashMap::new() };
    for (file, text) in files.iter().enumerate() {
        linker.read(file, text)?;
    }
    let paths: Vec<String> = linker.lines.keys().cloned().collect();
    for path in &paths {
        linker.validate(path)?;
    }
    Ok(catalog_of(linker.link("")?.unwrap_or(&Key::BLANK)))
}

pub(super) fn catalog_of(root: &'static Key) -> Catalog {
    let mut places = Vec::new();
    collect_places(root, "", &mut places);
    places.sort_unstable();
    Catalog { root, places: places.leak() }
}

struct Located {
    line: Line,
    file: usize,
    span: Range<usize>,
}

struct Linker {
    base: Option<&'static Key>,
    lines: BTreeMap<String, Located>,
    /// For each path, the paths directly below it that have lines or lead to some.
    steps: HashMap<String, Vec<String>>,
    /// `None` while a path is being linked, which is how a cycle shows.
    linked: HashMap<String, Option<&'static Key>>,
}

impl Linker {
    fn read(&mut self, file: usize, text: &str) -> Result<(), LoadError> {
        let lines: BTreeMap<Spanned<String>, Line> = toml::from_str(text).map_err(|error| LoadError {
            file,
            span: error.span().unwrap_or_default(),
            message: error.message().to_owned(),
        })?;
        for (path, line) in lines {
            let (span, path) = (path.span(), path.into_inner());
            let mut below = path.as_str();
            while !below.is_empty() {
                let steps = self.steps.entry(split_last(below).0.to_owned()).or_default();
                if !steps.iter().any(|step| step == below) {
                    steps.push(below.to_owned());
                }
                below = split_last(below).0;
            }
            if self.lines.insert(path.clone(), Located { line, file, span }).is_some() {
                return Err(self.error(&path, "is described twice"));
            }
        }
        Ok(())
    }

    fn validate(&mut self, path: &str) -> Result<(), LoadError> {
        if let Some(mistake) = self.lines[path].line.mistake() {
            return Err(self.error(path, mistake));
        }
        let (parent, _) = split_last(path);
        if !parent.is_empty() && !self.lines.contains_key(parent) && self.inherited(parent)?.is_none() {
            return Err(self.error(path, &format!("needs a line for its parent `{parent}`")));
        }
        let key = self.link(path)?.unwrap_or(&Key::BLANK);
        if key.shapes.is_empty() && key.is_read() && !path.is_empty() {
            return Err(self.error(path, "needs a `type`"));
        }
        for destination in self.lines[path].line.destinations() {
            if find(self.link("")?, &destination).is_none() {
                return Err(self.error(path, &format!("points to `{destination}`, which is not in the catalogue")));
            }
        }
        Ok(())
    }

    /// What `path` is before its own line applies: its template, or the same child of its parent's.
    fn inherited(&mut self, path: &str) -> Result<Option<&'static Key>, LoadError> {
        if let Some(template) = self.lines.get(path).and_then(|found| found.line.template()).map(str::to_owned) {
            let missing = format!("copies `{template}`, which is not in the catalogue");
            return self.link(&template)?.map(Some).ok_or_else(|| self.error(path, &missing));
        }
        if path.is_empty() {
            return Ok(self.base);
        }
        let (parent, step) = split_last(path);
        Ok(self.inherited(parent)?.and_then(|parent| follow(parent, step)))
    }

    fn link(&mut self, path: &str) -> Result<Option<&'static Key>, LoadError> {
        if let Some(&linked) = self.linked.get(path) {
            return linked.map(Some).ok_or_else(|| self.error(path, "is copied into itself"));
        }
        self.linked.insert(path.to_owned(), None);
        let inherited = self.inherited(path)?;
        if !self.lines.contains_key(path) && !self.steps.contains_key(path) {
            self.linked.remove(path);
            return Ok(inherited);
        }
        let mut key = inherited.copied().unwrap_or(Key::BLANK);
        if let Some(found) = self.lines.get(path) {
            found.line.apply(&mut key);
        }
        if path.is_empty() {
            key.shapes = Shapes::MAP;
        }
        key.traits.set(Traits::TELLING_NAME, names::is_telling(split_last(path).1));
        self.link_children(path, &mut key)?;
        key.changes = self.changes(path, inherited.unwrap_or(&Key::BLANK), &key);
        let key = &*Box::leak(Box::new(key));
        self.linked.insert(path.to_owned(), Some(key));
        Ok(Some(key))
    }

    /// The key as it is from each release on that its own line or its template names. All have the children of `first`.
    fn changes(&self, path: &str, inherited: &'static Key, first: &Key) -> &'static [(Version, &'static Key)] {
        let line = self.lines.get(path).map(|found| &found.line);
        let mut versions: BTreeSet<Version> = inherited.changes.iter().map(|&(version, _)| version).collect();
        versions.extend(line.into_iter().flat_map(Line::change_versions));
        let mut changes = Vec::new();
        for version in versions {
            let Key { children, any_child, item, .. } = *first;
            let mut key = Key { children, any_child, item, changes: &[], ..*inherited.at(version) };
            if let Some(line) = line {
                line.apply_at(version, &mut key);
            }
            for derived in [Traits::TELLING_NAME, Traits::HAS_REQUIRED, Traits::HAS_ALIASES] {
                key.traits.set(derived, first.traits.contains(derived));
            }
            changes.push((version, &*Box::leak(Box::new(key))));
        }
        changes.leak()
    }

    fn link_children(&mut self, path: &str, key: &mut Key) -> Result<(), LoadError> {
        let mut children: BTreeMap<&str, &Key> = key.children.iter().copied().collect();
        for below in self.steps.get(path).cloned().unwrap_or_default() {
            match split_last(&below).1 {
                "*" => key.any_child = self.link(&below)?,
                "[]" => key.item = self.link(&below)?,
                name if name.starts_with('@') => {}
                name => children.extend(self.link(&below)?.map(|child| (leak(name), child))),
            }
        }
        for (holder, since) in self.lifts(path) {
            for &(name, child) in children.get(holder.as_str()).map_or(&[][..], |holder| holder.children) {
                children.entry(name).or_insert_with(|| lifted(child, leak(&format!("{path}.{holder}.{name}")), since));
            }
        }
        key.traits.set(Traits::HAS_REQUIRED, children.values().any(|child| child.traits.contains(Traits::REQUIRED)));
        let is_alias = |child: &&'static Key| child.history().any(|facts| matches!(facts.status, Status::AliasOf(_)));
        key.traits.set(Traits::HAS_ALIASES, children.values().chain(&key.any_child).any(is_alias));
        let mut children = Vec::from_iter(children);
        children.sort_by_key(|&(name, _)| super::model::lookup_order(name));
        key.children = children.leak();
        Ok(())
    }

    /// The `lifts` of a key's own line or of the template that it names. A template lifts nothing itself.
    fn lifts(&self, path: &str) -> BTreeMap<String, Version> {
        let own = self.lines.get(path).filter(|_| !path.starts_with('@'));
        let template = own.and_then(|found| self.lines.get(found.line.template()?));
        template.into_iter().chain(own).flat_map(|found| found.line.lifts.clone()).collect()
    }

    fn error(&self, path: &str, problem: &str) -> LoadError {
        let mut ancestry = std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| split_last(path).0));
        let (file, span) =
            ancestry.find_map(|path| self.lines.get(path)).map_or((0, 0..0), |found| (found.file, found.span.clone()));
        LoadError { file, span, message: format!("`{path}` {problem}") }
    }
}

/// The key at the path `home` as it is one level up, where it is read from the release `since` on.
fn lifted(key: &'static Key, home: &'static str, since: Version) -> &'static Key {
    let facts_at = |version: Version| {
        let facts = key.at(version);
        let is_misplaced = facts.is_read() && version < since && key.since.is_none_or(|first| first < since);
        let status = if is_misplaced { Status::Belongs(home) } else { facts.status };
        Key { status, traits: facts.traits | Traits::LIFTED, changes: &[], ..*facts }
    };
    let versions = BTreeSet::from_iter(key.changes.iter().map(|&(version, _)| version).chain([since]));
    let changes = versions.into_iter().map(|version| (version, &*Box::leak(Box::new(facts_at(version)))));
    Box::leak(Box::new(Key { changes: Vec::from_iter(changes).leak(), ..facts_at(Version::OLDEST) }))
}

/// A path's parent and its last step, which is a name, `*` or `[]`.
fn split_last(path: &str) -> (&str, &str) {
    match path.strip_suffix("[]") {
        Some(list) => (list, "[]"),
        None => path.rsplit_once('.').unwrap_or(("", path)),
    }
}

fn follow(key: &Key, step: &str) -> Option<&'static Key> {
    match step {
        "*" => key.any_child,
        "[]" => key.item,
        name => key.named(name),
    }
}

fn find(root: Option<&'static Key>, path: &str) -> Option<&'static Key> {
    if path.is_empty() {
        return root;
    }
    let (parent, step) = split_last(path);
    find(root, parent).and_then(|parent| follow(parent, step).or(parent.any_child))
}

fn collect_places(key: &Key, path: &'static str, places: &mut Vec<(&'static str, &'static str)>) {
    let below = |step: &str| leak(format!("{path}.{step}").trim_start_matches('.'));
    for &(name, child) in key.children.iter().filter(|(_, child)| child.history().any(Key::is_read)) {
        places.push((name, path));
        // Below an alias are the same keys again, under a path that we would not recommend.
        if child.history().any(|facts| facts.status == Status::Read) {
            collect_places(child, below(name), places);
        }
    }
    if let Some(child) = key.any_child {
        collect_places(child, below("*"), places);
    }
    if let Some(item) = key.item {
        collect_places(item, leak(&format!("{path}[]")), places);
    }
}
