//! Which files of the history `history` and `undo` look at.

use std::collections::HashSet;

use anyhow::Result;

use super::args::TargetArgs;
use super::files;
use crate::store::{self, FileId, PastEdit, PastFile};

/// The files that `-f` and `-p` narrow the history to.
pub enum Scope {
    Everything,
    Files(HashSet<FileId>),
}

impl Scope {
    pub fn new(args: &TargetArgs) -> Result<Scope> {
        if args.file.is_none() && !args.profiles.is_given() {
            return Ok(Scope::Everything);
        }
        let mut ids = HashSet::new();
        for target in files::targets(args)? {
            ids.insert(FileId::of(&store::real_path(&target.path)?));
        }
        Ok(Scope::Files(ids))
    }

    pub fn files<'e>(&self, edit: &'e PastEdit) -> impl Iterator<Item = &'e PastFile> {
        edit.files.iter().filter(move |file| match self {
            Scope::Everything => true,
            Scope::Files(ids) => ids.contains(&FileId::of(&file.path)),
        })
    }
}
