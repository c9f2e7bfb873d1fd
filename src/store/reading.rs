//! Reading a file without running out of memory or waiting for ever.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::yaml::{Limit, MAX_BYTES};

/// Reads a file or standard input, but never much more than the size limit.
pub fn read_limited(source: impl Read, size_hint: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::new(io::ErrorKind::FileTooLarge, Limit::Size);
    if size_hint > MAX_BYTES as u64 {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size_hint as usize + 1);
    source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// The bytes of a file. The error does not name it.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    // A shell passes `<(command)` as such a path, and there the user means us to wait.
    if ["/dev/fd", "/dev/stdin", "/dev/null", "/proc/self/fd"].iter().any(|stream| path.starts_with(stream)) {
        return read_limited(File::open(path)?, 0);
    }
    let mut options = File::options();
    // Opening a named pipe would otherwise wait for a writer.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NONBLOCK.bits().cast_signed());
    // Windows answers for a folder that access is denied.
    let explained = |error| if cfg!(windows) && path.is_dir() { io::ErrorKind::IsADirectory.into() } else { error };
    let file = options.read(true).open(path).map_err(explained)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is a pipe or a device, not a regular file"));
    }
    read_limited(&file, metadata.len())
}

pub fn read_if_exists(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))),
        Ok(bytes) => Ok(Some(bytes)),
    }
}
