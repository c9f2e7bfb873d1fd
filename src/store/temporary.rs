//! The files that are written beside a config before they take its place.

use std::path::Path;

pub const TEMPORARY_PREFIX: &str = ".asmeant-";
pub const TEMPORARY_SUFFIX: &str = ".tmp";

/// Removes the temporary files that killed runs left in a folder, which must be locked.
pub fn sweep(folder: &Path) {
    let is_ours = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        .for_each(|entry| drop(std::fs::remove_file(entry.path())));
}
