//! `set`, `unset`, `add` and `remove`.

use anyhow::Result;

use super::args::EditArgs;
use super::editor::{Outcome, perform};
use super::files;
use super::output::Output;
use super::status::{Refused, Status};
use crate::key::request::Request;
use crate::project::{Project, Target};
use crate::secret;

/// All of the requests are one edit, of each file.
pub fn run(requests: &[Request], args: &EditArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let targets = files::targets(&args.target)?;
    let of_target = |target: &Target| Vec::from_iter(requests.iter().map(|request| (target.clone(), request.clone())));
    let jobs = Vec::from_iter(targets.iter().flat_map(of_target));
    let more_keys = requests[1..].iter().map(|request| format!(", {}", secret::scrub_path(&request.key)));
    let title = requests[0].title() + &more_keys.collect::<String>();
    let Outcome { mut findings, notes, refusal, record } = perform(&title, &jobs, args, project, output)?;
    findings.fields.extend(record.fields());
    findings.fields.extend(refusal.iter().map(|reason| ("error".to_owned(), reason.as_str().into())));
    output.print(&findings.finish(output.style.format, targets.len()));
    notes.iter().for_each(|note| output.note(note));
    refusal.map_or(Ok(Status::Done), |reason| Err(Refused(reason).into()))
}
