//! The state folder: its lock, the names of its records, and how many are kept.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use fs_err::File;

use super::pending::Pending;
use super::record::{self, Header};
use super::{StoreError, owner, swap};

const MOST_EDITS: usize = 200;
const MOST_BYTES: u64 = 256 << 20;
const SUFFIX: &str = ".edit";

pub fn state_folder() -> io::Result<PathBuf> {
    if let Some(chosen) = std::env::var_os("ASMEANT_STATE_DIR").filter(|chosen| !chosen.is_empty()) {
        return std::path::absolute(chosen);
    }
    let platform = etcetera::base_strategy::choose_native_strategy().map_err(io::Error::other)?;
    // Windows's data folder roams to other machines; its cache folder is the local one.
    let fallback = || if cfg!(windows) { platform.cache_dir() } else { platform.data_dir() };
    Ok(platform.state_dir().unwrap_or_else(fallback).join("asmeant"))
}

pub struct Journal {
    pub folder: PathBuf,
    _lock: File,
}

impl Journal {
    pub fn open() -> Result<Journal, StoreError> {
        let folder = state_folder().map_err(|error| StoreError::NoState("the home folder".into(), error))?;
        let lock = lock(&folder).map_err(|error| StoreError::NoState(folder.clone(), error.kind().into()))?;
        Ok(Journal { folder, _lock: lock })
    }

    pub fn pending_path(folder: &Path) -> PathBuf {
        folder.join("pending")
    }

    pub fn begin(&self, header: &Header) -> Result<Pending, StoreError> {
        match Pending::create(&Journal::pending_path(&self.folder), header) {
            Ok(pending) => Ok(pending),
            // It was stranded by this very run, and holds the only copy of some old text.
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                Err(io::Error::other("an earlier write could not be rolled back, so no other is begun").into())
            }
            Err(error) => Err(StoreError::NoState(self.folder.clone(), error.kind().into())),
        }
    }

    /// Moves the record into the history, or removes it if it holds no file.
    pub fn finish(&self, pending: &mut Pending) -> io::Result<()> {
        if pending.holds_no_file() {
            return fs_err::remove_file(Journal::pending_path(&self.folder));
        }
        pending.close()?;
        self.publish()?;
        Ok(())
    }

    /// Gives the pending record the next number. Needs no sync: one that is found pending again is published again.
    pub fn publish(&self) -> io::Result<PathBuf> {
        let older = self.edits()?;
        let path = self.path_of(next_id(&older));
        swap::patiently(|| std::fs::rename(Journal::pending_path(&self.folder), &path))
            .map_err(|error| io::Error::new(error.kind(), format!("cannot create {}: {error}", path.display())))?;
        // Otherwise walking back through the history would use it up from the other end.
        if !record::is_undo(&path) {
            self.prune(&path, &older);
        }
        Ok(path)
    }

    /// Removes the oldest records. Undos do not count as edits, and go only after the edits that they took back.
    fn prune(&self, newest: &Path, older: &[u64]) {
        let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
        let may_be_too_many = older.len() >= MOST_EDITS;
        let mut bytes = size(newest);
        let mut edits = 1;
        for &id in older {
            let path = self.path_of(id);
            bytes += size(&path);
            if edits >= MOST_EDITS || bytes > MOST_BYTES {
                // The edit is done; what cannot be pruned now is tried again after the next.
                let _ = std::fs::remove_file(path);
            } else if may_be_too_many && !record::is_undo(&path) {
                edits += 1;
            }
        }
    }

    /// The numbers of the records, the newest first.
    pub fn edits(&self) -> io::Result<Vec<u64>> {
        let mut ids = Vec::new();
        for entry in fs_err::read_dir(&self.folder)? {
            if let Some(number) = entry?.file_name().to_string_lossy().strip_suffix(SUFFIX)
                && let Ok(id) = number.parse::<u64>()
            {
                ids.push(id);
            }
        }
        ids.sort_unstable_by(|left, right| right.cmp(left));
        Ok(ids)
    }

    pub fn path_of(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id:08}{SUFFIX}"))
    }
}

pub fn next_id(newest_first: &[u64]) -> u64 {
    newest_first.first().map_or(1, |newest| newest + 1)
}

fn lock(folder: &Path) -> io::Result<File> {
    owner::create_private_folders(folder)?;
    let path = folder.join("lock");
    let file = match owner::create_private_file(&path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => File::options().write(true).open(&path)?,
        created => created?,
    };
    file.file().lock()?;
    Ok(file)
}
