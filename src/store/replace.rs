//! Replacing the content of one file, keeping its mode, owner and links.

use std::fs::File;
use std::io::{self, ErrorKind, Seek, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use super::paths::folder_of;
use super::swap::{self, Outcome};
use super::temporary::{TEMPORARY_PREFIX, TEMPORARY_SUFFIX};
use super::{Change, FolderLocks, StoreError, owner, read_if_exists, read_limited, sync};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Renamed,
    /// With the reason, as a clause: `it has hard links`.
    InPlace(&'static str),
}

/// Refuses by the mode as well, since root could write what its owner has protected.
pub fn check_writable(path: &Path) -> Result<(), StoreError> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other(format!("{} is not a regular file", path.display())).into());
    }
    let is_protected = |path: &Path| path.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
    if is_protected(path) || File::options().write(true).open(path).is_err_and(|error| is_denied(&error)) {
        Err(StoreError::ReadOnly(path.to_owned()))
    } else if cfg!(unix) && is_protected(folder_of(path)) {
        Err(StoreError::ReadOnly(folder_of(path).to_owned()))
    } else {
        Ok(())
    }
}

fn is_denied(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}

/// A change that is ready to be made. It holds no file open, since an edit may have more files than a process can open.
pub struct Staged<'c> {
    change: &'c Change,
    step: Step<'c>,
}

/// Each temporary file is on the disk, beside the real one.
enum Step<'c> {
    Nothing,
    Create { temporary: TempPath },
    Replace { temporary: TempPath, before: &'c [u8], after: &'c [u8] },
    WriteInPlace { reason: &'static str, before: &'c [u8], after: &'c [u8] },
    Remove { aside: TempPath, before: &'c [u8] },
}

pub fn stage(change: &Change) -> Result<Staged<'_>, StoreError> {
    let path = &change.path;
    let step = match (&change.before, &change.after) {
        (Some(before), Some(after)) if before != after => stage_replacement(path, before, after)?,
        (None, Some(after)) => {
            let file = temporary_beside(path, after)?;
            owner::give_to_owner_of_folder(file.as_file(), folder_of(path));
            sync::file(file.as_file())?;
            Step::Create { temporary: file.into_temp_path() }
        }
        (Some(before), None) => Step::Remove { aside: temporary_beside(path, b"")?.into_temp_path(), before },
        _ => Step::Nothing,
    };
    Ok(Staged { change, step })
}

fn stage_replacement<'c>(path: &Path, before: &'c [u8], after: &'c [u8]) -> Result<Step<'c>, StoreError> {
    let metadata = match fs_err::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Err(StoreError::Changed(path.to_owned())),
        metadata => metadata?,
    };
    if platform::has_hard_links(path) {
        return Ok(Step::WriteInPlace { reason: "it has hard links", before, after });
    }
    let file = temporary_beside(path, after)?;
    if platform::copy_owner(&metadata, file.as_file()).is_err() {
        return Ok(Step::WriteInPlace { reason: "it belongs to another user", before, after });
    }
    sync::file(file.as_file())?;
    Ok(Step::Replace { temporary: file.into_temp_path(), before, after })
}

fn temporary_beside(path: &Path, bytes: &[u8]) -> Result<NamedTempFile, StoreError> {
    let folder = folder_of(path);
    let mut file = match tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).tempfile_in(folder)
    {
        Err(error) if is_denied(&error) => return Err(StoreError::ReadOnly(folder.to_owned())),
        created => created?,
    };
    file.write_all(bytes)?;
    Ok(file)
}

impl Staged<'_> {
    pub fn install(self, locks: &FolderLocks) -> Result<Method, StoreError> {
        let Change { path, before, after, .. } = self.change;
        if self.change.changes_nothing() {
            return Ok(Method::Renamed);
        }
        let _lock = locks.cover(path);
        let changed = || StoreError::Changed(path.clone());
        if read_if_exists(path)? != *before {
            return Err(changed());
        }
        let (outcome, method) = match self.step.take(path) {
            // Either the file is gone, or a run that had the folder meanwhile swept our temporary file away.
            Err(error) if error.kind() == ErrorKind::NotFound => return Err(changed()),
            Err(error) => {
                return Err(io::Error::new(error.kind(), format!("cannot replace {}: {error}", path.display())).into());
            }
            Ok(result) => result,
        };
        sync::folder(folder_of(path))?;
        if outcome == Outcome::Overtaken || read_if_exists(path)? != *after {
            return Err(changed());
        }
        Ok(method)
    }
}

