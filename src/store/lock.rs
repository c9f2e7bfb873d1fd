//! Locks on the folders of the files being edited, which all runs share whatever their state folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::paths::folder_of;
use super::temporary;

/// Held until dropped.
///
/// Each lock takes an open file, of which a process has only so many. The folders past that number are locked one at a
/// time, while their file is replaced. A run that gets in before then is noticed as any other program is.
pub struct FolderLocks {
    _held: Vec<File>,
    not_held: BTreeSet<PathBuf>,
}

impl FolderLocks {
    /// Waits for the folder of each real path, in sorted order so that two runs cannot wait for each other,
    /// and sweeps away the temporary files of a run that was killed there.
    pub fn acquire<'a>(files: impl IntoIterator<Item = &'a Path>) -> FolderLocks {
        let folders: BTreeSet<&Path> = files.into_iter().map(folder_of).collect();
        let most_held = most_held();
        let mut held = Vec::new();
        let mut not_held = BTreeSet::new();
        for folder in folders {
            let Some(lock) = lock(folder) else { continue };
            temporary::sweep(folder);
            if held.len() < most_held {
                held.push(lock);
            } else {
                not_held.insert(folder.to_owned());
            }
        }
        FolderLocks { _held: held, not_held }
    }

    /// Makes sure that the folder of a file is locked for as long as the result lives.
    pub(super) fn cover(&self, file: &Path) -> Option<File> {
        lock(self.not_held.get(folder_of(file))?)
    }
}

/// `None` on the network file systems that cannot lock a folder. The comparison at each rename still guards the file.
fn lock(folder: &Path) -> Option<File> {
    let file = lockable(folder).ok()?;
    file.lock().ok()?;
    Some(file)
}

/// A quarter of the files that we may open, which leaves enough for reading on every core.
#[cfg(unix)]
fn most_held() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    usize::try_from(limit.unwrap_or(u64::MAX) / 4).unwrap_or(usize::MAX)
}

#[cfg(not(unix))]
fn most_held() -> usize {
    usize::MAX
}

#[cfg(unix)]
fn lockable(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows cannot lock a folder, so a file in the user's temporary folder stands for it.
#[cfg(not(unix))]
fn lockable(folder: &Path) -> io::Result<File> {
    let hash = std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, folder);
    File::options()
        .create(true)
        .truncate(false)
        .write(true)
        .open(std::env::temp_dir().join(format!("asmeant-{hash:x}.lock")))
}
