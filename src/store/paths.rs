//! Which file a path stands for.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// The absolute path of the file that writing to `path` would change, even if it does not exist yet.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    match canonical(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let absolute = std::path::absolute(path)?;
            let (Some(folder), Some(name)) = (absolute.parent(), absolute.file_name()) else { return Err(error) };
            let folder = canonical(folder)?;
            std::fs::read_link(path).map_or_else(|_| Ok(folder.join(name)), |link| real_path(&folder.join(link)))
        }
        real => real,
    }
}

/// The absolute path of something that exists, without links, and spelt as people write it.
pub fn canonical(path: &Path) -> io::Result<PathBuf> {
    fs_err::canonicalize(path).map(without_verbatim_prefix)
}

/// Windows gives a real path as `\\?\C:\folder` or `\\?\UNC\server\share`, which equals no path that a user types.
pub(super) fn without_verbatim_prefix(path: PathBuf) -> PathBuf {
    let Some(rest) = path.to_str().filter(|_| cfg!(windows)).and_then(|text| text.strip_prefix(r"\\?\")) else {
        return path;
    };
    let plain = PathBuf::from(rest.strip_prefix(r"UNC\").map_or(rest.to_owned(), |share| format!(r"\\{share}")));
    // A few names, such as `nul` or one that ends in a dot, mean something else without the prefix.
    if std::path::absolute(&plain).is_ok_and(|understood| understood == plain) { plain } else { path }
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
        // Some of Windows's file systems give different files one number, so it is used only where a path will not do.
        #[cfg(windows)]
        if let Ok(file) = winapi_util::Handle::from_path(real_path).and_then(winapi_util::file::information)
            && file.number_of_links() > 1
        {
            return FileId::Inode { device: file.volume_serial_number(), number: file.file_index() };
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

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn the_verbatim_prefix_goes_where_the_path_means_the_same_without_it() {
        let plain = |path: &str| without_verbatim_prefix(path.into()).into_os_string();
        assert_eq!(plain(r"\\?\C:\hermes\config.yaml"), r"C:\hermes\config.yaml");
        assert_eq!(plain(r"\\?\UNC\server\share\config.yaml"), r"\\server\share\config.yaml");
        assert_eq!(plain(r"\\?\C:\hermes\config."), r"\\?\C:\hermes\config.");
    }
}
