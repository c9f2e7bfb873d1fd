//! Whether a secret is as safe in a `.env` as in the config beside it.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::store;

/// The file need not exist. A link may lead anywhere, such as to the `.env` of other profiles.
pub fn can_take_secrets(dotenv: &Path, config: &Path) -> bool {
    let is_file_or_new = dotenv.symlink_metadata().map_or(true, |metadata| metadata.is_file());
    is_file_or_new
        && !has_more_readers(dotenv, config)
        && store::real_path(dotenv).is_ok_and(|it| !git_would_track(&it))
}

#[cfg(unix)]
fn has_more_readers(dotenv: &Path, config: &Path) -> bool {
    let readers = |path: &Path| path.metadata().map_or(0, |it| std::os::unix::fs::MetadataExt::mode(&it) & 0o044);
    readers(dotenv) & !readers(config) != 0
}

#[cfg(not(unix))]
fn has_more_readers(_dotenv: &Path, _config: &Path) -> bool {
    false
}

fn git_would_track(file: &Path) -> bool {
    let Some(top) = file.ancestors().skip(1).find(|folder| folder.join(".git").exists()) else { return false };
    let (Some(git), Ok(relative)) = (git_folder(top), file.strip_prefix(top)) else { return true };
    !is_ignored(top, &git, file) || may_be_in_index(&git, relative)
}

/// In a worktree or a submodule, `.git` is a file that names it.
fn git_folder(top: &Path) -> Option<PathBuf> {
    let git = top.join(".git");
    if git.is_dir() {
        return Some(git);
    }
    let link = String::from_utf8(store::read(&git).ok()?).ok()?;
    Some(top.join(link.strip_prefix("gitdir:")?.trim()))
}

/// From the top down, since nothing can be taken back below a folder that is ignored.
fn is_ignored(top: &Path, git: &Path, file: &Path) -> bool {
    let read = |folder: &Path, list: PathBuf| {
        let mut builder = GitignoreBuilder::new(folder);
        // Reading a pipe would never end.
        if list.is_file() {
            builder.add(list);
        }
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    };
    // The weakest first.
    let mut lists = vec![GitignoreBuilder::new(top).build_global().0, read(top, git.join("info/exclude"))];
    let steps = Vec::from_iter(file.ancestors().take_while(|&path| path != top));
    steps.into_iter().rev().any(|path| {
        lists.extend(path.parent().map(|folder| read(folder, folder.join(".gitignore"))));
        let mut verdicts = lists.iter().rev().map(|list| list.matched(path, path != file));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    })
}

/// Versions 2 and 3 of the index spell out each path, after its length. Any other form may hide it.
fn may_be_in_index(git: &Path, relative: &Path) -> bool {
    let index = match store::read_if_exists(&git.join("index")) {
        Ok(Some(index)) => index,
        Ok(None) => return !git.is_dir(),
        Err(_) => return true,
    };
    let is_spelt_out = index.starts_with(b"DIRC\0\0\0") && matches!(index.get(7), Some(2 | 3));
    let is_shared = |entry: std::fs::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b"sharedindex.");
    let is_split = git.read_dir().is_ok_and(|entries| entries.flatten().any(is_shared));
    let parts = Vec::from_iter(relative.iter().map(|part| part.as_encoded_bytes()));
    let path = [parts.join(&b'/'), vec![0]].concat();
    // The flags of version 3 end with a zero.
    let is_whole_path = |at: usize| at > 0 && [0, (path.len() - 1) as u8].contains(&index[at - 1]);
    !is_spelt_out || is_split || memchr::memmem::find_iter(&index, &path).any(is_whole_path)
}
