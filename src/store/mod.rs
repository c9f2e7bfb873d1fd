//! Writing files so that nothing is lost: lock, back up, replace atomically, read back, and undo.

mod change;
mod error;
mod format_1;
mod history;
mod journal;
mod lock;
mod owner;
mod paths;
mod pending;
mod reading;
mod record;
mod recovery;
mod replace;
mod swap;
mod sync;
mod temporary;

use std::path::PathBuf;

pub use change::Change;
pub use error::StoreError;
pub use history::{Fault, History, PastEdit, PastFile, UnusableBackup};
pub use lock::FolderLocks;
pub use paths::{FileId, canonical, folder_is_gone, real_path};
pub use reading::{read, read_if_exists, read_limited};
pub use record::Together;
pub use recovery::Recovery;
pub use replace::Method;

use journal::Journal;
use pending::Pending;
use record::Header;

/// Whether an edit is under way, or was cut short.
pub fn has_unfinished_edit() -> bool {
    journal::state_folder().is_ok_and(|folder| Journal::pending_path(&folder).exists())
}

/// The state folder, locked for as long as this lives.
pub struct Store {
    journal: Journal,
    pub recovery: Recovery,
}

impl Store {
    /// Waits for other runs, then puts right what a killed one left.
    pub fn open() -> Result<Store, StoreError> {
        let journal = Journal::open()?;
        let recovery = recovery::recover(&journal)?;
        Ok(Store { journal, recovery })
    }

    pub fn history(&self) -> Result<History, StoreError> {
        History::read(&self.journal)
    }

    /// The number of the newest entry.
    pub fn last_id(&self) -> Option<u64> {
        self.journal.edits().ok()?.first().copied()
    }

    /// Begins one entry of the history. `action` is stored and shown, so it must hold no secret.
    /// `install` is the folder whose profiles are edited, or `None` if the user named the files.
    pub fn begin(&self, action: &str, install: Option<PathBuf>, together: Together) -> Edit<'_> {
        Edit { journal: &self.journal, header: Header::new(action, install, together), pending: None }
    }
}

/// One entry of the history, while its files are being written.
pub struct Edit<'s> {
    journal: &'s Journal,
    header: Header,
    pending: Option<Pending>,
}

impl Edit<'_> {
    /// Writes all of the changes or none. `locks` must have been held since `before` was read.
    pub fn write(&mut self, changes: &[Change], locks: &FolderLocks) -> Result<Vec<Method>, StoreError> {
        for change in changes.iter().filter(|change| !change.changes_nothing()) {
            replace::check_writable(&change.path)?;
        }
        let mut pending = match self.pending.take() {
            Some(pending) => pending,
            None => self.journal.begin(&self.header)?,
        };
        let cause = match self.back_up_and_install(&mut pending, changes, locks) {
            Ok(methods) if self.header.together => return Ok(methods),
            Ok(methods) => {
                self.pending = Some(pending);
                return Ok(methods);
            }
            Err(cause) => cause,
        };
        if let Err(rollback) = recovery::roll_back(changes, locks).and_then(|_| Ok(pending.forget_last_group()?)) {
            return Err(StoreError::Stranded { cause: cause.into(), rollback: rollback.into() });
        }
        self.pending = Some(pending);
        Err(cause)
    }

    fn back_up_and_install(
        &self,
        pending: &mut Pending,
        changes: &[Change],
        locks: &FolderLocks,
    ) -> Result<Vec<Method>, StoreError> {
        pending.append(changes)?;
        // A full disk shows while staging, before any file has changed.
        let staged = changes.iter().map(replace::stage).collect::<Result<Vec<_>, _>>()?;
        let methods = staged.into_iter().map(|file| file.install(locks)).collect::<Result<_, _>>()?;
        if self.header.together {
            self.journal.finish(pending)?;
        }
        Ok(methods)
    }
}

impl Drop for Edit<'_> {
    fn drop(&mut self) {
        if let Some(pending) = &mut self.pending {
            // If this fails the entry stays pending, and the next run finishes it.
            let _ = self.journal.finish(pending);
        }
    }
}
