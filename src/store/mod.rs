//! Writing files so that nothing is lost: lock, back up, replace atomically, read back, and undo.

mod history;
mod journal;
mod lock;
mod replace;

use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use history::{History, PastEdit, PastFile};
pub use journal::Together;
pub use lock::FolderLocks;
pub use replace::Method;

use crate::yaml::{Limit, MAX_BYTES};
use journal::{Journal, Pending};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0} is read-only; make it writable, or change it where it comes from")]
    ReadOnly(PathBuf),
    #[error("no backup can be kept in {0} ({1}); set ASMEANT_STATE_DIR to a folder that you can write")]
    NoState(PathBuf, io::Error),
    #[error("another program keeps changing {0}; try again when it has finished")]
    Changed(PathBuf),
    #[error("{0} has format {1}, which a later asmeant wrote; upgrade to read it")]
    LaterFormat(PathBuf, u32),
    #[error("{cause}; the old text could not be put back ({rollback}), which the next edit will try again")]
    Stranded { cause: Box<StoreError>, rollback: Box<StoreError> },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// New content for one file. `None` stands for a file that does not exist.
#[derive(Clone, Debug)]
pub struct Change {
    /// As [`real_path`] gives it.
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The past edit that this change takes back.
    pub undoes: Option<u64>,
}

/// Reads a file or standard input, but never much more than the size limit.
pub fn read_limited(source: impl Read, size_hint: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, Limit::Size);
    let mut bytes = Vec::with_capacity(
        usize::try_from(size_hint).ok().filter(|&size| size <= MAX_BYTES).ok_or_else(too_large)? + 1,
    );
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The bytes of a file. The error does not name it.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let file = std::fs::File::open(path)?;
    read_limited(&file, file.metadata()?.len())
}

pub fn read_if_exists(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))),
        Ok(bytes) => Ok(Some(bytes)),
    }
}

/// The absolute path of the file that writing to `path` would change, even if it does not exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match fs_err::canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let absolute = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (absolute.parent(), absolute.file_name()) else { return Err(error) };
            let folder = fs_err::canonicalize(folder)?;
            std::fs::read_link(path).map_or_else(|_| Ok(folder.join(name)), |link| real_path(&folder.join(link)))
        }
        real => real,
    }
}

/// Whether an edit is under way, or was cut short.
pub fn has_unfinished_edit() -> bool {
    journal::state_folder().is_ok_and(|folder| Journal::pending_path(&folder).exists())
}

/// The state folder, locked for as long as this lives.
pub struct Store {
    journal: Journal,
    /// The files that a run which was cut short had changed, and that have their old text again.
    pub restored: Vec<PathBuf>,
}

impl Store {
    /// Waits for other runs, then puts right what a killed one left.
    pub fn open() -> Result<Store, StoreError> {
        let mut store = Store { journal: Journal::open()?, restored: Vec::new() };
        if let Some((mut pending, changes)) = store.journal.interrupted()? {
            let _locks = FolderLocks::acquire(changes.iter().map(|change| change.path.as_path()));
            let states = changes.iter().map(progress).collect::<io::Result<Vec<_>>>()?;
            if states.iter().any(|state| matches!(state, Progress::NotWritten | Progress::Torn)) {
                store.restored = roll_back(&changes)?;
                // If somebody has edited one of the files since, its backup may still be wanted.
                if !states.contains(&Progress::Overwritten) {
                    pending.forget_last_group()?;
                }
            }
            store.journal.finish(pending)?;
        }
        Ok(store)
    }

    pub fn history(&self) -> Result<History, StoreError> {
        History::read(&self.journal)
    }

    /// Begins one entry of the history. `action` is stored and shown, so it must hold no secret.
    pub fn begin(&self, action: &str, together: Together) -> Edit<'_> {
        Edit { journal: &self.journal, action: action.to_owned(), together, pending: None }
    }
}

/// One entry of the history, while its files are being written.
pub struct Edit<'s> {
    journal: &'s Journal,
    action: String,
    together: Together,
    pending: Option<Pending>,
}

impl Edit<'_> {
    /// Writes all of the changes or none. Their folders must have been locked since `before` was read.
    pub fn write(&mut self, changes: &[Change], _locks: &FolderLocks) -> Result<Vec<Method>, StoreError> {
        changes.iter().try_for_each(|change| replace::check_writable(&change.path))?;
        let mut pending = self.pending.take().map_or_else(|| self.journal.begin(&self.action, self.together), Ok)?;
        let written = pending.append(changes).and_then(|()| {
            let staged = changes.iter().map(replace::stage).collect::<Result<Vec<_>, _>>()?;
            let methods = staged.into_iter().map(replace::Staged::install).collect::<Result<_, _>>()?;
            if self.together == Together::Yes {
                self.journal.publish(&pending)?;
            }
            Ok(methods)
        });
        match written {
            Ok(methods) => {
                self.pending = (self.together == Together::No).then_some(pending);
                Ok(methods)
            }
            Err(cause) => match roll_back(changes).and_then(|_| pending.forget_last_group()) {
                Ok(()) => {
                    self.pending = Some(pending);
                    Err(cause)
                }
                Err(rollback) => Err(StoreError::Stranded { cause: cause.into(), rollback: rollback.into() }),
            },
        }
    }
}

impl Drop for Edit<'_> {
    fn drop(&mut self) {
        // If this fails the entry stays pending, and the next run finishes it.
        let _ = self.pending.take().map(|pending| self.journal.finish(pending));
    }
}

/// How far the writing of one file got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    NotWritten,
    /// A write in place stopped halfway.
    Torn,
    Written,
    /// Somebody else has changed the file.
    Overwritten,
}

fn progress(change: &Change) -> io::Result<Progress> {
    let current = read_if_exists(&change.path)?;
    Ok(match (&current, &change.before, &change.after) {
        _ if current == change.after => Progress::Written,
        _ if current == change.before => Progress::NotWritten,
        (Some(current), Some(before), Some(after)) if replace::is_torn(current, before, after) => Progress::Torn,
        _ => Progress::Overwritten,
    })
}

/// Gives each file that was written its old bytes again, and returns those files.
fn roll_back(changes: &[Change]) -> Result<Vec<PathBuf>, StoreError> {
    let mut restored = Vec::new();
    for change in changes.iter().filter(|change| change.before != change.after) {
        if matches!(progress(change)?, Progress::Written | Progress::Torn) {
            let back = Change { before: read_if_exists(&change.path)?, after: change.before.clone(), ..change.clone() };
            replace::stage(&back)?.install()?;
            restored.push(back.path);
        }
    }
    Ok(restored)
}
