//! `set`, `unset`, `add` and `remove`: all files or none.

use anyhow::{Context, Result};

use super::args::TargetArgs;
use super::files;
use super::{Output, Refused, Status, edit_notes};
use crate::hermes;
use crate::key::objection;
use crate::key::request::{self, Request, RequestError};
use crate::lint::rules::masked_value;
use crate::lint::{self, Diagnostic};
use crate::parallel;
use crate::project::{Loaded, Project, ReadAs, Target};
use crate::report::{Report, diff};
use crate::store::{self, Change, FileId, FolderLocks, Method, Recovery, Store, StoreError, Together};
use crate::text::counted;
use crate::yaml::Parsed;

/// How often an edit is made anew because another program wrote the file meanwhile.
pub const ATTEMPTS: usize = 5;
pub const DRY_RUN: &str = "this was a dry run, and nothing was written";

#[derive(clap::Args, Default)]
pub struct EditArgs {
    #[command(flatten)]
    pub target: TargetArgs,
    /// Read the file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND")]
    pub read_as: Option<ReadAs>,
    /// Print the diff and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Write even what adds an error or an unknown key, or empties an allowlist
    #[arg(long)]
    pub force: bool,
}

pub fn run(request: &Request, args: &EditArgs, output: &mut Output) -> Result<Status> {
    let jobs: Vec<_> = files::targets(&args.target)?.into_iter().map(|target| (target, request.clone())).collect();
    let Outcome { findings, notes, refusal } = perform(&request.title(), &jobs, args, output)?;
    output.print(&findings.finish(output.style.format, jobs.len()));
    notes.iter().for_each(|note| output.note(note));
    refusal.map_or(Ok(Status::Done), |reason| Err(Refused(reason).into()))
}

/// What is left to tell after the diffs.
#[derive(Default)]
pub struct Outcome {
    pub findings: Report,
    pub notes: indexmap::IndexSet<String>,
    /// With one, nothing was written, and the findings are those that stand in the way.
    pub refusal: Option<String>,
}

/// Makes each file's edit, as one entry of the history, and prints the diffs. Of `args`, the choice of files is not looked at.
pub fn perform(title: &str, jobs: &[(Target, Request)], args: &EditArgs, output: &mut Output) -> Result<Outcome> {
    let project = Project::default();
    // Profiles that are linked to one file share one edit.
    let mut by_file = indexmap::IndexMap::new();
    for job in jobs {
        refuse_if_managed(&job.0, &project)?;
        let path = store::real_path(&job.0.path)?;
        by_file.entry(FileId::of(&path)).or_insert((path, job));
    }
    let install = jobs.iter().any(|(target, _)| target.profile.is_some()).then(files::install_folder);
    let store = (!args.dry_run).then(|| open_store(output)).transpose()?;
    let locks = FolderLocks::acquire(by_file.values().map(|(path, _)| path.as_path()).filter(|_| !args.dry_run));
    let mut attempt = 1;
    let (plans, methods) = loop {
        let editor = Editor { project: &project, args, style: output.style };
        let jobs: Vec<_> = by_file.values().collect();
        let plans = parallel::map(&jobs, |(path, (target, request))| editor.plan(path, target, request))
            .into_iter()
            .collect::<Result<Vec<_>>>()?;
        let mut reasons = plans.iter().filter_map(|plan| plan.refusal.clone());
        if let Some(first) = reasons.next() {
            let others = Some(reasons.count()).filter(|&count| count > 0);
            let reason =
                first + &others.map_or(String::new(), |count| format!(" (likewise {})", counted(count, "other file")));
            let mut outcome = Outcome { refusal: Some(reason), ..Outcome::default() };
            plans
                .into_iter()
                .filter(|plan| plan.refusal.is_some())
                .for_each(|plan| outcome.findings.absorb(plan.findings));
            return Ok(outcome);
        }
        let changes: Vec<Change> = plans.iter().filter_map(|plan| plan.change.clone()).collect();
        let written = store
            .as_ref()
            .filter(|_| !changes.is_empty())
            .map(|store| store.begin(title, install.clone(), Together::Yes).write(&changes, &locks));
        match written.transpose() {
            Err(StoreError::Changed(_)) if attempt < ATTEMPTS => attempt += 1,
            methods => break (plans, methods.context("nothing was changed")?.unwrap_or_default()),
        }
    };
    drop((locks, store));
    let (mut methods, mut outcome) = (methods.into_iter(), Outcome::default());
    for plan in plans {
        output.print_for_people(&plan.diff);
        outcome.findings.absorb(plan.findings);
        outcome.notes.extend(plan.notes);
        outcome.notes.extend(plan.change.and_then(|_| in_place_note(&plan.name, methods.next()?)));
    }
    outcome.notes.extend(args.dry_run.then(|| DRY_RUN.to_owned()));
    Ok(outcome)
}

/// The edit of one file, not yet written.
#[derive(Default)]
struct Plan {
    name: String,
    change: Option<Change>,
    diff: String,
    /// Those that stand in the way, or else those that the edit adds.
    findings: Report,
    refusal: Option<String>,
    notes: Vec<String>,
}

