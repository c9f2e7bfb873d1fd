//! Who owns what we create. Under `sudo`, or in a container, root often works in another user's home, and must leave
//! nothing there that this user cannot use.

use std::fs::DirBuilder;
use std::io;
use std::path::Path;

use fs_err::File;

pub use platform::{give_to_owner_of_folder, is_another_users, keep_from_other_users};

use super::paths::folder_of;

/// Creates a file that only the owner of its folder can read. It must not exist yet.
pub fn create_private_file(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    fs_err::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let file = options.create_new(true).write(true).open(path)?;
    give_to_owner_of_folder(file.file(), folder_of(path));
    Ok(file)
}

/// Creates a folder and those above it that are missing, each for the owner of the one above.
pub fn create_private_folders(folder: &Path) -> io::Result<()> {
    let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    // This also accepts a folder that another run has just created.
    builder.recursive(true);
    for folder in missing.into_iter().rev() {
        builder.create(folder)?;
        if let Ok(opened) = std::fs::File::open(folder) {
            give_to_owner_of_folder(&opened, folder_of(folder));
        }
    }
    Ok(())
}

#[cfg(unix)]
mod platform {
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown};
    use std::path::Path;

    use rustix::process::geteuid;

    use super::folder_of;

    pub fn give_to_owner_of_folder(created: &std::fs::File, folder: &Path) {
        if geteuid().is_root()
            && let Ok(folder) = folder.metadata()
            && folder.uid() != 0
        {
            // This fails only where root is nobody special, as on NFS.
            let _ = fchown(created, Some(folder.uid()), Some(folder.gid()));
        }
    }

    /// Takes a record back from the user that root gave it to, before it gets the text of a file that is not theirs.
    pub fn keep_from_other_users(record: &fs_err::File, edited: &Path) -> io::Result<()> {
        if !geteuid().is_root() {
            return Ok(());
        }
        let reader = record.metadata()?.uid();
        let Ok(edited) = edited.metadata().or_else(|_| folder_of(edited).metadata()) else { return Ok(()) };
        if reader == 0 || reader == edited.uid() {
            return Ok(());
        }
        match fchown(record.file(), Some(0), None) {
            // Where root may not change owners, it has given nothing away either.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
            result => result,
        }
    }

    pub fn is_another_users(path: &Path) -> bool {
        path.metadata().is_ok_and(|metadata| metadata.uid() != geteuid().as_raw())
    }
}

/// On Windows a new file takes its access list from its folder.
#[cfg(not(unix))]
mod platform {
    use std::path::Path;

    pub fn give_to_owner_of_folder(_: &std::fs::File, _: &Path) {}

    pub fn keep_from_other_users(_: &fs_err::File, _: &Path) -> std::io::Result<()> {
        Ok(())
    }

    pub fn is_another_users(_: &Path) -> bool {
        false
    }
}
