//! `check`.

use std::ffi::OsString;

use anyhow::Result;

use super::survey::{self, File, FileArgs, Survey};
use super::{Output, Status};
use crate::parallel;
use crate::store;

#[derive(clap::Args)]
pub struct CheckArgs {
    #[command(flatten)]
    files: FileArgs,
}

impl CheckArgs {
    /// A command line that is `check` and nothing but paths, which is how a hook runs it. Setting clap up for that
    /// would take a tenth of the time for one config.
    pub fn of_paths_alone(arguments: impl Iterator<Item = OsString>) -> Option<CheckArgs> {
        let (mut arguments, mut files) = (arguments.skip(1), FileArgs::default());
        arguments.next().filter(|command| command == "check")?;
        let is_path = |argument: &OsString| argument.as_encoded_bytes().first().is_some_and(|&first| first != b'-');
        files.paths = arguments.map(|argument| is_path(&argument).then(|| argument.into())).collect::<Option<_>>()?;
        Some(CheckArgs { files })
    }
}

pub fn run(args: &CheckArgs, output: &mut Output) -> Result<Status> {
    let mut survey = Survey::new(&args.files, output)?;
    if args.files.paths.is_empty() && store::has_unfinished_edit() {
        output.note("an edit is under way or was cut short; `asmeant history` waits for it, or puts it right");
    }
    let style = output.style;
    let check = |file: &File| Ok(survey::check(&survey.context.load(file, &file.target.read()?)?, style));
    for result in parallel::map(&survey.files, check) {
        survey.tally.add(result, output);
    }
    let (safe, others) = (survey.tally.report.safe_fixes, survey.tally.report.unsafe_fixes);
    let advice = match (safe, others) {
        (0, 0) => String::new(),
        (_, 0) => format!(" {} repairs {safe}.", args.files.command("fix")),
        (0, _) => format!(" {} repairs {others}.", args.files.command("fix --unsafe")),
        _ => format!(" {} repairs {safe}, and {others} more with `--unsafe`.", args.files.command("fix")),
    };
    Ok(survey.tally.conclude(&advice, args.files.strict, output))
}
