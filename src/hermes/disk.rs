//! The files of a home, as they lie around a config.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::install::profiles_root;
use super::{CONFIG_NAME, Install, Profile, Recogniser, privacy};
use crate::catalog::Release;
use crate::lint::rules::syntax;
use crate::model::claims::Holders;
use crate::model::document::DOTENV;
use crate::model::skills::Judge;
use crate::model::{Disk, Entry, File, Home, Listed, Text, dotenv};
use crate::store;

pub struct HomeOnDisk {
    pub config: PathBuf,
    /// If the file was chosen as a profile's. It may be one anyway, which takes longer to find out.
    pub profile: Option<Profile>,
    pub recogniser: Arc<Recogniser>,
    pub release: Release,
    /// The managed overlay that the settings name, in place of this machine's.
    pub overlay: Option<PathBuf>,
}

impl HomeOnDisk {
    fn profile(&self) -> Option<&Profile> {
        self.profile.as_ref().or_else(|| self.recogniser.profile_of(&self.config))
    }

    fn sibling(&self, profile: Profile) -> Home {
        let disk = HomeOnDisk {
            config: profile.config(),
            profile: self.profile().map(|_| profile),
            recogniser: self.recogniser.clone(),
            release: self.release,
            overlay: self.overlay.clone(),
        };
        Home::new(disk, self.release)
    }

    /// This machine's administrator has a say in its own install, and none in a repository of configs for others.
    fn managed<T>(&self, name: &str, open: impl Fn(PathBuf) -> Option<T>) -> Option<T> {
        match &self.overlay {
            Some(overlay) if name == CONFIG_NAME => open(overlay.clone()),
            Some(overlay) => open(overlay.with_file_name(name)),
            None => open(managed_folder().join(name)).filter(|_| self.profile().is_some()),
        }
    }
}

impl Disk for HomeOnDisk {
    fn read(&self, file: File) -> Option<Text> {
        match file {
            File::Config => read(self.config.clone()),
            File::Overlay => self
                .managed(CONFIG_NAME, read)
                .filter(|overlay| syntax::loads_as_overlay(&overlay.source, self.release)),
            File::ManagedDotenv => self.managed(DOTENV, read),
            File::Dotenv => match self.profile() {
                Some(profile) => read(profile.home.join(DOTENV)),
                None => read(self.config.with_file_name(DOTENV)),
            },
        }
    }

    fn overlay_path(&self) -> Option<PathBuf> {
        self.managed(CONFIG_NAME, |path| path.is_file().then_some(path))
    }

    fn folder(&self) -> PathBuf {
        let config = self.profile().map_or(self.config.clone(), Profile::config);
        let mut folder = std::path::absolute(&config).unwrap_or(config);
        folder.pop();
        folder
    }

    fn read_at(&self, path: &Path) -> Option<Text> {
        read(path.to_owned())
    }

    fn entry(&self, path: &Path) -> Option<Entry> {
        let metadata = path.metadata().ok()?;
        #[cfg(unix)]
        let is_executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
        #[cfg(not(unix))]
        let is_executable = true;
        Some(if metadata.is_dir() { Entry::Folder } else { Entry::File { is_executable } })
    }

    fn list(&self, folder: &Path) -> Vec<Listed> {
        let mut listed = Vec::new();
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let is_link = kind.is_symlink();
            let is_folder =
                if is_link { path.metadata().ok().map(|target| target.is_dir()) } else { Some(kind.is_dir()) };
            listed.push(Listed { path, is_folder, is_link });
        }
        listed.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
        listed
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        store::canonical(path).ok()
    }

    fn yaml_judge(&self) -> Judge {
        syntax::verdict
    }

    fn is_whole_profile(&self) -> bool {
        self.profile.is_some()
    }

    fn root(&self) -> Option<Home> {
        Some(self.sibling(Install::at(profiles_root(&self.folder())?).default_profile()))
    }

    fn holders(&self) -> Arc<Holders> {
        let folder = self.folder();
        let root = profiles_root(&folder).unwrap_or(&folder);
        self.recogniser.siblings.holders(root, self.release, || {
            let profiles = Install::at(root).profiles().unwrap_or_default();
            Holders::among(profiles.into_iter().map(|profile| self.sibling(profile)))
        })
    }

    fn dotenv_takes_secrets(&self) -> bool {
        // A copy of a config under another name is not read with this `.env`.
        (self.config.ends_with(CONFIG_NAME) || self.profile().is_some())
            && privacy::can_take_secrets(&self.folder().join(DOTENV), &self.config)
    }

    fn user_folder(&self) -> Option<PathBuf> {
        env::home_dir()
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
    let bytes = store::read(&path).ok()?;
    let source = if path.ends_with(DOTENV) { dotenv::decode(&bytes)? } else { String::from_utf8(bytes).ok()? };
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
