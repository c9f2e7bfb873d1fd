//! The settings that apply to a document, kept in step with the disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::document::{Document, Reading};
use super::positions::Positions;
use crate::catalog::Version;
use crate::hermes::CONFIG_NAME;
use crate::model;
use crate::project::{Found, Loaded, Project, SETTINGS_NAME, Target};
use crate::text::ColumnUnit;
use crate::yaml::Limit;

const UNTITLED: &str = "untitled";

/// When a file was last written and its size, or `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Workspace {
    /// Its settings apply to buffers that have no path.
    root: Option<PathBuf>,
    project: Project,
    /// Every file that has a say in the settings read so far, or would have if it existed.
    stamps: HashMap<PathBuf, Stamp>,
}

impl Workspace {
    pub fn new(root: Option<PathBuf>, hermes_version: Option<Version>) -> Workspace {
        Workspace { root, project: Project::new(hermes_version), stamps: HashMap::new() }
    }

    /// `None` for a document that is excluded, whose text is not known, or that is neither YAML nor of a home.
    pub fn read<'a>(&mut self, document: &'a Document, unit: ColumnUnit) -> Result<Option<Reading<'a>>, Limit> {
        let settings = self.settings(document).unwrap_or_default();
        // Only its keys can make an unsaved buffer a Hermes config, so it gets a name of its own in the workspace.
        let stand_in = || self.root.as_deref().unwrap_or(Path::new("/")).join(UNTITLED).join(CONFIG_NAME);
        let target = Target::of_file(document.path.clone().unwrap_or_else(stand_in));
        let Some(text) = document.text.as_ref().filter(|_| !settings.excludes(&target.path)) else { return Ok(None) };
        if !document.is_yaml && model::Document::named(&target.path).is_none() {
            return Ok(None);
        }
        let Loaded { parsed, options, mistake, .. } = self.project.load(&target, text.as_bytes(), None)?;
        if !document.is_yaml && options.home.folder().is_none() {
            return Ok(None);
        }
        // An update of Hermes changes what is right.
        if let Some(file) = self.project.installed.defaults_file() {
            self.stamps.entry(file.to_owned()).or_insert_with_key(|file| stamp(file));
        }
        Ok(Some(Reading { document, parsed, positions: Positions::new(text, unit), options, mistake }))
    }

    pub fn settings(&mut self, document: &Document) -> Found {
        let file = document.path.clone().or_else(|| Some(self.root.as_ref()?.join(CONFIG_NAME)));
        let Some(file) = file else { return Ok(Default::default()) };
        // Stamps are taken before the files are read, so that no change falls between the two.
        for path in file.ancestors().skip(1).map(|folder| folder.join(SETTINGS_NAME)) {
            if !self.stamps.contains_key(&path) {
                self.stamps.insert(path.clone(), stamp(&path));
                for attachment in attachments(&path) {
                    self.stamps.entry(attachment).or_insert_with_key(|attachment| stamp(attachment));
                }
            }
            if self.stamps[&path].is_some() {
                break;
            }
        }
        self.project.settings(&file)
    }

    pub fn has_changed(&self) -> bool {
        self.stamps.iter().any(|(path, seen)| stamp(path) != *seen)
    }

    pub fn depends_on(&self, path: &Path) -> bool {
        self.stamps.contains_key(path)
    }

    /// A user's catalogue is never freed, so this is for when something has changed.
    pub fn forget_settings(&mut self) {
        *self = Workspace::new(self.root.take(), self.project.hermes_version);
    }

    /// Profiles may have been made since they were listed, and the neighbours of a document saved since they were read.
    pub fn forget_homes(&mut self) {
        self.project.forget_homes();
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The catalogues and schemas that a settings file names, even if it has a mistake elsewhere.
fn attachments(settings: &Path) -> Vec<PathBuf> {
    let text = settings.is_file().then(|| std::fs::read_to_string(settings).ok()).flatten();
    let table: toml::Table = text.and_then(|text| text.parse().ok()).unwrap_or_default();
    let entries = table.values().filter_map(toml::Value::as_array).flatten();
    entries.filter_map(|entry| Some(settings.with_file_name(entry.get("path")?.as_str()?))).collect()
}
