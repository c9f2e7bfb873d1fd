//! The files of a home, as they lie around a config.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CONFIG_NAME, Profile, Recogniser};
use crate::catalog::Release;
use crate::lint::rules::syntax;
use crate::model::{Disk, File, Text};
use crate::store;
use crate::yaml::Typing;

const DOTENV_NAME: &str = ".env";

pub struct HomeOnDisk {
    config: PathBuf,
    /// If the file was chosen as a profile's. It may be one anyway, which takes longer to find out.
    profile: Option<Profile>,
    recogniser: Arc<Recogniser>,
    release: Release,
}

impl HomeOnDisk {
    pub fn new(config: PathBuf, profile: Option<Profile>, recogniser: Arc<Recogniser>, release: Release) -> HomeOnDisk {
        HomeOnDisk { config, profile, recogniser, release }
    }

    fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref().or_else(|| self.recogniser.profile_of(&self.config))
    }

    /// This machine's administrator has a say in its own install, and none in a repository of configs for others.
    fn read_managed(&self, name: &str) -> Option<Text> {
        read(managed_folder().join(name)).filter(|_| self.profile().is_some())
    }
}

impl Disk for HomeOnDisk {
    fn read(&self, file: File) -> Option<Text> {
        match file {
            File::Config => read(self.config.clone()),
            File::Overlay => {
                self.read_managed(CONFIG_NAME).filter(|overlay| syntax::loads_as_overlay(&overlay.source, self.release))
            }
            File::ManagedDotenv => self.read_managed(DOTENV_NAME),
            File::Dotenv => match self.profile() {
                Some(profile) => read(profile.home.join(DOTENV_NAME)),
                None => read(self.config.with_file_name(DOTENV_NAME)),
            },
        }
    }

    fn typing(&self) -> Typing {
        self.release.typing()
    }

    fn environment(&self, name: &str) -> Option<String> {
        env::var(name).ok()
    }
}

/// `get_managed_dir`
fn managed_folder() -> PathBuf {
    match env::var_os("HERMES_MANAGED_DIR") {
        Some(folder) if !folder.is_empty() => folder.into(),
        _ => "/etc/hermes".into(),
    }
}

fn read(path: PathBuf) -> Option<Text> {
    let source = String::from_utf8(store::read(&path).ok()?).ok()?;
    Some(Text { path, source })
}

/// Why the config in this home is generated and must not be edited, if it is.
pub fn managed_reason(home: &Path, is_profile: bool) -> Option<&'static str> {
    let variable = env::var("HERMES_MANAGED").unwrap_or_default().trim().to_lowercase();
    if is_profile && !["", "false", "0", "no", "off", "brew", "homebrew"].contains(&variable.as_str()) {
        Some("HERMES_MANAGED is set")
    } else {
        home.join(".managed").exists().then_some("there is a `.managed` file beside it")
    }
}
