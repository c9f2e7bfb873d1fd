//! The home around a config. The other files of a home share one, so that each neighbour is read once.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::release::stamp_in_text;
use super::{Choice, Project, Settings, Target};
use crate::catalog::Release;
use crate::hermes::{CONFIG_NAME, HomeOnDisk};
use crate::lint::Dialect;
use crate::model::Home;
use crate::store;

/// A home, and the release that its files are judged for.
#[derive(Clone)]
pub struct JudgedHome {
    pub home: Arc<Home>,
    pub choice: Choice,
}

/// By folder. Each is made outside the lock.
#[derive(Default)]
pub struct Homes(Mutex<FxHashMap<Box<Path>, Arc<OnceLock<JudgedHome>>>>);

impl Project {
    pub fn home_at(&self, folder: &Path) -> JudgedHome {
        let cell =
            self.homes.0.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.into()).or_default().clone();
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
