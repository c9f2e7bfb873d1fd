//! What all commands that write have in common.

use anyhow::Result;

use super::advice;
use super::output::Output;
use super::status::Refused;
use crate::hermes;
use crate::project::{Project, Target};
use crate::store::{Method, Recovery, Store};

/// How often an edit is made anew because another program wrote the file meanwhile.
pub const ATTEMPTS: usize = 5;
pub const DRY_RUN: &str = "this was a dry run, and nothing was written";

/// Why a file with a syntax error or a duplicate key is not read or written.
pub fn in_doubt(name: &str, target: &Target) -> String {
    let choice = target.profile.as_ref().map_or(name.to_owned(), |profile| format!("-p {}", profile.name));
    let fix = advice::command(&format!("fix {choice}"));
    format!("{name} has a syntax error or a duplicate key, so its data is in doubt; {fix} repairs it or says how")
}

pub fn open_store(output: &Output) -> Result<Store> {
    let store = Store::open()?;
    match &store.recovery {
        Recovery::NotNeeded => {}
        Recovery::Restored(paths) => {
            for path in paths {
                output.note(&format!("an earlier edit was cut short, so {} has its old text again", path.display()));
            }
        }
        Recovery::Damaged(backup) => output.note(&format!(
            "an earlier edit was cut short and its backup {} is damaged, so it may have changed only some of its files",
            backup.display()
        )),
    }
    Ok(store)
}

pub fn refuse_if_managed(target: &Target, project: &Project) -> Result<()> {
    let profile = target.profile.as_ref().or_else(|| project.recogniser.profile_of(&target.path));
    let home = profile.map_or(target.path.parent().unwrap_or(&target.path), |profile| &profile.home);
    match hermes::managed_reason(home, profile.is_some()) {
        Some(reason) => {
            Err(Refused(format!("{} is managed by Nix ({reason}); change it in your Nix configuration", target.name()))
                .into())
        }
        None => Ok(()),
    }
}

pub fn in_place_note(name: &str, method: Method) -> Option<String> {
    let Method::InPlace(reason) = method else { return None };
    Some(format!("{name} was written in place, after its backup, because {reason}"))
}
