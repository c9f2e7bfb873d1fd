//! `check`.

use anyhow::Result;

use super::parallel;
use super::survey::{FileArgs, Survey};
use super::{Output, Status};
use crate::store;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    files: FileArgs,
}

impl CheckArgs {
    pub fn of_paths(paths: Vec<std::path::PathBuf>) -> CheckArgs {
        let mut files = FileArgs::default();
        files.paths = paths;
        CheckArgs { files }
    }
}

pub fn run(args: &CheckArgs, output: &mut Output) -> Result<Status> {
    let mut survey = Survey::new(&args.files, output)?;
    if args.files.paths.is_empty() && store::has_unfinished_edit() {
        output.note("an edit is under way or was cut short; `asmeant history` waits for it, or puts it right");
    }
    let style = output.style;
    for result in parallel::map(&survey.files, |file| survey.context.check(file, &file.target.read()?, style)) {
        survey.tally.add(result, output);
    }
    let (safe, others) = (survey.tally.report.safe_fixes, survey.tally.report.unsafe_fixes);
    let advice = match (safe, others) {
        (0, 0) => String::new(),
        (_, 0) => format!(" `asmeant fix` repairs {safe}."),
        (0, _) => format!(" `asmeant fix --unsafe` repairs {others}."),
        _ => format!(" `asmeant fix` repairs {safe}, and {others} more with `--unsafe`."),
    };
    Ok(survey.tally.conclude(&advice, args.files.strict, output))
}
