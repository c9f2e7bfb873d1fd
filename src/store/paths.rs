//! Which file a path stands for.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The absolute path of the file that writing to `path` would change, even if it does not exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match fs_err::canonicalize(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let absolute = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (absolute.parent(), absolute.file_name()) else { return Err(error) };
            let folder = fs_err::canonicalize(folder)?;
            std::fs::read_link(path).map_or_else(|_| Ok(folder.join(name)), |link| real_path(&folder.join(link)))
        }
        real => real,
    }
}

/// Equal for all the names of one file, also for hard links and bind mounts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum FileId {
    Inode { device: u64, number: u64 },
    Path(PathBuf),
}

impl FileId {
    pub fn of(real_path: &Path) -> FileId {
        #[cfg(unix)]
        if let Ok(metadata) = real_path.metadata() {
            use std::os::unix::fs::MetadataExt;
            return FileId::Inode { device: metadata.dev(), number: metadata.ino() };
        }
        FileId::Path(real_path.to_owned())
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Whether the folder of a file was deleted. One that we may not look at is not gone.
pub fn folder_is_gone(file: &Path) -> bool {
    match folder_of(file).metadata() {
        Ok(metadata) => !metadata.is_dir(),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}
