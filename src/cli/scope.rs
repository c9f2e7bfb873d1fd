//! Which files of the history `history` and `undo` look at.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::args::TargetArgs;
use super::files;
use crate::store::{self, FileId, PastEdit, PastFile};

/// The files that `-f` and `-p` narrow the history to.
pub enum Scope {
    Everything,
    /// With the homes of the profiles, whose other files count too.
    Files(HashSet<FileId>, Vec<PathBuf>),
}

impl Scope {
    pub fn new(args: &TargetArgs) -> Result<Scope> {
        if args.files.is_empty() && !args.profiles.is_given() {
            return Ok(Scope::Everything);
        }
        let (mut ids, mut homes) = (HashSet::new(), Vec::new());
        for target in files::targets(args)? {
            ids.insert(FileId::of(&store::real_path(&target.path)?));
            homes.extend(target.profile.and_then(|profile| store::canonical(&profile.home).ok()));
        }
        Ok(Scope::Files(ids, homes))
    }

    pub fn files<'e>(&self, edit: &'e PastEdit) -> impl Iterator<Item = &'e PastFile> {
        edit.files.iter().filter(move |file| match self {
            Scope::Everything => true,
            Scope::Files(ids, homes) => {
                let is_in =
                    |home: &PathBuf| file.path.strip_prefix(home).is_ok_and(|below| !below.starts_with("profiles"));
                ids.contains(&FileId::of(&file.path)) || homes.iter().any(is_in)
            }
        })
    }
}
