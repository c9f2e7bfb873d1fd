//! The one step in which a file changes, made so that it never discards what another program has just written.
//!
//! Hermes takes no lock, so it may write between our last look at a file and our rename. Each function here therefore
//! moves the old file aside, looks at it there, and puts it back if it is not the one that we backed up.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, Instant};

use tempfile::TempPath;

use super::read;

/// How long a rename on Windows waits for other programs to close the file.
const PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    /// Another program got there first, and the file is as that one left it.
    Overtaken,
}

pub fn create(new: TempPath, path: &Path) -> io::Result<Outcome> {
    let Err(failure) = new.persist_noclobber(path) else { return Ok(Outcome::Done) };
    if failure.error.kind() == ErrorKind::AlreadyExists || path.exists() {
        return Ok(Outcome::Overtaken);
    }
    // Some file systems have neither a rename that spares an existing file, nor hard links.
    // Unlike `persist`, this rename takes a long path on Windows.
    let mut new = failure.path;
    patiently(|| std::fs::rename(&new, path))?;
    new.disable_cleanup(true);
    Ok(Outcome::Done)
}

/// Replaces the file at `path`, which should hold `before`, with `temporary`, which holds `after`.
pub fn replace(temporary: TempPath, path: &Path, before: &[u8], after: &[u8]) -> io::Result<Outcome> {
    match exchange(&temporary, path) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Outcome::Overtaken),
        // Windows and most network file systems cannot exchange. Any other failure recurs in the rename.
        Err(_) => return rename_over(temporary, path, before),
    }
    if holds(&temporary, before) {
        return Ok(Outcome::Done);
    }
    // The temporary file is now the other program's. If that has written yet again, its newest text is to stay.
    if exchange(&temporary, path).is_err() || !holds(&temporary, after) {
        temporary.persist(path)?;
    }
    Ok(Outcome::Overtaken)
}

/// Removes the file at `path`, which should hold `before`, by way of the spare name `aside`.
pub fn remove(aside: TempPath, path: &Path, before: &[u8]) -> io::Result<Outcome> {
    match patiently(|| std::fs::rename(path, &aside)) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Outcome::Overtaken),
        result => result?,
    }
    if holds(&aside, before) {
        return Ok(Outcome::Done);
    }
    create(aside, path)?;
    Ok(Outcome::Overtaken)
}

/// Looks at the file before each try, since the program that keeps us waiting may be writing it.
fn rename_over(mut temporary: TempPath, path: &Path, before: &[u8]) -> io::Result<Outcome> {
    patiently(|| {
        if read(path)? != before {
            return Ok(Outcome::Overtaken);
        }
        std::fs::rename(&temporary, path)?;
        temporary.disable_cleanup(true);
        Ok(Outcome::Done)
    })
}

/// Windows refuses to move or replace a file that Hermes, a virus scanner or an indexer has open, mostly for a moment.
pub fn patiently<T>(mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // ERROR_ACCESS_DENIED and ERROR_SHARING_VIOLATION
    let is_in_use = |error: &io::Error| cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32));
    let started = Instant::now();
    loop {
        match step() {
            Err(error) if is_in_use(&error) && started.elapsed() < PATIENCE => std::thread::sleep(PATIENCE / 100),
            Err(error) if is_in_use(&error) => {
                return Err(io::Error::new(error.kind(), format!("{error}; another program may have it open")));
            }
            result => return result,
        }
    }
}

fn holds(path: &Path, expected: &[u8]) -> bool {
    read(path).is_ok_and(|bytes| bytes == expected)
}

#[cfg(any(target_os = "linux", target_os = "android", target_os = "macos"))]
fn exchange(left: &Path, right: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, left, CWD, right, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "android", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Runs a step on a file that another program has just written, and returns all that the folder then holds.
    fn overtaken(step: impl FnOnce(TempPath, &Path) -> io::Result<Outcome>) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config.yaml");
        fs::write(&path, "theirs").unwrap();
        let ours = tempfile::NamedTempFile::new_in(&folder).unwrap().into_temp_path();
        fs::write(&ours, "ours").unwrap();
        assert!(step(ours, &path).unwrap() == Outcome::Overtaken);
        assert!(path.exists());
        fs::read_dir(&folder).unwrap().map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect()
    }

    #[test]
    fn a_file_that_appeared_or_changed_is_neither_overwritten_nor_removed() {
        assert_eq!(overtaken(create), ["theirs"]);
        assert_eq!(overtaken(|aside, path| remove(aside, path, b"old")), ["theirs"]);
        assert_eq!(overtaken(|ours, path| replace(ours, path, b"old", b"ours")), ["theirs"]);
        assert_eq!(overtaken(|ours, path| rename_over(ours, path, b"old")), ["theirs"]);
    }
}
