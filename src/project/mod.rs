//! The loader. It reads each file by the `asmeant.toml` above it and by what it looks like, for every front end.

mod homes;
mod installed;
mod load;
mod policy;
mod release;
mod settings;
mod target;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub use installed::Installed;
pub use load::Loaded;
pub use release::{Choice, Reason};
pub use settings::{FILE_NAME as SETTINGS_NAME, Mistake, Settings, load_schema, normalised};
pub use target::{Target, display};

use crate::catalog::{Catalog, Release, Version, builtin};
use crate::hermes::Recogniser;
use crate::lint::Dialect;

/// The user's own word on what a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadAs {
    Hermes,
    Yaml,
}

pub type Found = Result<Arc<Settings>, Arc<Mistake>>;

/// Settings are read once for the life of this, so a server makes a new one when they change.
#[derive(Default)]
pub struct Project {
    /// The release that the command line or the environment names. It wins over the settings.
    pub hermes_version: Option<Version>,
    pub recogniser: Arc<Recogniser>,
    pub installed: Installed,
    homes: homes::Homes,
    by_folder: Mutex<FxHashMap<OsString, Found>>,
}

impl Project {
    pub fn new(hermes_version: Option<Version>) -> Project {
        Project { hermes_version, ..Project::default() }
    }

    /// The catalogue of Hermes's keys, with what the settings of the current folder and the installed Hermes add to it.
    pub fn local_catalog(&self) -> anyhow::Result<(Catalog, Release)> {
        let here = Path::new(SETTINGS_NAME);
        let mut options = self.sound_settings(here)?.options(here, Dialect::hermes());
        let choice = self.choose_release(&mut options, None, || true);
        Ok((options.dialect.catalog().copied().unwrap_or(builtin::HERMES), choice.release))
    }

    /// The nearest settings at or above the file's folder, or the defaults.
    pub fn settings(&self, file: &Path) -> Found {
        self.settings_of_parent(&settings::normalised(file))
    }

    fn settings_of_parent(&self, path: &Path) -> Found {
        let Some(folder) = path.parent() else { return Ok(Arc::default()) };
        let by_folder = || self.by_folder.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = by_folder().get(folder.as_os_str()) {
            return found.clone();
        }
        let own = Some(folder.join(SETTINGS_NAME)).filter(|own| own.is_file());
        let load = |own: PathBuf| Settings::load(&own).map(Arc::new).map_err(Arc::new);
        let found = own.map_or_else(|| self.settings_of_parent(folder), load);
        // If another thread was faster, its result holds for all.
        by_folder().entry(folder.into()).or_insert(found).clone()
    }

    /// For a file that is no config, whose settings must have no mistake.
    pub fn sound_settings(&self, file: &Path) -> anyhow::Result<Arc<Settings>> {
        self.settings(file)
            .map_err(|mistake| anyhow::anyhow!("{}: {}", display(&mistake.path), mistake.diagnostic.message))
    }
}
