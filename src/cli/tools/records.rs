//! What shows that a profile's tools are in use: calls, wherever they are stored, and scheduled jobs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::args::EvidenceArgs;
use crate::budget::usage::Calls;
use crate::hermes::history::{self, CallsByProfile, Scope};
use crate::hermes::jobs::Scheduled;
use crate::hermes::{Install, Profile};
use crate::model::document::JOBS;
use crate::store::{self, FileId};

#[derive(Default)]
pub struct Records {
    pub calls: Calls,
    pub scheduled: Scheduled,
    /// What could not be read, and might show any toolset to be in use.
    pub gaps: Vec<String>,
    /// The profiles that have this config file, so that an edit changes them all.
    pub profiles: Vec<Profile>,
}

impl Records {
    pub fn note_for(&self, profile: &Profile) -> Option<String> {
        match self.profiles.len() {
            0 | 1 => None,
            2 => {
                let other = self.profiles.iter().find(|other| real_home(other) != real_home(profile))?;
                Some(format!("profile `{}` has the same config file, so its calls count too", other.name))
            }
            all => Some(format!("{all} profiles have the config file of `{}`, so all their calls count", profile.name)),
        }
    }
}

/// The records of the chosen profiles. Each database is read once.
#[derive(Default)]
pub struct Archive {
    /// One for each config file.
    pub records: Vec<Records>,
    by_home: HashMap<PathBuf, usize>,
    /// The calls of all, with `--pool`.
    pub pool: Option<Calls>,
}

impl Archive {
    pub fn read(chosen: &[Profile], args: &EvidenceArgs) -> Result<Archive> {
        let install = Install::from_environment();
        let all = install.profiles().unwrap_or_default();
        let mut archive = Archive::grouping(chosen, &all);
        let gateway = all.iter().find(|profile| profile.home == install.root).map(real_home);
        let served: HashMap<&str, PathBuf> = all.iter().map(|it| (it.name.as_str(), real_home(it))).collect();
        // The default profile's gateway may serve the others, and keep their sessions with its own.
        let place_of = |owner: Option<&str>| {
            let home = owner.and_then(|owner| served.get(owner)).or(gateway.as_ref())?;
            archive.by_home.get(home).copied()
        };
        let is_wanted = |owner: Option<&str>| place_of(owner).is_some();
        match gateway.as_ref().map(|home| read_history(home, Scope { since: args.since, is_wanted: &is_wanted })) {
            Some(Err(error)) if is_wanted(None) => return Err(error),
            Some(Err(_)) => {
                let gap = "the history of the default profile's gateway";
                archive.records.iter_mut().for_each(|records| records.gaps.push(gap.into()));
            }
            Some(Ok(by_owner)) => {
                for (owner, calls) in by_owner {
                    let Some(place) = place_of(owner.as_deref()) else { continue };
                    archive.records[place].calls.absorb(&calls);
                }
            }
            None => {}
        }
        for Records { calls, scheduled, gaps, profiles } in &mut archive.records {
            for profile in profiles.iter() {
                if Some(real_home(profile)) != gateway {
                    let own = read_history(&profile.home, Scope { since: args.since, is_wanted: &|_| true })?;
                    own.values().for_each(|own| calls.absorb(own));
                }
                if scheduled.add(&profile.home).is_none() {
                    gaps.push(format!("`{JOBS}` of profile `{}`", profile.name));
                }
            }
        }
        if args.pool {
            let pool = archive.pool.insert(Calls::default());
            archive.records.iter().for_each(|records| pool.absorb(&records.calls));
        }
        Ok(archive)
    }

    /// Empty records, for the chosen profiles and those of `all` that share a config file with one.
    fn grouping(chosen: &[Profile], all: &[Profile]) -> Archive {
        let (mut archive, mut by_config) = (Archive::default(), HashMap::new());
        for (index, profile) in chosen.iter().chain(all).enumerate() {
            let (home, config) = (real_home(profile), config_id(profile));
            let known = by_config.get(&config).copied().filter(|_| config.is_some());
            if archive.by_home.contains_key(&home) || (known.is_none() && index >= chosen.len()) {
                continue;
            }
            let place = known.unwrap_or(archive.records.len());
            archive.records.extend(known.is_none().then(Records::default));
            archive.records[place].profiles.push(profile.clone());
            archive.by_home.insert(home, place);
            by_config.insert(config, place);
        }
        archive
    }

    /// Where the records of a chosen profile are in [`Archive::records`].
    pub fn place_of(&self, profile: &Profile) -> Result<usize> {
        let place = self.by_home.get(&real_home(profile)).copied();
        place.with_context(|| format!("the folder of profile `{}` has moved; run this again", profile.name))
    }

    /// The calls that a profile with these records is judged on.
    pub fn calls_for<'a>(&'a self, records: &'a Records) -> &'a Calls {
        self.pool.as_ref().unwrap_or(&records.calls)
    }
}

/// The bar draws on standard error, and only if that is a terminal.
fn read_history(home: &Path, scope: Scope) -> Result<CallsByProfile> {
    let style = ProgressStyle::with_template("Reading the history {bar:30} {human_pos} of {human_len} messages")?;
    let bar = ProgressBar::no_length().with_style(style);
    let calls = history::read(home, scope, &|done, total| {
        bar.update(|state| {
            state.set_len(total);
            state.set_pos(done);
        });
    });
    bar.finish_and_clear();
    Ok(calls?)
}

fn config_id(profile: &Profile) -> Option<FileId> {
    store::real_path(&profile.config()).ok().map(|path| FileId::of(&path))
}

fn real_home(profile: &Profile) -> PathBuf {
    store::canonical(&profile.home).unwrap_or_else(|_| profile.home.clone())
}