impl Step<'_> {
    fn take(self, path: &Path) -> io::Result<(Outcome, Method)> {
        let outcome = match self {
            Step::Nothing => Outcome::Done,
            Step::Create { temporary } => swap::create(temporary, path)?,
            Step::Remove { aside, before } => swap::remove(aside, path, before)?,
            Step::WriteInPlace { reason, before, after } => {
                return Ok((write_in_place(path, before, after)?, Method::InPlace(reason)));
            }
            Step::Replace { temporary, before, after } => {
                // As late as can be, so that what a killed run leaves is private.
                copy_access(path, &temporary)?;
                match swap::replace(temporary, path, before, after) {
                    Err(error) if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::CrossesDevices) => {
                        return Step::WriteInPlace { reason: "it is a mount point", before, after }.take(path);
                    }
                    outcome => outcome?,
                }
            }
        };
        Ok((outcome, Method::Renamed))
    }
}

/// Gives the temporary file the mode and the extended attributes of the real one.
fn copy_access(path: &Path, temporary: &Path) -> io::Result<()> {
    let mut options = File::options();
    // Whoever owns the folder could have put a link there since, for root to follow.
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, rustix::fs::OFlags::NOFOLLOW.bits().cast_signed());
    let file = options.write(true).open(temporary)?;
    platform::copy_attributes(path, &file);
    file.set_permissions(path.metadata()?.permissions())
}

/// Writes over the old bytes and cuts the file last, so that it is never empty and putting it back needs no space.
fn write_in_place(path: &Path, before: &[u8], after: &[u8]) -> io::Result<Outcome> {
    let mut file = File::options().read(true).write(true).open(path)?;
    // Another run may reach this file by a hard link in a folder that we have not locked.
    let _ = file.lock();
    if read_limited(&file, 0)? != before {
        return Ok(Outcome::Overtaken);
    }
    file.rewind()?;
    file.write_all(after)?;
    file.set_len(after.len() as u64)?;
    sync::file(&file)?;
    Ok(Outcome::Done)
}

/// Whether `current` is what [`write_in_place`] leaves when it is stopped: new bytes, then the rest of the old.
pub fn is_torn(current: &[u8], before: &[u8], after: &[u8]) -> bool {
    let written = current.iter().zip(after).take_while(|(found, new)| found == new).count();
    current.len() >= before.len() && current[written..] == before[written.min(before.len())..]
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    pub fn has_hard_links(path: &std::path::Path) -> bool {
        path.metadata().is_ok_and(|metadata| metadata.nlink() > 1)
    }

    pub fn copy_owner(from: &Metadata, to: &File) -> std::io::Result<()> {
        let own = to.metadata()?;
        if (own.uid(), own.gid()) == (from.uid(), from.gid()) {
            Ok(())
        } else {
            fchown(to, Some(from.uid()), Some(from.gid()))
        }
    }

    /// Access lists and security labels, as far as the user may set them.
    pub fn copy_attributes(from: &std::path::Path, to: &File) {
        // A new file takes an access list from its folder, which may admit more than the real file does.
        let _ = to.remove_xattr("system.posix_acl_access");
        for name in xattr::list(from).into_iter().flatten() {
            let _ = xattr::get(from, &name).map(|value| to.set_xattr(&name, &value.unwrap_or_default()));
        }
    }
}

#[cfg(windows)]
mod platform {
    use std::fs::{File, Metadata};

    pub fn has_hard_links(path: &std::path::Path) -> bool {
        let file = winapi_util::Handle::from_path(path).and_then(winapi_util::file::information);
        file.is_ok_and(|file| file.number_of_links() > 1)
    }

    pub fn copy_owner(_: &Metadata, _: &File) -> std::io::Result<()> {
        Ok(())
    }

    pub fn copy_attributes(_: &std::path::Path, _: &File) {}
}
