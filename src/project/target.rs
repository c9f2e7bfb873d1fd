//! A file to work on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::hermes::{Install, Profile};
use crate::store;

#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    /// If the file was chosen as this profile's config.
    pub profile: Option<Profile>,
}

impl Target {
    pub fn of_file(path: PathBuf) -> Target {
        Target { path, profile: None }
    }

    pub fn of_profile(profile: Profile) -> Target {
        Target { path: profile.config(), profile: Some(profile) }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    pub fn name(&self) -> String {
        display(&self.path)
    }

    /// The profile's name, or else the file's.
    pub fn title(&self) -> String {
        self.profile.as_ref().map_or_else(|| self.name(), |profile| profile.name.clone())
    }

    pub fn read(&self) -> Result<Vec<u8>> {
        let bytes = if self.is_stdin() { store::read_limited(std::io::stdin(), 0) } else { store::read(&self.path) };
        bytes.with_context(|| match Install::from_environment().profile(&self.name()) {
            Ok(profile) => format!("cannot read {} (for that profile, pass `-p {}`)", self.name(), profile.name),
            Err(_) => format!("cannot read {}", self.name()),
        })
    }

    /// A profile that has no config yet reads as an empty one.
    pub fn read_if_exists(&self) -> Result<Option<Vec<u8>>> {
        if self.profile.is_some() { Ok(store::read_if_exists(&self.path)?) } else { self.read().map(Some) }
    }
}

/// A path as it is printed.
pub fn display(path: &Path) -> String {
    let path = path.strip_prefix(".").ok().filter(|rest| !rest.as_os_str().is_empty()).unwrap_or(path);
    // Windows takes both separators, and one file is to have one name.
    path.to_string_lossy().replace('/', std::path::MAIN_SEPARATOR_STR)
}
