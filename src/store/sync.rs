//! Making writes durable, as far as the file system can.

use std::fs::File;
use std::io;
use std::path::Path;

#[cfg(unix)]
pub fn file(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that was F_FULLFSYNC, which SMB and other file systems reject though they have the ordinary sync.
        Err(error) if is_unsupported(&error) => Ok(rustix::fs::fsync(file)?),
        result => result,
    }
}

#[cfg(unix)]
pub fn folder(folder: &Path) -> io::Result<()> {
    match file(fs_err::File::open(folder)?.file()) {
        // Some network file systems cannot sync a folder at all.
        Err(error) if is_unsupported(&error) => Ok(()),
        result => result,
    }
}

#[cfg(unix)]
fn is_unsupported(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOSYS, Errno::NOTTY, Errno::INVAL];
    Errno::from_io_error(error).is_some_and(|code| codes.contains(&code))
}

#[cfg(not(unix))]
pub fn file(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Windows has no such call.
#[cfg(not(unix))]
pub fn folder(_: &Path) -> io::Result<()> {
    Ok(())
}
