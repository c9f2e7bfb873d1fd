//! `set`, `unset`, `add` and `remove`.

use anyhow::Result;

use super::args::EditArgs;
use super::editor::{Outcome, perform};
use super::files;
use super::output::Output;
use super::status::{Refused, Status};
use crate::key::request::Request;
use crate::project::Project;

pub fn run(request: &Request, args: &EditArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let jobs: Vec<_> = files::targets(&args.target)?.into_iter().map(|target| (target, request.clone())).collect();
    let Outcome { findings, notes, refusal } = perform(&request.title(), &jobs, args, project, output)?;
    output.print(&findings.finish(output.style.format, jobs.len()));
    notes.iter().for_each(|note| output.note(note));
    refusal.map_or(Ok(Status::Done), |reason| Err(Refused(reason).into()))
}
