//! Choosing the release of Hermes that a file is judged for, and saying why.

use std::env;

use super::{Project, SETTINGS_NAME};
use crate::catalog::{self, Release, Version};
use crate::lint::{Dialect, Options};
use crate::yaml::Tree;

const VARIABLE: &str = "ASMEANT_HERMES_VERSION";

/// The release that a file was judged for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub release: Release,
    pub reason: Reason,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    Option(Version),
    Variable(Version),
    Settings(Version),
    Installed { folder: String, version: Option<Version>, config_version: i128 },
    LastRun(Version),
    Stamp,
    Nothing,
}

impl Reason {
    /// The word for it in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Reason::Option(_) => "option",
            Reason::Variable(_) => "variable",
            Reason::Settings(_) => "settings",
            Reason::Installed { .. } | Reason::LastRun(_) => "installed",
            Reason::Stamp => "stamp",
            Reason::Nothing => "unknown",
        }
    }
}

impl Choice {
    /// Words that follow "Judged for".
    pub fn describe(&self) -> String {
        let release = self.release;
        let other = |version: Version| Some(version).filter(|&version| version != release.newest());
        let named = |version| other(version).map_or("it".to_owned(), |version| version.to_string());
        let reason = match &self.reason {
            Reason::Option(version) => format!("`--hermes-version` names {}", named(*version)),
            Reason::Variable(version) => format!("{VARIABLE} names {}", named(*version)),
            Reason::Settings(version) => format!("{SETTINGS_NAME} names {}", named(*version)),
            Reason::LastRun(version) => format!("the gateway last ran {}", named(*version)),
            Reason::Installed { folder, version: Some(version), config_version }
                if is_known(release, *config_version) =>
            {
                format!("{} is installed in {folder}", named(*version))
            }
            Reason::Installed { folder, config_version, .. } => {
                format!("the Hermes in {folder} has config version {config_version}")
            }
            Reason::Stamp => "`_config_version` says so".to_owned(),
            Reason::Nothing => "nothing says which one runs; `--hermes-version` does".to_owned(),
        };
        match (release.is_newer_than_known(), release.knows_every_key(), &self.reason) {
            (false, ..) => format!("Hermes {release}, as {reason}"),
            (true, true, _) => format!("Hermes {release}, the newest known, and the keys of a newer one: {reason}"),
            (true, false, Reason::Stamp) => format!("Hermes {release}, the newest known; `_config_version` is newer"),
            (true, false, _) => format!("Hermes {release}, the newest known; {reason}, which is newer"),
        }
    }
}

pub(super) fn is_known(release: Release, config_version: i128) -> bool {
    release.candidates()[0].config_version == config_version
}

impl Project {
    /// Completes the options with the first of these: the release that the user names, the installed one, the file's stamp.
    pub(super) fn choose_release(
        &self,
        options: &mut Options,
        tree: Option<&Tree>,
        is_of_install: impl Fn() -> bool,
    ) -> Choice {
        let stamp = tree.filter(|_| options.dialect.is_hermes_config()).and_then(catalog::stamp_of);
        let is_in_variable = |version| env::var(VARIABLE).is_ok_and(|text| text.parse().ok() == Some(version));
        let reason = match (self.hermes_version, options.hermes_version) {
            (Some(version), _) if is_in_variable(version) => Reason::Variable(version),
            (Some(version), _) => Reason::Option(version),
            (None, Some(version)) => Reason::Settings(version),
            _ if is_of_install()
                && let Some(judgement) = self.installed.judge(stamp) =>
            {
                if let Dialect::Hermes(catalog) = &mut options.dialect {
                    *catalog = judgement.complete(*catalog);
                }
                options.installed = Some(judgement.choice.release);
                judgement.choice.reason
            }
            _ if stamp.is_some() => Reason::Stamp,
            _ => Reason::Nothing,
        };
        options.hermes_version = self.hermes_version.or(options.hermes_version);
        Choice { release: options.release(tree), reason }
    }
}
