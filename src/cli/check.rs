//! `check`.

use anyhow::Result;

use super::file_set::{self, File, FileArgs, FileSet};
use super::output::Output;
use super::status::Status;
use crate::parallel;
use crate::project::Project;
use crate::store;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    files: FileArgs,
}

pub fn run(args: &CheckArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let mut set = FileSet::new(&args.files, project, output)?;
    if args.files.paths.is_empty() && store::has_unfinished_edit() {
        output.note("an edit is under way or was cut short; `asmeant history` waits for it, or puts it right");
    }
    let style = output.style;
    let check = |file: &File| Ok(file_set::check(&set.reader.load(file, &file.target.read()?)?, style));
    for result in parallel::map(&set.files, check) {
        set.tally.add(result, output);
    }
    let (safe, others) = (set.tally.report.safe_fixes, set.tally.report.unsafe_fixes);
    let advice = match (safe, others) {
        (0, 0) => String::new(),
        (_, 0) => format!(" {} repairs {safe}.", args.files.command("fix")),
        (0, _) => format!(" {} repairs {others}.", args.files.command("fix --unsafe")),
        _ => format!(" {} repairs {safe}, and {others} more with `--unsafe`.", args.files.command("fix")),
    };
    Ok(set.tally.conclude(&advice, args.files.strict, output))
}
