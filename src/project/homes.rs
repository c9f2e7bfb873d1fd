//! The home around a config. The other files of a home share one, so that each neighbour is read once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::release::stamp_in_text;
use super::{Choice, Project, Settings, Target, normalised};
use crate::catalog::Release;
use crate::hermes::{CONFIG_NAME, HomeOnDisk, Install};
use crate::lint::Dialect;
use crate::model::document::SOUL;
use crate::model::{Document, Home};
use crate::store;

/// A home, and the release that its files are judged for.
#[derive(Clone)]
pub struct JudgedHome {
    pub home: Arc<Home>,
    pub choice: Choice,
}

#[derive(Default)]
pub struct Homes {
    /// Each is made outside the lock.
    by_folder: Mutex<FxHashMap<Box<Path>, Arc<OnceLock<JudgedHome>>>>,
    /// For each file in a working folder of the install, the home of the first profile that works there.
    of_project_files: OnceLock<FxHashMap<PathBuf, PathBuf>>,
}

impl Project {
    pub fn home_at(&self, folder: &Path) -> JudgedHome {
        let cell = self
            .homes
            .by_folder
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.into())
            .or_default()
            .clone();
        let judge = || {
            let config = Target::of_file(folder.join(CONFIG_NAME));
            let settings = self.settings(&config.path).unwrap_or_default();
            let stamp = stamp_in_text(&String::from_utf8_lossy(&store::read(&config.path).unwrap_or_default()));
            let mut options = settings.options(&config.path, Dialect::hermes());
            let choice =
                self.choose_release(&mut options, stamp, || self.recogniser.profile_of(&config.path).is_some());
            JudgedHome { home: self.home_around(&config, &settings, choice.release), choice }
        };
        cell.get_or_init(judge).clone()
    }

    /// A working folder may lie anywhere, so the place of a context file does not tell its home.
    pub(super) fn profile_working_with(&self, document: Document, path: &Path) -> Option<PathBuf> {
        if document != Document::Context || path.ends_with(SOUL) && path.with_file_name(CONFIG_NAME).exists() {
            return None;
        }
        let index = || {
            let (install, mut homes) = (Install::from_environment(), FxHashMap::default());
            for profile in install.active().into_iter().chain(install.profiles().unwrap_or_default()) {
                let folder = normalised(&profile.home);
                let home = self.home_at(&folder).home;
                for file in home.files_of_working_folder() {
                    homes.entry(normalised(&file)).or_insert_with(|| folder.clone());
                }
            }
            homes
        };
        self.homes.of_project_files.get_or_init(index).get(path).cloned()
    }

    pub(super) fn home_around(&self, config: &Target, settings: &Settings, release: Release) -> Arc<Home> {
        let disk = HomeOnDisk {
            config: config.path.clone(),
            profile: config.profile.clone(),
            recogniser: self.recogniser.clone(),
            release,
            overlay: settings.overlay_of(&config.path),
        };
        Arc::new(Home::new(disk, release))
    }

    /// Forgets all that was read of homes, for when files may have changed.
    pub fn forget_homes(&mut self) {
        (self.homes, self.recogniser) = Default::default();
    }
}
