//! Telling Hermes's files from all the other YAML in a repository.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::install::{CONFIG_NAME, Install, Profile, profiles_root};
use super::siblings::Siblings;
use crate::catalog::{Catalog, builtin};
use crate::lint::Dialect;
use crate::model::Document;
use crate::model::document::SOUL;
use crate::model::extensions::HOOK_MANIFESTS;
use crate::store::{self, FileId};
use crate::text::lines;
use crate::yaml::Parsed;

/// Keys, at the root or directly below, that no other program is known to use.
const TELLING_KEYS: [&str; 17] = [
    "_config_version",
    "disabled_toolsets",
    "platform_toolsets",
    "known_plugin_toolsets",
    "command_allowlist",
    "quick_commands",
    "tool_loop_guardrails",
    "smart_model_routing",
    "credential_pool_strategies",
    "hooks_auto_accept",
    "prefill_messages_file",
    "group_sessions_per_user",
    "platform_hints",
    "tool_use_enforcement",
    "tirith_enabled",
    "user_profile_enabled",
    "creation_nudge_interval",
];

#[derive(Default)]
pub struct Recogniser {
    /// Each profile with the real path of its config. Most files are recognised without asking for these.
    profiles: OnceLock<Vec<(Profile, PathBuf)>>,
    /// The folders that hold those real paths.
    config_folders: OnceLock<HashSet<FileId>>,
    /// Whether each folder that was asked about is a home.
    homes: Mutex<FxHashMap<PathBuf, bool>>,
    pub(super) siblings: Siblings,
}

impl Recogniser {
    /// What a YAML file is, and for a manifest the folder of its home.
    pub fn dialect(&self, path: &Path, parsed: &Parsed) -> (Dialect, Option<PathBuf>) {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let may_be_config = is_config_name(name) || (is_variant_name(name) && is_whole(parsed));
        if (may_be_config && shows_evidence(path, parsed)) || self.profile_of(path).is_some() {
            return (Dialect::hermes(), None);
        }
        self.manifest(path, name)
            .map_or((Dialect::Yaml, None), |(catalog, home)| (Dialect::Manifest(catalog), Some(home)))
    }

    /// The folder of the home that a document belongs to. The path must be absolute.
    pub fn home_of<'p>(&self, document: Document, path: &'p Path) -> Option<&'p Path> {
        let folders = document.possible_homes(path);
        // A `SOUL.md` is some sign of a home, but it may have strayed into a folder of another.
        let by_soul = || folders.iter().find(|folder| folder.join(SOUL).exists());
        folders.iter().find(|folder| self.is_sure_home(folder)).or_else(by_soul).copied()
    }

    fn profiles(&self) -> &[(Profile, PathBuf)] {
        self.profiles.get_or_init(|| {
            let install = Install::from_environment();
            let profiles = install.active().into_iter().chain(install.profiles().unwrap_or_default());
            profiles
                .filter_map(|profile| store::real_path(&profile.config()).ok().map(|real| (profile, real)))
                .collect()
        })
    }

    /// The profile whose config this is, also by way of a link.
    pub fn profile_of(&self, path: &Path) -> Option<&Profile> {
        let may_be =
            |(_, real): &&(Profile, PathBuf)| path.ends_with(CONFIG_NAME) || path.file_name() == real.file_name();
        let mut candidates = self.profiles().iter().filter(may_be).peekable();
        if candidates.peek().is_none() || !self.may_lead_to_a_config(path) {
            return None;
        }
        let real = store::real_path(path).ok()?;
        candidates.find(|(_, config)| *config == real).map(|(profile, _)| profile)
    }

    /// Spares most files the search for their real path, whose time grows with the square of their depth.
    fn may_lead_to_a_config(&self, path: &Path) -> bool {
        let folder_id = |file: &Path| FileId::of(&file.with_file_name("."));
        let folders =
            self.config_folders.get_or_init(|| self.profiles().iter().map(|(_, real)| folder_id(real)).collect());
        // Elsewhere a folder is known only by its real path.
        !cfg!(unix) || path.is_symlink() || folders.contains(&folder_id(path))
    }

    fn manifest(&self, path: &Path, name: &str) -> Option<(Catalog, PathBuf)> {
        let (catalog, below) = match name {
            "profile.yaml" => (builtin::PROFILE, None),
            "distribution.yaml" => (builtin::DISTRIBUTION, None),
            "plugin.yaml" | "plugin.yml" => (builtin::PLUGIN, Some("plugins")),
            _ if HOOK_MANIFESTS.contains(&name) => (builtin::HOOK, Some("hooks")),
            _ => return None,
        };
        let path = std::path::absolute(path).ok()?;
        let top = below.map_or(Some(path.as_path()), |below| {
            path.ancestors().skip(2).take(2).find(|folder| folder.ends_with(below))
        })?;
        let home = top.parent()?;
        self.is_home(home).then(|| (catalog, home.to_owned()))
    }

    pub fn is_home(&self, folder: &Path) -> bool {
        self.is_sure_home(folder) || folder.join(SOUL).exists()
    }

    fn is_sure_home(&self, folder: &Path) -> bool {
        let known = || self.homes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&is_home) = known().get(folder) {
            return is_home;
        }
        let config = folder.join(CONFIG_NAME);
        let has_hermes_config = || {
            let text = store::read(&config).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            text.is_some_and(|text| Parsed::new(&text).is_ok_and(|parsed| shows_evidence(&config, &parsed)))
        };
        let is_home = is_hermes_folder(folder)
            || self.profile_of(&config).is_some()
            || profiles_root(folder).is_some_and(|root| self.is_home(root))
            || has_hermes_config();
        known().insert(folder.to_owned(), is_home);
        is_home
    }
}

