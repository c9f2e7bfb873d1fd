//! `history`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::args::TargetArgs;
use super::{Output, Status, edit, files};
use crate::report::Format;
use crate::report::terminal::{BOLD, escape, paint};
use crate::store::{self, PastEdit, PastFile};

/// The files that `-f` and `-p` narrow the history to.
pub struct Scope(Option<Vec<PathBuf>>);

impl Scope {
    pub fn new(args: &TargetArgs) -> Result<Scope> {
        if args.file.is_none() && !args.profiles.is_given() {
            return Ok(Scope(None));
        }
        Ok(Scope(Some(
            files::targets(args)?.iter().map(|target| store::real_path(&target.path)).collect::<Result<_, _>>()?,
        )))
    }

    pub fn files<'e>(&self, edit: &'e PastEdit) -> impl Iterator<Item = &'e PastFile> {
        edit.files
            .iter()
            .filter(|file| self.0.as_ref().is_none_or(|paths| paths.iter().any(|path| path == file.path())))
    }
}

pub fn run(args: &TargetArgs, output: &mut Output) -> Result<Status> {
    let (scope, history) = (Scope::new(args)?, edit::open_store(output)?.history()?);
    let edits: Vec<&PastEdit> = history.0.iter().filter(|edit| scope.files(edit).next().is_some()).collect();
    if output.style.format == Format::Json {
        let describe = |edit: &&PastEdit| {
            let files: Vec<_> =
                scope.files(edit).map(|file| json!({"path": file.path(), "undone": file.undone})).collect();
            json!({"id": edit.id, "time": edit.time(), "action": edit.action(), "files": files})
        };
        output.print_json(&json!({"version": 1, "edits": edits.iter().map(describe).collect::<Vec<_>>()}));
        return Ok(Status::Done);
    }
    if edits.is_empty() {
        output.note("there are no edits yet");
    }
    let zone = jiff::tz::TimeZone::system();
    let mut text = String::new();
    for edit in edits {
        let time = edit.time().to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M:%S");
        text += &format!("{:>4}  {time}  {}\n", edit.id, paint(&escape(edit.action()), BOLD, output.style.colour));
        text.extend(scope.files(edit).map(|file| {
            format!("      {}{}\n", escape(&files::display(file.path())), if file.undone { " (undone)" } else { "" })
        }));
    }
    output.print(&text);
    Ok(Status::Done)
}
