//! The command line: arguments in, text and an exit status out. One file a command.

mod args;
mod audit;
mod check;
mod cost;
mod edit;
mod edit_notes;
mod explain;
mod files;
mod fix;
mod get;
mod history;
mod output;
mod survey;
mod tools;
mod undo;
mod usage_hints;

use anyhow::Result;
use clap::{ColorChoice, CommandFactory, Parser};

use crate::key::request::{Action, Request};
use crate::report::Format;
use crate::store::StoreError;
use args::{Cli, Command};
use output::Output;

/// The exit status. Of two, the later one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Done = 0,
    /// Errors were found, or the edit was refused.
    Failed = 1,
    CouldNotRun = 2,
}

/// An error that means "no" and not "could not".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Refused(String);

impl Status {
    fn of_error(error: &anyhow::Error) -> Status {
        let is_refusal = matches!(
            error.downcast_ref(),
            Some(StoreError::ReadOnly(_) | StoreError::NoState(..) | StoreError::Changed(_))
        );
        if is_refusal || error.is::<Refused>() { Status::Failed } else { Status::CouldNotRun }
    }
}

/// Runs the command line, and returns the exit status.
pub fn run() -> u8 {
    if let Some(args) = check::CheckArgs::of_paths_alone(std::env::args_os()) {
        return conclude(Output::new(Format::Rich, ColorChoice::Auto), |output| check::run(&args, output));
    }
    let cli = Cli::try_parse().unwrap_or_else(|error| usage_hints::with_tip(error, std::env::args_os()).exit());
    conclude(Output::new(cli.format, cli.color), |output| dispatch(cli.command, output))
}

fn conclude(mut output: Output, command: impl FnOnce(&mut Output) -> Result<Status>) -> u8 {
    let status = command(&mut output).unwrap_or_else(|error| output.error(&error));
    status.max(output.finish()) as u8
}

// Inlined, every command would lie among the code that a plain check has to map.
#[inline(never)]
fn dispatch(command: Command, output: &mut Output) -> Result<Status> {
    let mut edit = |(request, args)| edit::run(&request, &args, output);
    match command {
        Command::Set(args) => edit(args.request(Action::Set)),
        Command::Unset { key, edit: args } => edit((Request { key, action: Action::Unset }, args)),
        Command::Add(args) => edit(args.request(Action::Add)),
        Command::Remove(args) => edit(args.request(Action::Remove)),
        Command::Check(args) => check::run(&args, output),
        Command::Fix(args) => fix::run(&args, output),
        Command::Get(args) => get::run(&args, output),
        Command::History(args) => history::run(&args, output),
        Command::Undo(args) => undo::run(&args, output),
        Command::Explain(args) => explain::run(&args, output),
        Command::Tools(args) => tools::run(&args, output),
        Command::Audit(args) => audit::run(&args, output),
        Command::Cost(args) => cost::run(&args, output),
        Command::Lsp { .. } => crate::lsp::serve().map(|()| Status::Done),
        Command::Schema => {
            output.print_json(&crate::catalog::json_schema(&explain::local_catalog()?));
            Ok(Status::Done)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "asmeant", &mut script);
            output.print(&String::from_utf8(script)?);
            Ok(Status::Done)
        }
    }
}
