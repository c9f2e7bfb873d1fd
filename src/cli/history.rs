//! `history`.

use std::collections::HashSet;

use anyhow::Result;
use serde_json::json;

use super::args::TargetArgs;
use super::{Output, Status, edit, files};
use crate::project::display;
use crate::report::Format;
use crate::report::terminal::{BOLD, escape, paint};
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

pub fn run(args: &TargetArgs, output: &mut Output) -> Result<Status> {
    let store = edit::open_store(output)?;
    let scope = Scope::new(args)?;
    let history = store.history()?;
    for backup in &history.unusable {
        output.note(&backup.to_string());
    }
    let edits: Vec<&PastEdit> = history.edits.iter().filter(|edit| scope.files(edit).next().is_some()).collect();
    if output.style.format == Format::Json {
        let describe = |edit: &&PastEdit| {
            let files: Vec<_> =
                scope.files(edit).map(|file| json!({"path": file.path, "undone": file.undone})).collect();
            json!({"id": edit.id, "time": edit.time(), "action": edit.action(), "files": files})
        };
        let edits: Vec<_> = edits.iter().map(describe).collect();
        let unusable: Vec<_> = history
            .unusable
            .iter()
            .map(|backup| json!({"id": backup.id, "path": backup.path.to_string_lossy()}))
            .collect();
        drop(store);
        output.print_json(&json!({"version": 1, "edits": edits, "unusable": unusable}));
        return Ok(Status::Done);
    }
    if edits.is_empty() && history.unusable.is_empty() {
        output.note("there are no edits yet");
    }
    let zone = jiff::tz::TimeZone::system();
    let mut text = String::new();
    for edit in edits {
        let time = edit.time().to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M:%S");
        text += &format!("{:>4}  {time}  {}\n", edit.id, paint(&escape(edit.action()), BOLD, output.style.colour));
        text.extend(scope.files(edit).map(|file| {
            format!("      {}{}\n", escape(&display(&file.path)), if file.undone { " (undone)" } else { "" })
        }));
    }
    // A reader that is slow, such as a pager, must not hold up other runs.
    drop(store);
    output.print(&text);
    Ok(Status::Done)
}
