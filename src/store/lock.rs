//! Locks on the folders of the files being edited, which all runs share whatever their state folder.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::Path;

use super::replace;

/// Held until dropped.
pub struct FolderLocks {
    _held: Vec<File>,
}

impl FolderLocks {
    /// Waits for the folder of each real path, in sorted order so that two runs cannot wait for each other,
    /// and sweeps away the temporary files of a run that was killed there.
    pub fn acquire<'a>(files: impl IntoIterator<Item = &'a Path>) -> FolderLocks {
        let folders: BTreeSet<&Path> = files.into_iter().filter_map(Path::parent).collect();
        let lock = |folder| {
            // Some network file systems cannot lock a folder. The comparison before each rename still guards the file.
            let held = lockable(folder).and_then(|file| file.lock().map(|()| file)).ok()?;
            replace::sweep(folder);
            Some(held)
        };
        FolderLocks { _held: folders.into_iter().filter_map(lock).collect() }
    }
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
