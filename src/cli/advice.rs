//! Commands that a message tells the user to run. Without `--home`, one would act on another install.

use std::path::Path;
use std::sync::OnceLock;

use crate::catalog::Version;

static OPTIONS: OnceLock<String> = OnceLock::new();

/// Notes the options of this run that an advised command needs too.
pub fn repeat_options(home: Option<&Path>, version: Option<Version>) {
    let mut options = String::new();
    if let Some(home) = home {
        let home = home.to_string_lossy();
        let is_plain =
            home.chars().all(|char| char.is_alphanumeric() || "-_.:/".contains(char) || std::path::is_separator(char));
        options +=
            &format!(" --home {}", if is_plain { home.clone() } else { shlex::try_quote(&home).unwrap_or_default() });
    }
    // The variable holds for the next command by itself.
    let by_variable = std::env::var("ASMEANT_HERMES_VERSION").ok().and_then(|text| text.parse().ok());
    if let Some(version) = version.filter(|&version| Some(version) != by_variable) {
        options += &format!(" --hermes-version {version}");
    }
    OPTIONS.get_or_init(|| options);
}

/// `fix -p work` as a whole command, in backticks.
pub fn command(arguments: &str) -> String {
    format!("`asmeant {arguments}{}`", OPTIONS.get().map_or("", String::as_str))
}
