//! Which edit `undo` takes back.

use crate::cli::files;
use crate::cli::output::Output;
use crate::cli::scope::Scope;
use crate::cli::status::Refused;
use crate::hermes::{CONFIG_NAME, Recogniser};
use crate::project::display;
use crate::store::{Fault, History, PastEdit, PastFile, UnusableBackup};

pub fn standing_files<'e>(edit: &'e PastEdit, scope: &Scope) -> Vec<&'e PastFile> {
    scope.files(edit).filter(|file| !file.undone).collect()
}

pub fn by_id<'h>(history: &'h History, scope: &Scope, id: u64) -> Result<&'h PastEdit, Refused> {
    if let Some(backup) = history.unusable.iter().find(|backup| backup.id == id) {
        return Err(Refused(backup.to_string()));
    }
    match history.edits.iter().find(|edit| edit.id == id) {
        Some(edit) if !standing_files(edit, scope).is_empty() => Ok(edit),
        _ => Err(Refused(format!("no edit {id} is left to undo; `asmeant history` lists the edits"))),
    }
}

/// The newest edit that still stands. It says which newer ones it passes over.
pub fn last<'h>(history: &'h History, scope: &Scope, output: &Output) -> Result<&'h PastEdit, Refused> {
    let recogniser = Recogniser::default();
    let mut elsewhere = None;
    let mut found = None;
    for edit in &history.edits {
        if edit.is_undo() || standing_files(edit, scope).is_empty() {
            continue;
        }
        if matches!(scope, Scope::Everything) && is_of_another_install(edit, &recogniser) {
            elsewhere.get_or_insert(edit);
            continue;
        }
        found = Some(edit);
        break;
    }
    // Nothing in a damaged backup can be trusted, so it may well be the edit that the user means.
    let found_id = found.map_or(0, |edit| edit.id);
    for backup in history.unusable.iter().filter(|backup| backup.id > found_id) {
        if !matches!(backup.fault, Fault::OtherUser) {
            return Err(in_the_way(backup, found));
        }
        output.note(&backup.to_string());
    }
    if let Some(edit) = elsewhere {
        output.note(&format!(
            "edit {id} ({}) changed {}, outside this install, and is left alone; `asmeant undo {id}` takes it back",
            edit.action(),
            display(&edit.files[0].path),
            id = edit.id
        ));
    }
    found.ok_or_else(|| Refused("there is nothing to undo; `asmeant history` lists the edits".to_owned()))
}

fn in_the_way(backup: &UnusableBackup, older: Option<&PastEdit>) -> Refused {
    let mut message = format!("{backup}; delete that file to go on without it");
    if let Some(older) = older {
        message += &format!(", or take back the edit before it with `asmeant undo {}`", older.id);
    }
    Refused(message)
}

fn is_of_another_install(edit: &PastEdit, recogniser: &Recogniser) -> bool {
    let here = files::install_folder();
    if edit.records_install() {
        return edit.install().is_some_and(|install| install != here);
    }
    // A backup of format 1 does not say whether the user named its files, so any config may be another install's.
    let is_other_config = |file: &PastFile| {
        file.path.ends_with(CONFIG_NAME) && !file.path.starts_with(&here) && recogniser.profile_of(&file.path).is_none()
    };
    edit.files.iter().any(is_other_config)
}
