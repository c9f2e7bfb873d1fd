//! Replacing the content of one file, keeping its mode, owner and links.

use std::fs::Metadata;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::{Change, StoreError, read_if_exists};

const TEMPORARY_PREFIX: &str = ".asmeant-";
const TEMPORARY_SUFFIX: &str = ".tmp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Renamed,
    /// With the reason, as a clause: `it has hard links`.
    InPlace(&'static str),
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Refuses by the mode as well, since root could write what its owner has protected.
pub fn check_writable(path: &Path) -> Result<(), StoreError> {
    let is_protected = |path: &Path| path.metadata().is_ok_and(|metadata| metadata.permissions().readonly());
    if is_protected(path) || std::fs::File::options().write(true).open(path).is_err_and(|error| is_denied(&error)) {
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

/// A change whose new bytes are on the disk, beside the file.
pub struct Staged<'c> {
    change: &'c Change,
    metadata: Option<Metadata>,
    /// Or the reason that a rename will not do.
    temporary: Result<NamedTempFile, &'static str>,
}

pub fn stage(change: &Change) -> Result<Staged<'_>, StoreError> {
    let metadata = change.before.as_ref().and_then(|_| change.path.metadata().ok());
    let temporary = match (&change.after, &metadata) {
        (None, _) => Err("it is to be removed"),
        (_, Some(metadata)) if platform::has_hard_links(metadata) => Err("it has hard links"),
        (Some(bytes), _) => {
            let folder = folder_of(&change.path);
            let created =
                tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(TEMPORARY_SUFFIX).tempfile_in(folder);
            let mut file = created.map_err(|error| {
                if is_denied(&error) { StoreError::ReadOnly(folder.to_owned()) } else { error.into() }
            })?;
            file.write_all(bytes)?;
            let owned = metadata.as_ref().is_none_or(|metadata| platform::copy_owner(metadata, file.as_file()).is_ok());
            file.as_file().sync_all()?;
            if owned { Ok(file) } else { Err("it belongs to another user") }
        }
    };
    Ok(Staged { change, metadata, temporary })
}

impl Staged<'_> {
    pub fn install(self) -> Result<Method, StoreError> {
        let Change { path, before, after, .. } = self.change;
        let expect = |bytes: &Option<Vec<u8>>| match read_if_exists(path)? == *bytes {
            true => Ok(()),
            false => Err(StoreError::Changed(path.clone())),
        };
        expect(before)?;
        let method = match (self.temporary, after) {
            _ if before == after => Method::Renamed,
            (_, None) => fs_err::remove_file(path).map(|()| Method::Renamed)?,
            (Err(reason), Some(bytes)) => write_in_place(path, bytes, reason)?,
            (Ok(file), Some(bytes)) => {
                // As late as can be, so that what a killed run leaves is private.
                if let Some(metadata) = &self.metadata {
                    platform::copy_attributes(path, file.as_file());
                    file.as_file().set_permissions(metadata.permissions())?;
                }
                match file.persist(path).map_err(|failure| failure.error) {
                    Ok(_) => Method::Renamed,
                    Err(error) if matches!(error.kind(), ErrorKind::ResourceBusy | ErrorKind::CrossesDevices) => {
                        write_in_place(path, bytes, "it is a mount point")?
                    }
                    Err(error) => {
                        return Err(io::Error::new(
                            error.kind(),
                            format!("cannot replace {}: {error}", path.display()),
                        )
                        .into());
                    }
                }
            }
        };
        sync_folder(folder_of(path))?;
        expect(after)?;
        Ok(method)
    }
}

/// Writes over the old bytes and cuts the file last, so that it is never empty and putting it back needs no space.
fn write_in_place(path: &Path, bytes: &[u8], reason: &'static str) -> io::Result<Method> {
    let mut file = fs_err::File::options().write(true).open(path)?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()?;
    Ok(Method::InPlace(reason))
}

/// Whether `current` is what [`write_in_place`] leaves when it is stopped: new bytes, then the rest of the old.
pub fn is_torn(current: &[u8], before: &[u8], after: &[u8]) -> bool {
    let written = current.iter().zip(after).take_while(|(found, new)| found == new).count();
    current.len() >= before.len() && current[written..] == before[written.min(before.len())..]
}

pub fn sync_folder(folder: &Path) -> io::Result<()> {
    // Windows has no such call, and some network file systems reject it.
    let synced = if cfg!(unix) { fs_err::File::open(folder).and_then(|folder| folder.sync_all()) } else { Ok(()) };
    synced.or_else(|error| {
        if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) { Ok(()) } else { Err(error) }
    })
}

/// Removes the temporary files that killed runs left in a folder, which must be locked.
pub fn sweep(folder: &Path) {
    let is_ours = |name: &str| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX);
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
        .for_each(|entry| drop(std::fs::remove_file(entry.path())));
}

#[cfg(unix)]
mod platform {
    use std::fs::{File, Metadata};
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    pub fn has_hard_links(metadata: &Metadata) -> bool {
        metadata.nlink() > 1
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
        for name in xattr::list(from).into_iter().flatten() {
            let _ = xattr::get(from, &name).map(|value| to.set_xattr(&name, &value.unwrap_or_default()));
        }
    }
}

#[cfg(not(unix))]
mod platform {
    use std::fs::{File, Metadata};

    pub fn has_hard_links(_: &Metadata) -> bool {
        false
    }

    pub fn copy_owner(_: &Metadata, _: &File) -> std::io::Result<()> {
        Ok(())
    }

    pub fn copy_attributes(_: &std::path::Path, _: &File) {}
}
