//! `history`.

use anyhow::Result;
use serde_json::json;

use super::args::TargetArgs;
use super::output::Output;
use super::scope::Scope;
use super::status::Status;
use super::writing;
use crate::project::display;
use crate::report::Format;
use crate::report::terminal::{BOLD, escape, paint};
use crate::store::PastEdit;

pub fn run(args: &TargetArgs, output: &mut Output) -> Result<Status> {
    let store = writing::open_store(output)?;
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
