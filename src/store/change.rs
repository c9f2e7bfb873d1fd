//! New content for one file.

use std::path::PathBuf;

/// `None` stands for a file that does not exist.
#[derive(Clone, Debug)]
pub struct Change {
    /// As [`real_path`] gives it.
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The past edit that this change takes back.
    pub undoes: Option<u64>,
}

impl Change {
    /// Whether the file stays as it is. An undo records such a change for a file that it has nothing to restore to.
    pub fn changes_nothing(&self) -> bool {
        self.before == self.after
    }
}
