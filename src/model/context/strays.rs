//! Files that look meant for the prompt, by their names, wherever they lie.

use std::path::{Path, PathBuf};

use super::memory::{NOTES, STORES, Store, USER};
use super::{file_name, project};
use crate::model::document::SOUL;
use crate::model::{Entry, Home};

/// The folders of a home that such files stray into.
const FOLDERS: [&str; 3] = ["memories", "memory", "workspace"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meant {
    Soul,
    Memory(Store),
    /// With the name that Hermes looks for.
    Project(&'static str),
}

impl Meant {
    pub fn of(path: &Path) -> Option<Meant> {
        let name = file_name(path);
        if let Some(name) = project::names().find(|&known| known == name) {
            return Some(Meant::Project(name));
        }
        if project::is_cursor_rule(path) {
            return Some(Meant::Project(".cursorrules"));
        }
        // An editor may have added its own ending.
        let (stem, ending) = name.split_at(name.char_indices().skip(1).find(|&(_, char)| char == '.')?.0);
        if ![".md", ".txt", ".markdown", ".md.txt", ".md.md"].iter().any(|known| known.eq_ignore_ascii_case(ending)) {
            return None;
        }
        Some(match stem.to_ascii_lowercase().as_str() {
            "soul" | ".soul" | "identity" | "persona" | "personality" => Meant::Soul,
            "memory" | "memories" => Meant::Memory(NOTES),
            "user" => Meant::Memory(USER),
            "agents" | "agent" => Meant::Project("AGENTS.md"),
            ".hermes" | "hermes" => Meant::Project(".hermes.md"),
            "claude" => Meant::Project("CLAUDE.md"),
            _ => return None,
        })
    }

    /// Where Hermes looks for it in the home. A project's file has no place there.
    pub fn place(self) -> Option<&'static str> {
        match self {
            Meant::Soul => Some(SOUL),
            Meant::Memory(store) => Some(store.path),
            Meant::Project(_) => None,
        }
    }
}

impl Home {
    /// The context files of its working folder, and the files that Hermes would read if they had another name or place.
    ///
    /// A repository has none: its files may be put in their places later, or be meant for those who work on it.
    pub fn project_files_and_strays(&self) -> Vec<PathBuf> {
        let Some(own) = self.folder().filter(|_| self.is_live()) else { return Vec::new() };
        let is_personal = |path: &PathBuf| Meant::of(path).is_some_and(|meant| meant.place().is_some());
        let mut paths = Vec::from_iter(self.list(own).into_iter().filter(|path| Meant::of(path).is_some()));
        paths.extend(FOLDERS.iter().flat_map(|name| self.list(&own.join(name))).filter(is_personal));
        paths.extend(self.files_of_working_folder());
        let is_in_place = |path: &Path| *path == own.join(SOUL) || STORES.iter().any(|it| *path == own.join(it.path));
        paths.retain(|path| !is_in_place(path) && matches!(self.entry(path), Some(Entry::File { .. })));
        paths.sort();
        paths.dedup();
        paths
    }

    /// Those that Hermes loads when it works there, and those that it passes over.
    pub fn files_of_working_folder(&self) -> Vec<PathBuf> {
        let effective = self.effective();
        let (Some(own), Some(folder)) = (self.folder(), project::working_folder(&effective)) else { return Vec::new() };
        // A project has its own uses for a `MEMORY.md`, and another home for all these files.
        let is_a_home = self.entry(&folder.join("state.db")).is_some() || own.starts_with(folder.join("profiles"));
        let is_wanted = |path: &PathBuf| match Meant::of(path) {
            Some(Meant::Project(name)) => file_name(path).eq_ignore_ascii_case(name),
            Some(_) => !is_a_home && (folder.starts_with(own) || file_name(path).eq_ignore_ascii_case(SOUL)),
            None => false,
        };
        let loaded = project::loaded(&effective, &folder).into_iter().map(|text| text.path);
        self.list(&folder).into_iter().filter(is_wanted).chain(loaded).collect()
    }
}
