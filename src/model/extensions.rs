//! The plugins and gateway hooks that lie in a home, and which of them Hermes loads (`discover_and_load`).

use std::path::{Path, PathBuf};

use super::{Effective, Entry, Home, Location};
use crate::catalog::{Quirk, Release};
use crate::yaml::{Node, Parsed};

pub const PLUGINS: &str = "plugins";
/// The first that is there counts.
pub const PLUGIN_MANIFESTS: [&str; 2] = ["plugin.yaml", "plugin.yml"];
pub const PLUGIN_CODE: &str = "__init__.py";
pub const MODEL_PROVIDERS: &str = "model-providers";
/// Hermes reads only the first. The others are what people call it by mistake.
pub const HOOK_MANIFESTS: [&str; 4] = ["HOOK.yaml", "HOOK.yml", "hook.yaml", "hook.yml"];
pub const HOOK_CODE: &str = "handler.py";

/// A plugin that used to come with Hermes still answers to the key that it had then (`legacy_plugin_keys`).
const FORMER_KEY: (&str, &str) = ("observability/langfuse", "langfuse");

/// How much of its code Hermes searches for the kind of a plugin.
const SEARCHED_CHARACTERS: usize = 8192;

/// A sort of plugin of which a key of the config chooses one.
pub struct Category {
    pub noun: &'static str,
    pub key: [&'static str; 2],
    markers: [&'static str; 2],
    quirk: Option<Quirk>,
}

static CATEGORIES: [Category; 3] = [
    Category {
        noun: "a memory provider",
        key: ["memory", "provider"],
        markers: ["register_memory_provider", "MemoryProvider"],
        quirk: None,
    },
    Category {
        noun: "a scheduler",
        key: ["cron", "provider"],
        markers: ["register_cron_scheduler", "CronScheduler"],
        quirk: Some(Quirk::SchedulerPluginIsExclusive),
    },
    Category {
        noun: "a backend of computer use",
        key: ["computer_use", "backend"],
        markers: ["register_computer_use_provider", "ComputerUseProvider"],
        quirk: Some(Quirk::ComputerUsePluginIsExclusive),
    },
];

pub enum Kind {
    /// `plugins.enabled` decides.
    Listed,
    Exclusive(&'static Category),
    ModelProvider,
}

pub struct Plugin {
    pub folder: PathBuf,
    /// The folder between its own and `plugins`.
    pub group: Option<String>,
    pub name: String,
    /// That of its name.
    pub location: Location,
    declared_kind: Option<String>,
}

impl Plugin {
    /// `None` if Hermes's scan does not come to this manifest.
    pub fn read(home: &Home, manifest: &Path, root: Node) -> Option<Plugin> {
        let folder = manifest.parent()?;
        let group = folder.parent().filter(|above| Some(*above) != home.path_of(PLUGINS).as_deref());
        let is_inside_another = group.is_some_and(|group| home.plugin_manifest(group).is_some());
        if is_inside_another || home.plugin_manifest(folder).is_some_and(|first| first != manifest) {
            return None;
        }
        let name = root.get("name");
        let above = crate::text::lines::above(root.tree().source(), name.map_or(0, |name| name.span().start));
        Some(Plugin {
            folder: folder.to_owned(),
            group: group.map(|group| last_name(group).to_owned()),
            name: name.map_or(last_name(folder), |name| name.resolved().text()).to_owned(),
            location: Location { path: manifest.to_owned(), line: above.count() },
            declared_kind: root.get("kind").map(|kind| kind.resolved().text().trim().to_lowercase()),
        })
    }

    pub fn folder_name(&self) -> &str {
        last_name(&self.folder)
    }

    /// Whether an item of `plugins.enabled` or `plugins.disabled` names it.
    pub fn answers_to(&self, item: &str) -> bool {
        let path = self.group.as_deref().map(|group| (group, self.folder_name()));
        item == self.name
            || (item, self.name.as_str()) == FORMER_KEY
            || (path.is_some() && item.split_once('/') == path)
    }

    pub fn is_in(&self, effective: &Effective, list: &str) -> bool {
        effective.at(&[PLUGINS, list]).items().any(|item| self.answers_to(&item.text()))
    }

    /// Empty if it cannot be read.
    pub fn code(&self, home: &Home) -> String {
        home.read_at(&self.folder.join(PLUGIN_CODE)).map(|text| text.source).unwrap_or_default()
    }

    pub fn declares_kind(&self) -> bool {
        self.declared_kind.is_some()
    }

    pub fn kind(&self, code: &str, release: Release) -> Kind {
        let head = &code[..code.char_indices().nth(SEARCHED_CHARACTERS).map_or(code.len(), |(end, _)| end)];
        let is_provider = head.contains("register_provider") && head.contains("ProviderProfile");
        match (self.declared_kind.as_deref(), category_in(head, release)) {
            _ if self.group.as_deref() == Some(MODEL_PROVIDERS) => Kind::ModelProvider,
            (Some("model-provider"), _) => Kind::ModelProvider,
            (Some("exclusive"), category) => Kind::Exclusive(category.unwrap_or(&CATEGORIES[0])),
            (None, Some(category)) => Kind::Exclusive(category),
            (None, None) if is_provider => Kind::ModelProvider,
            _ => Kind::Listed,
        }
    }

    /// Whether a key that chooses among plugins by their folders names this one.
    pub fn is_chosen_by(&self, effective: &Effective, key: &[&str]) -> bool {
        effective.at(key).text() == self.folder_name()
    }
}

/// The category that a plugin's code mentions.
pub fn category_in(code: &str, release: Release) -> Option<&'static Category> {
    let mut known = CATEGORIES.iter().filter(|category| category.quirk.is_none_or(|quirk| release.has(quirk)));
    known.find(|category| category.markers.iter().any(|marker| code.contains(marker)))
}

/// Whether some key of the config may choose it, so that being in no list is in order.
pub fn is_chosen_by_a_key(code: &str) -> bool {
    is_context_engine(code) || CATEGORIES.iter().flat_map(|category| category.markers).any(|it| code.contains(it))
}

pub fn is_context_engine(code: &str) -> bool {
    code.contains("register_context_engine") || code.contains("ContextEngine")
}

fn last_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

impl Home {
    pub fn plugin_manifest(&self, folder: &Path) -> Option<PathBuf> {
        PLUGIN_MANIFESTS.iter().map(|name| folder.join(name)).find(|path| self.entry(path).is_some())
    }

    /// Those whose manifest parses. Bundled plugins and those from pip are not among them.
    pub fn plugins(&self) -> Vec<Plugin> {
        let folders_in = |folder: &Path| {
            Vec::from_iter(self.list(folder).into_iter().filter(|path| self.entry(path) == Some(Entry::Folder)))
        };
        let top = self.path_of(PLUGINS).map_or(Vec::new(), |folder| folders_in(&folder));
        let manifests = top.iter().flat_map(|folder| match self.plugin_manifest(folder) {
            Some(manifest) => vec![manifest],
            None => folders_in(folder).iter().filter_map(|inner| self.plugin_manifest(inner)).collect(),
        });
        let read = |manifest: PathBuf| {
            let text = self.read_at(&manifest)?;
            let parsed = Parsed::new(&text.source).ok()?;
            Plugin::read(self, &manifest, parsed.tree.as_ref().ok()?.root())
        };
        manifests.filter_map(read).collect()
    }
}

/// Whether a Python module may have a function of this name. It goes by lines, and errs towards yes.
pub fn may_define(code: &str, name: &str) -> bool {
    let is_in_word = |char: char| char.is_alphanumeric() || char == '_';
    code.trim_start_matches(crate::text::BOM).split(['\n', '\r', ';']).any(|line| {
        let line = line.split('#').next().unwrap_or_default().trim();
        let words = Vec::from_iter(line.split(|char| !is_in_word(char)).filter(|word| !word.is_empty()));
        let is_list_of_names = || line.trim_end_matches([')', '\\']).split(',').any(|item| item.trim() == name);
        match words[..] {
            ["def", own, "self", ..] | ["async", "def", own, "self", ..] if own == name => false,
            ["def", own, ..] | ["async", "def", own, ..] | ["class", own, ..] => own == name || own == "__getattr__",
            ["from" | "import", ..] => words.contains(&name) || line.contains('*'),
            ["globals" | "exec" | "setattr", ..] | ["sys", "modules", ..] => true,
            [_, "as", own, ..] if own == name => true,
            [first, ..] if first == name && line.contains('=') => true,
            _ => is_list_of_names(),
        }
    })
}
