//! What lies around a profile's config and has a say in it: the managed overlay, `.env`, and Nix.

use std::env;
use std::path::{Path, PathBuf};

use super::CONFIG_NAME;
use crate::store;
use crate::yaml;

/// The administrator's config, which wins over every profile's.
pub struct Overlay {
    pub path: PathBuf,
    pub text: String,
}

impl Overlay {
    /// Hermes ignores one that does not parse, and so do we.
    pub fn find() -> Option<Overlay> {
        let folder = env::var_os("HERMES_MANAGED_DIR").filter(|folder| !folder.is_empty());
        let path = folder.map_or("/etc/hermes".into(), PathBuf::from).join(CONFIG_NAME);
        let text = String::from_utf8(store::read(&path).ok()?).ok()?;
        yaml::parse(&text).is_ok().then_some(Overlay { path, text })
    }
}

/// The value of a variable in the `.env` of a profile's home.
pub fn dotenv_value(home: &Path, name: &str) -> Option<String> {
    let text = String::from_utf8(store::read(&home.join(".env")).ok()?).ok()?;
    let entries = dotenvy::from_read_iter(&text.as_bytes()[crate::text::content_start(&text)..]).flatten();
    entries.filter(|(key, _)| key == name).last().map(|(_, value)| value).filter(|value| !value.is_empty())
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
