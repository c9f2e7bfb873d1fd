//! Finding the home and its profiles as Hermes does.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::lint::closest;
use crate::model::extensions::{HOOK_MANIFESTS, PLUGIN_MANIFESTS};
use crate::store;

pub const CONFIG_NAME: &str = "config.yaml";
const DEFAULT_PROFILE: &str = "default";
/// What Hermes or its user puts in a profile's home. `config.yml` is a mistake, which `check` reports.
const SIGNS_OF_A_HOME: [&str; 10] = [
    CONFIG_NAME,
    "config.yml",
    ".env",
    "auth.json",
    "state.db",
    "sessions",
    "SOUL.md",
    "profile.yaml",
    "distribution.yaml",
    "plugins",
];

static CHOSEN_HOME: OnceLock<PathBuf> = OnceLock::new();

#[derive(Debug, thiserror::Error)]
pub enum InstallError {
    #[error("there is no Hermes install at {0}; pass `--home`, set HERMES_HOME, or name a file")]
    NotFound(PathBuf),
    #[error("there is no profile `{name}`; {advice}")]
    NoSuchProfile { name: String, advice: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile {
    pub name: String,
    pub home: PathBuf,
}

impl Profile {
    pub fn config(&self) -> PathBuf {
        self.home.join(CONFIG_NAME)
    }

    /// The profile's other YAML files that there are catalogues for.
    pub fn manifests(&self) -> io::Result<Vec<PathBuf>> {
        let mut plugins = Vec::new();
        // Plugins may be grouped in one more level of folders.
        for folder in subfolders(&self.home.join("plugins"), |_| true)? {
            plugins.extend(subfolders(&folder, |_| true)?.into_iter().chain([folder]));
        }
        let own = ["profile.yaml", "distribution.yaml"].map(|name| self.home.join(name));
        let of_plugins = plugins.iter().flat_map(|folder| PLUGIN_MANIFESTS.map(|name| folder.join(name)));
        let of_hook = |folder: PathBuf| HOOK_MANIFESTS.iter().map(|name| folder.join(name)).find(|path| path.is_file());
        let of_hooks = subfolders(&self.home.join("hooks"), |_| true)?.into_iter().filter_map(of_hook);
        Ok(own.into_iter().chain(of_plugins).chain(of_hooks).filter(|path| path.is_file()).collect())
    }
}

/// Sorted. A folder that does not exist has none, but one that cannot be listed must not pass for empty.
pub(super) fn subfolders(folder: &Path, is_wanted: impl Fn(&str) -> bool) -> io::Result<Vec<PathBuf>> {
    let entries = match fs_err::read_dir(folder) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut folders = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    folders.retain(|path| is_wanted(&path.file_name().unwrap_or_default().to_string_lossy()) && path.is_dir());
    folders.sort();
    Ok(folders)
}

#[derive(Clone, Debug)]
pub struct Install {
    /// The home of the default profile, which holds the others.
    pub root: PathBuf,
    home: PathBuf,
}

impl Install {
    /// Takes this folder in place of `HERMES_HOME`, for the rest of the run.
    pub fn choose_home(folder: PathBuf) {
        CHOSEN_HOME.get_or_init(|| folder);
    }

    pub fn from_environment() -> Install {
        let user_home = || env::home_dir().unwrap_or_default();
        let native = match env::var_os("LOCALAPPDATA").filter(|folder| !folder.is_empty()) {
            _ if cfg!(not(windows)) => user_home().join(".hermes"),
            folder => folder.map_or_else(|| user_home().join("AppData").join("Local"), PathBuf::from).join("hermes"),
        };
        let chosen = env::var_os("HERMES_HOME")
            .map(|home| home.to_str().map_or(PathBuf::from(&home), |text| text.trim().into()));
        let home = CHOSEN_HOME
            .get()
            .cloned()
            .or(chosen)
            .filter(|home| !home.as_os_str().is_empty())
            .unwrap_or_else(|| native.clone());
        let root = match profiles_root(&home) {
            _ if home.starts_with(&native) => native,
            root => root.unwrap_or(&home).to_owned(),
        };
        Install { root, home }
    }

    pub(super) fn at(root: &Path) -> Install {
        Install { root: root.to_owned(), home: root.to_owned() }
    }

    pub(super) fn default_profile(&self) -> Profile {
        Profile { name: DEFAULT_PROFILE.into(), home: self.root.clone() }
    }

    /// The default profile, if there is one, then the others by name.
    pub fn profiles(&self) -> Result<Vec<Profile>, InstallError> {
        if !self.root.is_dir() {
            return Err(InstallError::NotFound(self.root.clone()));
        }
        let mut profiles = self.named_profiles()?;
        if self.has_default_profile() {
            profiles.insert(0, self.default_profile());
        }
        Ok(profiles)
    }

    fn named_profiles(&self) -> io::Result<Vec<Profile>> {
        let named = subfolders(&self.root.join("profiles"), |_| true)?.into_iter().filter_map(|home| {
            let name = home.file_name()?.to_str().filter(|name| is_profile_name(name))?.to_owned();
            Some(Profile { name, home })
        });
        Ok(named.collect())
    }

    /// The folders in `profiles` that have a config, and a name that Hermes gives no profile.
    pub fn misnamed_profiles(&self) -> Vec<PathBuf> {
        let is_misnamed = |home: &PathBuf| {
            let name = home.file_name().unwrap_or_default().to_string_lossy();
            !is_profile_name(&name) && home.join(CONFIG_NAME).is_file()
        };
        subfolders(&self.root.join("profiles"), |_| true).into_iter().flatten().filter(is_misnamed).collect()
    }

    /// A folder that only holds other profiles, as a team's repository does, is no profile itself.
    fn has_default_profile(&self) -> bool {
        SIGNS_OF_A_HOME.iter().any(|name| self.root.join(name).symlink_metadata().is_ok())
            || self.named_profiles().is_ok_and(|named| named.is_empty())
    }

    pub fn profile(&self, name: &str) -> Result<Profile, InstallError> {
        let name = name.trim().to_lowercase();
        let home = if name == DEFAULT_PROFILE { self.root.clone() } else { self.root.join("profiles").join(&name) };
        let may_exist = if name == DEFAULT_PROFILE { self.has_default_profile() } else { is_profile_name(&name) };
        if may_exist && home.is_dir() {
            return Ok(Profile { name, home });
        }
        let profiles = self.profiles()?;
        let names: Vec<&str> = profiles.iter().map(|profile| profile.name.as_str()).collect();
        let advice = closest(&name, names.iter().copied()).map_or_else(
            || format!("the profiles are {}", names.join(", ")),
            |meant| format!("did you mean `{meant}`?"),
        );
        Err(InstallError::NoSuchProfile { name, advice })
    }

    /// The profile that `hermes` without `-p` would use.
    pub fn active(&self) -> Result<Profile, InstallError> {
        let own_name =
            profiles_root(&self.home).and(self.home.file_name()).map(|name| name.to_string_lossy().into_owned());
        let sticky = store::read(&self.root.join("active_profile")).unwrap_or_default();
        match (own_name, String::from_utf8_lossy(&sticky).trim()) {
            (None, name) if !name.is_empty() && name != DEFAULT_PROFILE => self.profile(name),
            _ if !self.home.is_dir() => Err(InstallError::NotFound(self.home.clone())),
            _ if self.home == self.root => self.profile(DEFAULT_PROFILE),
            (name, _) => Ok(Profile { name: name.unwrap_or(DEFAULT_PROFILE.into()), home: self.home.clone() }),
        }
    }
}

/// `ROOT`, for a home of the form `ROOT/profiles/NAME`.
pub fn profiles_root(home: &Path) -> Option<&Path> {
    home.parent().filter(|parent| parent.ends_with("profiles"))?.parent()
}

fn is_profile_name(name: &str) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= 64
        && name != DEFAULT_PROFILE
        && name.as_bytes().first().is_some_and(is_plain)
        && name.bytes().all(|byte| is_plain(&byte) || byte == b'_' || byte == b'-')
}