/// A copy of a config for others or for one machine: `config.yaml.example`, `config.linux.yaml`.
pub fn is_variant_name(name: &str) -> bool {
    match name.strip_prefix("config.") {
        Some(rest) if let Some(suffix) = rest.strip_prefix("yaml.") => {
            matches!(suffix, "example" | "sample" | "template" | "tmpl" | "dist")
        }
        Some(rest) => rest.ends_with(".yaml"),
        None => false,
    }
}

/// A template with holes in it is no config yet, even where its braces pass for YAML.
fn is_whole(parsed: &Parsed) -> bool {
    parsed.tree.as_ref().is_ok_and(|tree| !tree.nodes().any(|node| node.is_key() && !node.resolved().is_scalar()))
}

/// `config.yaml`, also under the prefixes that chezmoi gives it.
fn is_config_name(name: &str) -> bool {
    name.strip_suffix(CONFIG_NAME).is_some_and(|prefixes| {
        prefixes.split_inclusive('_').all(|prefix| matches!(prefix, "private_" | "readonly_" | "create_"))
    })
}

fn is_hermes_folder(folder: &Path) -> bool {
    folder
        .file_name()
        .and_then(|name| name.to_str())
        .is_some_and(|name| name == ".hermes" || name.ends_with("dot_hermes"))
}

fn shows_evidence(path: &Path, parsed: &Parsed) -> bool {
    let is_known = |name: &str| builtin::HERMES.root.named(name).is_some();
    // Any project may have profiles, and any ML project a `model` and `logging`, though hardly a model's `provider`.
    let is_more_than_ml = || {
        has_key(parsed, 1, |name| is_known(name) && !matches!(name, "model" | "logging"))
            || has_key(parsed, 2, |name| matches!(name, "provider" | "default"))
    };
    let is_in_telling_place = || {
        let path = std::path::absolute(path).unwrap_or_default();
        let home = path.parent().unwrap_or(&path);
        let is_profile = |root| is_hermes_folder(root) || is_more_than_ml();
        is_hermes_folder(home)
            || profiles_root(home).is_some_and(is_profile)
            || (home.ends_with("hermes") && is_more_than_ml())
            || home.join(SOUL).exists()
    };
    has_telling_key(parsed) || (has_key(parsed, 1, is_known) && is_in_telling_place())
}

pub fn has_telling_key(parsed: &Parsed) -> bool {
    has_key(parsed, 2, |name| TELLING_KEYS.contains(&name))
}

/// Whether a key in the first `levels` levels is wanted. In a file that does not parse, any indented key is in the second.
fn has_key(parsed: &Parsed, levels: usize, wanted: impl Fn(&str) -> bool) -> bool {
    match &parsed.tree {
        Ok(tree) => {
            let roots = || tree.root().written_entries();
            roots().any(|entry| wanted(entry.name()))
                || (levels > 1
                    && roots().flat_map(|entry| entry.value.written_entries()).any(|entry| wanted(entry.name())))
        }
        Err(_) => lines::all(parsed.source)
            .filter_map(|line| line.slice(parsed.source).split_once(':'))
            .any(|(name, _)| wanted(if levels > 1 { name.trim_start() } else { name })),
    }
}
