//! How each file is to be read: by the `asmeant.toml` above it, and by what it looks like.

mod settings;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub use settings::{FILE_NAME as SETTINGS_NAME, Mistake, RULE as SETTINGS_RULE, Settings, load_schema};

use crate::hermes::Recogniser;
use crate::lint::{Dialect, Options};
use crate::yaml::Parsed;

/// The user's own word on what a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum ReadAs {
    Hermes,
    Yaml,
}

pub type Found = Result<Arc<Settings>, Arc<Mistake>>;

/// Settings are read once for the life of this, so a server makes a new one when they change.
#[derive(Default)]
pub struct Project {
    pub recogniser: Recogniser,
    by_folder: Mutex<FxHashMap<PathBuf, Found>>,
}

impl Project {
    /// The nearest settings at or above the file's folder, or the defaults.
    pub fn settings(&self, file: &Path) -> Found {
        let file = settings::normalised(file);
        let mut by_folder = self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        let mut visited = Vec::new();
        let found = file.ancestors().skip(1).find_map(|folder| {
            by_folder.get(folder).cloned().or_else(|| {
                visited.push(folder.to_owned());
                let path = folder.join(SETTINGS_NAME);
                path.is_file().then(|| Settings::load(&path).map(Arc::new).map_err(Arc::new))
            })
        });
        let found = found.unwrap_or_else(|| Ok(Arc::default()));
        by_folder.extend(visited.into_iter().map(|folder| (folder, found.clone())));
        found
    }

    pub fn options(&self, settings: &Settings, file: &Path, parsed: &Parsed, read_as: Option<ReadAs>) -> Options {
        let dialect = match read_as {
            Some(ReadAs::Hermes) => Dialect::hermes(),
            Some(ReadAs::Yaml) => Dialect::Yaml,
            None => settings.dialect(file).unwrap_or_else(|| self.recogniser.dialect(file, parsed)),
        };
        settings.options(file, dialect)
    }
}
