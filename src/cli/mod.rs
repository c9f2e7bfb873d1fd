//! The command line: arguments in, text and an exit status out. One file a command.

mod advice;
mod args;
mod audit;
mod check;
mod command_line;
mod cost;
mod diff;
mod discovery;
mod edit;
mod edit_notes;
mod editor;
mod explain;
mod file_set;
mod files;
mod fix;
mod get;
mod history;
mod output;
mod record;
mod releases;
mod scope;
mod set;
mod show;
mod status;
mod tools;
mod undo;
mod usage_hints;
mod writing;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::hermes::Install;
use crate::key::request::{Action, Request};
use crate::project::Project;
use command_line::{Cli, Command};
use output::Output;
use status::Status;

/// Runs the command line, and returns the exit status.
pub fn run() -> u8 {
    let cli = Cli::try_parse().unwrap_or_else(|error| usage_hints::exit(error, std::env::args_os()));
    advice::repeat_options(cli.home.as_deref(), cli.hermes_version.flatten());
    if let Some(folder) = cli.home {
        Install::choose_home(folder);
    }
    let mut output = Output::new(cli.format, cli.color);
    let project = Project::new(cli.hermes_version.flatten());
    let status = dispatch(cli.command, &project, &mut output).unwrap_or_else(|error| output.error(&error));
    project.installed.note().inspect(|note| output.note(note));
    status.max(output.finish()) as u8
}

fn dispatch(command: Command, project: &Project, output: &mut Output) -> Result<Status> {
    let mut edit = |(request, args)| edit::run(&[request], &args, project, output);
    match command {
        Command::Set(args) => {
            let (requests, args) = args.requests(project)?;
            edit::run(&requests, &args, project, output)
        }
        Command::Unset { key, edit: args } => edit((Request { key, action: Action::Unset }, args)),
        Command::Add(args) => edit(args.request(Action::Add)),
        Command::Remove(args) => edit(args.request(Action::Remove)),
        Command::Check(args) => check::run(&args, project, output),
        Command::Fix(args) => fix::run(&args, project, output),
        Command::Get(args) => get::run(&args, project, output),
        Command::Show(args) => show::run(&args, project, output),
        Command::Diff(args) => diff::run(&args, project, output),
        Command::History(args) => history::run(&args, output),
        Command::Undo(args) => undo::run(&args, project, output),
        Command::Explain(args) => explain::run(&args, project, output),
        Command::Tools(args) => tools::run(&args, project, output),
        Command::Skills(args) => tools::skills::run(&args, project, output),
        Command::Audit(args) => audit::run(&args, project, output),
        Command::Cost(args) => cost::run(&args, output),
        Command::Lsp { .. } => crate::lsp::serve(project.hermes_version).map(|()| Status::Done),
        Command::Schema => {
            let (catalog, release) = project.local_catalog()?;
            output.print_json(&crate::catalog::json_schema(&catalog, release));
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
