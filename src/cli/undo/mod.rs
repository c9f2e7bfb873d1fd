//! `undo`. It is an edit like any other, so what it overwrites is backed up and can be brought back.

mod choice;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::args::TargetArgs;
use super::output::Output;
use super::record::{self, Record};
use super::scope::Scope;
use super::status::{Refused, Status};
use super::writing;
use crate::catalog::builtin;
use crate::parallel;
use crate::project::{Project, Target, display};
use crate::report::terminal::escape;
use crate::report::{Format, Report, Style, diff};
use crate::secret::Secrets;
use crate::store::{self, Change, FileId, FolderLocks, PastEdit, PastFile, Recovery, Together};

#[derive(clap::Args)]
pub struct UndoArgs {
    /// The number of an edit in `history` [default: the last one that still stands, except in other installs]
    id: Option<u64>,
    #[command(flatten)]
    target: TargetArgs,
    /// Print the diff and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Restore a file even if it has changed since; that text is backed up too
    #[arg(long)]
    force: bool,
}

pub fn run(args: &UndoArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let store = writing::open_store(output)?;
    // Not before the store is ours, since an edit that is under way replaces the files.
    let scope = Scope::new(&args.target)?;
    // The user means the edit that was cut short, and that one is taken back now.
    if args.id.is_none() && matches!(store.recovery, Recovery::Restored(_)) {
        return Ok(Status::Done);
    }
    let history = store.history()?;
    let past = match args.id {
        Some(id) => choice::by_id(&history, &scope, id)?,
        None => choice::last(&history, &scope, output)?,
    };
    let standing = choice::standing_files(past, &scope);
    let locked = if args.dry_run { &[][..] } else { &standing };
    let locks = FolderLocks::acquire(locked.iter().map(|file| file.path.as_path()));
    let plan = Plan::new(past, &standing, args)?;
    let name = format!("{} ({})", past.id, past.action());
    let mut methods = Vec::new();
    if !args.dry_run {
        let mut entry = store.begin(&format!("undo {name}"), past.install().map(Path::to_owned), Together::Yes);
        methods = entry.write(&plan.changes, &locks).context("nothing was changed")?;
    }
    let mut record = Record { edit: store.last_id().filter(|_| !args.dry_run), changes: Vec::new() };
    drop((locks, store));

    let style = output.style;
    for (diff, changed_keys) in parallel::map(&plan.changes, |change| render(project, change, style)) {
        output.print_for_people(&diff);
        record.changes.extend(changed_keys);
    }
    if style.format == Format::Json {
        let mut report = Report::default();
        report.fields = record.fields();
        report.fields.insert("undone".to_owned(), past.id.into());
        output.print(&report.finish(style.format, plan.changes.len()));
    }
    for (change, method) in plan.changes.iter().zip(methods) {
        if let Some(note) = writing::in_place_note(&display(&change.path), method) {
            output.note(&note);
        }
    }
    for path in &plan.gone {
        output.note(&format!("{} is not restored, since its folder no longer exists", path.display()));
    }
    output.note(&if args.dry_run {
        writing::DRY_RUN.to_owned()
    } else if plan.gone.len() == standing.len() {
        format!("nothing of edit {name} is left to restore, so it now counts as undone")
    } else if plan.overwrites {
        format!("undid edit {name}; `asmeant undo {}` brings back what was overwritten", history.next_id)
    } else {
        format!("undid edit {name}")
    });
    Ok(Status::Done)
}

/// What undoing an edit comes to.
#[derive(Default)]
struct Plan {
    /// One for each file, also for those that stay as they are, so that the history has them as undone.
    changes: Vec<Change>,
    /// The files whose folder was deleted. Making it anew would bring back a profile that the user removed.
    gone: Vec<PathBuf>,
    /// Whether `--force` overwrites a later change.
    overwrites: bool,
}

impl Plan {
    fn new(past: &PastEdit, standing: &[&PastFile], args: &UndoArgs) -> Result<Plan> {
        let mut plan = Plan::default();
        let mut planned = HashSet::new();
        for file in standing {
            let done = past.change(file)?;
            let mut change = Change { path: file.path.clone(), before: None, after: None, undoes: Some(past.id) };
            if store::folder_is_gone(&file.path) {
                plan.gone.push(file.path.clone());
            } else if !done.changes_nothing() && planned.insert(FileId::of(&file.path)) {
                let current = store::read_if_exists(&file.path)?;
                if current != done.after && current != done.before {
                    if !args.force {
                        bail!(Refused(format!(
                            "{} has changed since edit {}; `--force` restores it anyway, and backs up what it holds now",
                            file.path.display(),
                            past.id
                        )));
                    }
                    plan.overwrites = true;
                }
                change.before = current;
                change.after = done.before;
            }
            plan.changes.push(change);
        }
        Ok(plan)
    }
}

/// The diff of a change, with the secrets of a Hermes config masked whatever the file looks like now.
fn render(project: &Project, change: &Change, style: Style) -> (String, Vec<serde_json::Value>) {
    let name = display(&change.path);
    let target = Target::of_file(change.path.clone());
    let versions = [&change.before, &change.after].map(|bytes| {
        project.load(&target, bytes.as_deref().unwrap_or_default(), None).ok().filter(|loaded| loaded.is_utf8())
    });
    let [Some(old), Some(new)] = versions else {
        return (format!("{} differs, and cannot be shown as text\n", escape(&name)), Vec::new());
    };
    let catalog = new.options.dialect.catalog().or(Some(&builtin::HERMES));
    let [old, new] = [&old, &new].map(|version| match version.options.dialect.document() {
        Some(_) => version.secrets(),
        None => Secrets::of(&version.parsed, catalog),
    });
    (diff::render(&name, [&old, &new], style.colour), record::changes(&name, [&old, &new], style))
}
