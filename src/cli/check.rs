//! `check`.

use anyhow::Result;

use super::file_set::{self, File, FileArgs, FileSet};
use super::output::Output;
use super::status::Status;
use crate::hermes::Install;
use crate::parallel;
use crate::project::{Project, display};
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
    if args.files.paths.is_empty() && args.files.profiles.profiles.is_empty() {
        note_misnamed_profiles(&set, output);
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

fn note_misnamed_profiles(set: &FileSet, output: &Output) {
    for home in Install::from_environment().misnamed_profiles() {
        // `HERMES_HOME` may name it.
        if !set.files.iter().any(|file| file.target.path.starts_with(&home)) {
            output.note(&format!(
                "{} was left out: a profile's name has only small letters, digits, `-` and `_`, and is not `default`",
                display(&home)
            ));
        }
    }
}
