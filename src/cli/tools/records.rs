//! What shows that a profile's tools are in use: calls, wherever they are stored, and scheduled jobs.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::budget::usage::Calls;
use crate::hermes::history::{self, Scope};
use crate::hermes::jobs;
use crate::hermes::{Install, Profile};
use crate::model::document::JOBS;
use crate::store::{self, FileId};

#[derive(Default)]
pub struct Records {
    pub calls: Calls,
    /// The toolsets that scheduled jobs name.
    pub scheduled: BTreeSet<String>,
    /// What could not be read, and might show any toolset to be in use.
    pub gaps: Vec<String>,
    pub notes: Vec<String>,
    /// Those of the profiles that count.
    pub homes: Vec<PathBuf>,
}

/// The profiles of the install, which may hold records of each other.
pub struct Archive {
    /// The default profile, whose gateway may serve the others.
    gateway: Option<Profile>,
    served: BTreeSet<String>,
    by_config: HashMap<FileId, Vec<Profile>>,
    since: Option<f64>,
}

impl Archive {
    pub fn open(since: Option<f64>) -> Archive {
        let install = Install::from_environment();
        let mut archive = Archive { gateway: None, served: BTreeSet::new(), by_config: HashMap::new(), since };
        for profile in install.profiles().unwrap_or_default() {
            if profile.home == install.root {
                archive.gateway = Some(profile.clone());
            } else {
                archive.served.insert(profile.name.clone());
            }
            if let Some(config) = config_id(&profile) {
                archive.by_config.entry(config).or_default().push(profile);
            }
        }
        archive
    }

    /// With those of the other profiles that an edit of this one's config would change.
    pub fn records_of(&self, profile: &Profile) -> Result<Records> {
        let mut records = Records::default();
        self.add(profile, &mut records)?;
        let sharing = config_id(profile).and_then(|config| self.by_config.get(&config));
        for other in sharing.into_iter().flatten().filter(|other| !is_same_home(other, profile)) {
            records.notes.push(format!("profile `{}` has the same config file, so its calls count too", other.name));
            self.add(other, &mut records)?;
        }
        Ok(records)
    }

    fn add(&self, profile: &Profile, records: &mut Records) -> Result<()> {
        records.homes.push(profile.home.clone());
        match &self.gateway {
            Some(gateway) if is_same_home(gateway, profile) => {
                let is_own = |owner: Option<&str>| owner.is_none_or(|owner| !self.served.contains(owner));
                records.calls.absorb(self.read_history(&profile.home, &is_own)?);
            }
            gateway => {
                records.calls.absorb(self.read_history(&profile.home, &|_| true)?);
                let is_served = |owner: Option<&str>| owner == Some(profile.name.as_str());
                match gateway.as_ref().map(|gateway| self.read_history(&gateway.home, &is_served)) {
                    Some(Ok(calls)) => records.calls.absorb(calls),
                    Some(Err(_)) => records.gaps.push("the history of the default profile's gateway".into()),
                    None => {}
                }
            }
        }
        match jobs::named_toolsets(&profile.home) {
            Some(names) => records.scheduled.extend(names),
            None => records.gaps.push(format!("`{JOBS}` of profile `{}`", profile.name)),
        }
        Ok(())
    }

    /// The bar draws on standard error, and only if that is a terminal.
    fn read_history(&self, home: &Path, is_wanted: &dyn Fn(Option<&str>) -> bool) -> Result<Calls> {
        let style = ProgressStyle::with_template("Reading the history {bar:30} {human_pos} of {human_len} messages")?;
        let bar = ProgressBar::no_length().with_style(style);
        let calls = history::read(home, Scope { since: self.since, is_wanted }, &|done, total| {
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        });
        bar.finish_and_clear();
        Ok(calls?)
    }
}

fn config_id(profile: &Profile) -> Option<FileId> {
    store::real_path(&profile.config()).ok().map(|path| FileId::of(&path))
}

fn is_same_home(one: &Profile, other: &Profile) -> bool {
    one.home.canonicalize().ok() == other.home.canonicalize().ok()
}
