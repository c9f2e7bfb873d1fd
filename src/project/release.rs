//! Choosing the release of Hermes that a file is judged for, and saying why.

use std::env;

use super::{Project, SETTINGS_NAME};
use crate::catalog::{Release, Version};
use crate::lint::{Dialect, Options};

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
        let unless_same = |version: &Version| (*version != release.newest()).then(|| version.to_string());
        let (actual, source) = match &self.reason {
            Reason::Nothing => return "every known Hermes; `--hermes-version` names the one that you run".to_owned(),
            Reason::Stamp if release.is_newer_than_known() => {
                return format!("Hermes {release}, the newest known; `_config_version` is newer");
            }
            Reason::Stamp => (None, "going by `_config_version`".to_owned()),
            Reason::Option(version) => (unless_same(version), "named by `--hermes-version`".to_owned()),
            Reason::Variable(version) => (unless_same(version), format!("named by {VARIABLE}")),
            Reason::Settings(version) => (unless_same(version), format!("named in {SETTINGS_NAME}")),
            Reason::LastRun(version) => (unless_same(version), "which the gateway last ran".to_owned()),
            Reason::Installed { folder, version, config_version } => {
                let actual = match is_known(release, *config_version) {
                    true => version.as_ref().and_then(unless_same),
                    false => Some(format!("one with config version {config_version}")),
                };
                (actual, format!("installed in {folder}"))
            }
        };
        let newest = if release.is_newer_than_known() { ", the newest known" } else { "" };
        let actual = actual.map_or(String::new(), |actual| format!(", in place of {actual}"));
        let keys = if release.has_installed_keys() { ", with the keys and defaults found there" } else { "" };
        format!("Hermes {release}{newest}{actual}, {source}{keys}")
    }
}

pub(super) fn is_known(release: Release, config_version: i128) -> bool {
    release.candidates()[0].config_version == config_version
}

/// The `_config_version` of a config, without parsing it.
pub(super) fn stamp_in_text(source: &str) -> Option<i128> {
    let rest = source.split(['\n', '\r', '\u{feff}']).find_map(|line| line.strip_prefix("_config_version:"))?;
    rest.split('#').next()?.trim().parse().ok()
}

impl Project {
    /// Completes the options with the first of these: the release that the user names, the installed one, the file's stamp.
    pub(super) fn choose_release(
        &self,
        options: &mut Options,
        stamp: Option<i128>,
        is_of_install: impl Fn() -> bool,
    ) -> Choice {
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
                options.found_release = Some(judgement.choice.release);
                judgement.choice.reason
            }
            _ if let Some(stamp) = stamp => {
                options.found_release = Some(Release::writing(stamp));
                Reason::Stamp
            }
            _ => Reason::Nothing,
        };
        options.hermes_version = self.hermes_version.or(options.hermes_version);
        Choice { release: options.release(None), reason }
    }
}
