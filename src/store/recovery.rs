//! Taking back an edit that failed or was killed halfway.

use std::io;
use std::path::PathBuf;

use super::journal::Journal;
use super::pending::Pending;
use super::record::{Reading, Record};
use super::{Change, FolderLocks, StoreError, folder_is_gone, read_if_exists, replace};

/// What was done about a run that was cut short.
pub enum Recovery {
    /// There was none, or it had changed all of its files or none.
    NotNeeded,
    /// These files have their old text again.
    Restored(Vec<PathBuf>),
    /// Its backup is damaged, and now has this name. The files are as it left them.
    Damaged(PathBuf),
}

pub fn recover(journal: &Journal) -> Result<Recovery, StoreError> {
    let path = Journal::pending_path(&journal.folder);
    if !path.exists() {
        return Ok(Recovery::NotNeeded);
    }
    let reading = Record::read(&path).map_err(|error| match error {
        StoreError::Io(error) => io::Error::other(format!(
            "an earlier edit was cut short, and its backup {} cannot be read ({error}); \
             run `asmeant history` as the user who owns it",
            path.display()
        ))
        .into(),
        error => error,
    })?;
    let record = match reading {
        Reading::Whole(record) | Reading::CutShort(Some(record)) => record,
        // No file is touched before its backup is whole.
        Reading::CutShort(None) => {
            fs_err::remove_file(&path)?;
            return Ok(Recovery::NotNeeded);
        }
        Reading::Altered => return Ok(Recovery::Damaged(journal.publish()?)),
    };
    let mut changes = record.last_group().iter().map(|file| record.change(file)).collect::<io::Result<Vec<_>>>()?;
    changes.retain(|change| !change.changes_nothing());
    let locks = FolderLocks::acquire(changes.iter().map(|change| change.path.as_path()));
    let states = changes.iter().map(progress).collect::<io::Result<Vec<_>>>()?;
    let mut pending = Pending::resume(&record)?;
    let mut restored = Vec::new();
    if states.contains(&Progress::NotWritten) || states.contains(&Progress::Torn) {
        restored = roll_back(&changes, &locks)?;
        // If somebody has edited one of the files since, its backup may still be wanted.
        if !states.contains(&Progress::Overwritten) {
            pending.forget_last_group()?;
        }
    }
    journal.finish(&mut pending)?;
    Ok(if restored.is_empty() { Recovery::NotNeeded } else { Recovery::Restored(restored) })
}

/// How far the writing of one file got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    NotWritten,
    /// A write in place stopped halfway.
    Torn,
    Written,
    /// Somebody else has changed the file, or deleted its folder.
    Overwritten,
}

fn progress(change: &Change) -> io::Result<Progress> {
    if folder_is_gone(&change.path) {
        return Ok(Progress::Overwritten);
    }
    let current = read_if_exists(&change.path)?;
    Ok(match (&current, &change.before, &change.after) {
        _ if current == change.after => Progress::Written,
        _ if current == change.before => Progress::NotWritten,
        (Some(current), Some(before), Some(after)) if replace::is_torn(current, before, after) => Progress::Torn,
        _ => Progress::Overwritten,
    })
}

/// Gives each file that was written its old bytes again, and returns those files.
pub fn roll_back(changes: &[Change], locks: &FolderLocks) -> Result<Vec<PathBuf>, StoreError> {
    let mut restored = Vec::new();
    for change in changes.iter().filter(|change| !change.changes_nothing()) {
        if matches!(progress(change)?, Progress::Written | Progress::Torn) {
            let back = Change { before: read_if_exists(&change.path)?, after: change.before.clone(), ..change.clone() };
            replace::stage(&back)?.install(locks)?;
            restored.push(back.path);
        }
    }
    Ok(restored)
}
