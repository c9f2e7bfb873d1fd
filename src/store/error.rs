//! Why a file or a backup cannot be read or written.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0} is read-only; make it writable, or change it where it comes from")]
    ReadOnly(PathBuf),
    #[error("no backup can be kept in {0} ({1}); set ASMEANT_STATE_DIR to a folder that you can write")]
    NoState(PathBuf, io::Error),
    #[error("another program keeps changing {0}; try again when it has finished")]
    Changed(PathBuf),
    #[error("{0} has format {1}, which a later asmeant wrote; upgrade to read it, or delete it")]
    LaterFormat(PathBuf, u32),
    #[error("{cause}; the old text could not be put back ({rollback}), which the next edit will try again")]
    Stranded { cause: Box<StoreError>, rollback: Box<StoreError> },
    #[error(transparent)]
    Io(#[from] io::Error),
}