struct Editor<'a> {
    project: &'a Project,
    args: &'a EditArgs,
    style: crate::report::Style,
}

impl Editor<'_> {
    fn plan(&self, real_path: &std::path::Path, target: &Target, request: &Request) -> Result<Plan> {
        let before = target.read_if_exists()?;
        let mut loaded =
            self.project.load_strictly(target, before.as_deref().unwrap_or_default(), self.args.read_as)?;
        loaded.options.doubts_root_texts = true;
        let Loaded { parsed: old, options, .. } = &loaded;
        let (name, dialect, old_secrets) = (loaded.name.clone(), &options.dialect, loaded.secrets());
        let known = loaded.findings(&old_secrets);
        let is_settled =
            |finding: &Diagnostic| old.tree.as_ref().is_ok_and(|tree| request.settles(finding, tree, dialect));
        let blocking: Vec<_> =
            known.iter().filter(|finding| request::is_blocking(finding) && !is_settled(finding)).cloned().collect();
        let Some(tree) = old.tree.as_ref().ok().filter(|_| blocking.is_empty()) else {
            return Ok(Plan {
                findings: Report::of_file(self.style, &name, &old_secrets, &blocking),
                refusal: Some(in_doubt(&name, target)),
                ..Plan::default()
            });
        };
        let edited = request.apply(tree, dialect).map_err(|error| match error {
            RequestError::Input(error) => anyhow::Error::new(error),
            error => Refused(format!("{name} was not changed: {error}")).into(),
        })?;
        if edited == old.source {
            return Ok(Plan {
                notes: vec![format!("{name} was not changed: {}", request.why_void(tree, dialect))],
                ..Plan::default()
            });
        }
        let new =
            Parsed::new(&edited).map_err(|limit| Refused(format!("{name} was not changed, since then {limit}")))?;
        let new_secrets = options.secrets_of(&new);
        if masked_value::is_added(&old_secrets, &new_secrets) {
            return Ok(Plan { refusal: Some(format!("{name} {}", masked_value::REFUSAL)), ..Plan::default() });
        }
        let added = request::added_findings((old.source, &known), (&edited, lint::lint_with(&new_secrets, options)));
        let path = request.path(tree, dialect);
        let emptied = match &new.tree {
            Ok(new) => objection::emptied_allowlists(dialect, tree, new),
            Err(_) => Vec::new(),
        };
        let refusal = match objection::find(request, dialect, &path, &added, &emptied) {
            Some(objection) if !self.args.force => {
                Some(format!("{name} was not changed, since {objection}; `--force` writes it anyway"))
            }
            _ => None,
        };
        let mut notes = new.tree.as_ref().map_or(Vec::new(), |new| edit_notes::after_edit(options, &path, [tree, new]));
        notes.extend(
            emptied.iter().map(|list| format!("`{list}` no longer restricts anything: without items, it admits all")),
        );
        notes.extend(loaded.note_on_dialect());
        Ok(Plan {
            diff: diff::render(&name, [&old_secrets, &new_secrets], self.style.colour),
            findings: Report::of_file(self.style, &name, &new_secrets, &added),
            notes,
            change: Some(Change {
                path: real_path.to_owned(),
                before: before.clone(),
                after: Some(edited.clone().into()),
                undoes: None,
            }),
            refusal,
            name,
        })
    }
}

/// Why a file with a syntax error or a duplicate key is not read or written.
pub fn in_doubt(name: &str, target: &Target) -> String {
    let choice = target.profile.as_ref().map_or(name.to_owned(), |profile| format!("-p {}", profile.name));
    format!(
        "{name} has a syntax error or a duplicate key, so its data is in doubt; `asmeant fix {choice}` mends it or says how"
    )
}

pub fn open_store(output: &Output) -> Result<Store> {
    let store = Store::open()?;
    match &store.recovery {
        Recovery::NotNeeded => {}
        Recovery::Restored(paths) => {
            for path in paths {
                output.note(&format!("an earlier edit was cut short, so {} has its old text again", path.display()));
            }
        }
        Recovery::Damaged(backup) => output.note(&format!(
            "an earlier edit was cut short and its backup {} is damaged, so it may have changed only some of its files",
            backup.display()
        )),
    }
    Ok(store)
}

pub fn refuse_if_managed(target: &Target, project: &Project) -> Result<()> {
    let profile = target.profile.as_ref().or_else(|| project.recogniser.profile_of(&target.path));
    let home = profile.map_or(target.path.parent().unwrap_or(&target.path), |profile| &profile.home);
    match hermes::managed_reason(home, profile.is_some()) {
        Some(reason) => {
            Err(Refused(format!("{} is managed by Nix ({reason}); change it in your Nix configuration", target.name()))
                .into())
        }
        None => Ok(()),
    }
}

pub fn in_place_note(name: &str, method: Method) -> Option<String> {
    let Method::InPlace(reason) = method else { return None };
    Some(format!("{name} was written in place, after its backup, because {reason}"))
}
