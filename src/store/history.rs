//! Past edits, and which of them still stand.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use super::journal::{self, Journal};
use super::record::{Reading, Record};
use super::{Change, StoreError, owner};

/// Both lists have the newest first.
pub struct History {
    pub edits: Vec<PastEdit>,
    pub unusable: Vec<UnusableBackup>,
    pub next_id: u64,
}

pub struct PastEdit {
    pub id: u64,
    record: Record,
    pub files: Vec<PastFile>,
}

pub struct PastFile {
    /// Its place in the record.
    index: usize,
    pub path: PathBuf,
    pub undone: bool,
}

#[derive(Debug, thiserror::Error)]
#[error("the backup {path} {fault}, so edit {id} cannot be undone")]
pub struct UnusableBackup {
    pub id: u64,
    pub path: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("is damaged (it ends too early)")]
    CutShort,
    #[error("is damaged (its bytes have changed)")]
    Altered,
    #[error("cannot be read ({0})")]
    Unreadable(io::Error),
    /// Root made it in this user's state folder, of a file that is not this user's.
    #[error("belongs to another user")]
    OtherUser,
}

impl History {
    pub(super) fn read(journal: &Journal) -> Result<History, StoreError> {
        let ids = journal.edits()?;
        let mut history = History { edits: Vec::new(), unusable: Vec::new(), next_id: journal::next_id(&ids) };
        let mut taken_back = HashSet::new();
        for id in ids {
            let path = journal.path_of(id);
            let fault = match Record::read(&path) {
                Ok(Reading::Whole(record)) => {
                    history.edits.push(PastEdit::new(id, record, &mut taken_back));
                    continue;
                }
                Ok(Reading::CutShort(_)) => Fault::CutShort,
                Ok(Reading::Altered) => Fault::Altered,
                Err(StoreError::Io(_)) if owner::is_another_users(&path) => Fault::OtherUser,
                Err(StoreError::Io(error)) => Fault::Unreadable(error),
                Err(error) => return Err(error),
            };
            history.unusable.push(UnusableBackup { id, path, fault });
        }
        Ok(history)
    }
}

impl PastEdit {
    /// `taken_back` holds the edits and files that later undos restored, and gains those that this one did.
    fn new(id: u64, record: Record, taken_back: &mut HashSet<(u64, PathBuf)>) -> PastEdit {
        let mut files = Vec::new();
        for (index, file) in record.files.iter().enumerate() {
            let path = file.header.path.clone();
            let undone = taken_back.contains(&(id, path.clone()));
            // An undo that was undone in turn takes nothing back.
            if !undone && let Some(earlier) = file.header.undoes {
                taken_back.insert((earlier, path.clone()));
            }
            files.push(PastFile { index, path, undone });
        }
        PastEdit { id, record, files }
    }

    pub fn time(&self) -> jiff::Timestamp {
        self.record.header.time
    }

    pub fn action(&self) -> &str {
        &self.record.header.action
    }

    /// The folder whose profiles were edited. `None` if the user named the files, or if that was not recorded.
    pub fn install(&self) -> Option<&Path> {
        self.record.header.install.as_deref()
    }

    pub fn records_install(&self) -> bool {
        !self.record.header.is_format_1()
    }

    pub fn is_undo(&self) -> bool {
        self.record.files.iter().any(|file| file.header.undoes.is_some())
    }

    /// What this edit did to one of its files.
    pub fn change(&self, file: &PastFile) -> io::Result<Change> {
        self.record.change(&self.record.files[file.index])
    }
}
