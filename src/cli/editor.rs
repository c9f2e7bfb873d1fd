//! One edit of several files: all of them change, or none.

use anyhow::{Context, Result};

use super::args::EditArgs;
use super::edit_notes;
use super::files;
use super::output::Output;
use super::status::Refused;
use super::writing::{ATTEMPTS, DRY_RUN, in_doubt, in_place_note, open_store, refuse_if_managed};
use crate::key::objection;
use crate::key::request::{self, Request, RequestError};
use crate::lint::rules::masked_value;
use crate::lint::{self, Diagnostic};
use crate::parallel;
use crate::project::{Loaded, Project, Target};
use crate::report::{Report, diff};
use crate::store::{self, Change, FileId, FolderLocks, StoreError, Together};
use crate::text::counted;

/// What is left to tell after the diffs.
#[derive(Default)]
pub struct Outcome {
    pub findings: Report,
    pub notes: indexmap::IndexSet<String>,
    /// With one, nothing was written, and the findings are those that stand in the way.
    pub refusal: Option<String>,
}

/// Makes each file's edit, as one entry of the history, and prints the diffs. Of `args`, the choice of files is not looked at.
pub fn perform(
    title: &str,
    jobs: &[(Target, Request)],
    args: &EditArgs,
    project: &Project,
    output: &mut Output,
) -> Result<Outcome> {
    // Profiles that are linked to one file share one edit.
    let mut by_file = indexmap::IndexMap::new();
    for job in jobs {
        refuse_if_managed(&job.0, project)?;
        let path = store::real_path(&job.0.path)?;
        by_file.entry(FileId::of(&path)).or_insert((path, job));
    }
    let install = jobs.iter().any(|(target, _)| target.profile.is_some()).then(files::install_folder);
    let store = (!args.dry_run).then(|| open_store(output)).transpose()?;
    let locks = FolderLocks::acquire(by_file.values().map(|(path, _)| path.as_path()).filter(|_| !args.dry_run));
    let mut attempt = 1;
    let (plans, methods) = loop {
        let editor = Editor { project, args, style: output.style };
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
        let edited = request.apply(tree, options).map_err(|error| match error {
            RequestError::Input(error) => anyhow::Error::new(error),
            error => Refused(format!("{name} was not changed: {error}")).into(),
        })?;
        if edited == old.source {
            return Ok(Plan {
                notes: vec![format!("{name} was not changed: {}", request.why_void(tree, options))],
                ..Plan::default()
            });
        }
        let new =
            options.parse(&edited).map_err(|limit| Refused(format!("{name} was not changed, since then {limit}")))?;
        let new_secrets = options.secrets_of(&new);
        if masked_value::is_added(&old_secrets, &new_secrets) {
            return Ok(Plan { refusal: Some(format!("{name} {}", masked_value::REFUSAL)), ..Plan::default() });
        }
        let added = request::added_findings((old.source, &known), (&edited, lint::lint_with(&new_secrets, options)));
        let (path, root) = (request.path(tree, dialect), options.root_spec(Some(tree)));
        let emptied = match &new.tree {
            Ok(new) => objection::emptied_allowlists(root, tree, new),
            Err(_) => Vec::new(),
        };
        let refusal = match objection::find(request, root, &path, &added, &emptied) {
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
