//! Past edits, and which of them still stand.

use std::collections::HashSet;
use std::io;
use std::path::Path;

use super::journal::{FileHeader, Journal, Record};
use super::{Change, StoreError};

/// The newest first.
pub struct History(pub Vec<PastEdit>);

pub struct PastEdit {
    pub id: u64,
    record: Record,
    pub files: Vec<PastFile>,
}

pub struct PastFile {
    header: FileHeader,
    pub undone: bool,
}

impl History {
    pub(super) fn read(journal: &Journal) -> Result<History, StoreError> {
        let mut taken_back = HashSet::new();
        let mut edits = Vec::new();
        for id in journal.edits()? {
            let Some(record) = Record::read(&journal.path_of(id))? else { continue };
            let file = |header: &FileHeader| {
                let undone = taken_back.contains(&(id, header.path.clone()));
                // An undo that was undone in turn takes nothing back.
                taken_back.extend(header.undoes.filter(|_| !undone).map(|earlier| (earlier, header.path.clone())));
                PastFile { header: header.clone(), undone }
            };
            edits.push(PastEdit { id, files: record.files.iter().map(file).collect(), record });
        }
        Ok(History(edits))
    }
}

impl PastEdit {
    pub fn time(&self) -> jiff::Timestamp {
        self.record.header.time
    }

    pub fn action(&self) -> &str {
        &self.record.header.action
    }

    pub fn is_undo(&self) -> bool {
        self.files.iter().any(|file| file.header.undoes.is_some())
    }

    /// What this edit did to one of its files.
    pub fn change(&self, file: &PastFile) -> io::Result<Change> {
        self.record.change(&file.header)
    }
}

impl PastFile {
    pub fn path(&self) -> &Path {
        &self.header.path
    }
}
