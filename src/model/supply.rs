//! Where a variable can come from, as far as the files show.

use super::platform::is_true;
use super::{Effective, Setting};

impl Effective<'_> {
    /// Whether a variable has a value, or may get one when Hermes starts.
    pub fn may_have_variable(&self, name: &str) -> bool {
        self.variable(name).is_some_and(|value| !value.trim().is_empty())
            // The gateway exports the root keys that it does not know.
            || self.at(&[name]).is_set()
            || self.at(&["secrets"]).entries().any(|manager| may_supply(&manager, name))
    }

    /// Whether one is on, whatever it supplies.
    pub fn has_secret_manager(&self) -> bool {
        self.at(&["secrets"]).entries().any(|manager| manager.get("enabled").flag() == Some(true))
    }
}

/// Only 1Password's block lists what it supplies. There `NAME_PROFILE` can stand for `NAME`.
fn may_supply(manager: &Setting, name: &str) -> bool {
    let is_on = manager.is_map() && manager.get("enabled").node().is_some_and(|switch| is_true(switch.text()));
    is_on && (manager.name() != "onepassword" || manager.get("env").entries().any(|it| it.name().starts_with(name)))
}

/// Whether the system or Hermes itself sets this variable, whatever our own environment has.
pub fn is_ambient(name: &str) -> bool {
    const NAMES: [&str; 16] = [
        "APPDATA",
        "DISPLAY",
        "HERMES_HOME",
        "HOME",
        "HOSTNAME",
        "LANG",
        "LOCALAPPDATA",
        "LOGNAME",
        "PATH",
        "PWD",
        "SHELL",
        "SSH_AUTH_SOCK",
        "TMPDIR",
        "USER",
        "USERPROFILE",
        "VIRTUAL_ENV",
    ];
    NAMES.contains(&name)
        || ["XDG_", "DBUS_", "HERMES_KANBAN_", "HERMES_SESSION_"].iter().any(|it| name.starts_with(it))
}
