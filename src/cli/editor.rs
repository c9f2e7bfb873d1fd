//! One edit of several files: all of them change, or none.

use anyhow::{Context, Result};

use super::args::EditArgs;
use super::edit_notes;
use super::files;
use super::output::Output;
use super::record::{self, Record};
use super::status::Refused;
use super::writing::{ATTEMPTS, DRY_RUN, in_doubt, in_place_note, open_store, refuse_if_managed};
use crate::key::objection;
use crate::key::request::{self, Request, RequestError};
use crate::lint::rules::{masked_value, policy};
use crate::lint::{self, Diagnostic};
use crate::parallel;
use crate::project::{Loaded, Project, SETTINGS_NAME, Target};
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
    pub record: Record,
}

/// Makes each file's requests in turn, as one entry of the history, and prints the diffs. Of `args`, the choice of files is not looked at.
pub fn perform(
    title: &str,
    jobs: &[(Target, Request)],
    args: &EditArgs,
    project: &Project,
    output: &mut Output,
) -> Result<Outcome> {
    // Profiles that are linked to one file share one edit.
    let mut by_file = indexmap::IndexMap::new();
    for (target, request) in jobs {
        refuse_if_managed(target, project)?;
        let path = store::real_path(&target.path)?;
        let (_, first, requests) = by_file.entry(FileId::of(&path)).or_insert((path, target, Vec::new()));
        requests.extend((first.path == target.path).then_some(request));
    }
    let install = jobs.iter().any(|(target, _)| target.profile.is_some()).then(files::install_folder);
    let store = (!args.dry_run).then(|| open_store(output)).transpose()?;
    let locks = FolderLocks::acquire(by_file.values().map(|(path, ..)| path.as_path()).filter(|_| !args.dry_run));
    let mut attempt = 1;
    let (plans, methods) = loop {
        let editor = Editor { project, args, style: output.style };
        let jobs: Vec<_> = by_file.values().collect();
        let plans = parallel::map(&jobs, |(path, target, requests)| editor.plan(path, target, requests))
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
    let mut outcome = Outcome::default();
    outcome.record.edit = store.as_ref().filter(|_| !methods.is_empty()).and_then(|store| store.last_id());
    drop((locks, store));
    let mut methods = methods.into_iter();
    for plan in plans {
        output.print_for_people(&plan.diff);
        outcome.findings.absorb(plan.findings);
        outcome.record.changes.extend(plan.changed_keys);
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
    changed_keys: Vec<serde_json::Value>,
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
    fn plan(&self, real_path: &std::path::Path, target: &Target, requests: &[&Request]) -> Result<Plan> {
        let before = target.read_if_exists()?;
        let mut loaded =
            self.project.load_strictly(target, before.as_deref().unwrap_or_default(), self.args.read_as)?;
        loaded.options.doubts_root_texts = true;
        let Loaded { parsed: old, options, .. } = &loaded;
        let (name, dialect, old_secrets) = (loaded.name.clone(), &options.dialect, loaded.secrets());
        let known = loaded.findings_before_use(&old_secrets);
        let is_settled = |finding: &Diagnostic| {
            old.tree.as_ref().is_ok_and(|tree| requests.iter().any(|it| it.settles(finding, tree, dialect)))
        };
        let blocking: Vec<_> =
            known.iter().filter(|finding| request::is_blocking(finding) && !is_settled(finding)).cloned().collect();
        let Some(tree) = old.tree.as_ref().ok().filter(|_| blocking.is_empty()) else {
            return Ok(Plan {
                findings: Report::of_file(self.style, &name, &old_secrets, &blocking),
                refusal: Some(in_doubt(&name, target)),
                ..Plan::default()
            });
        };
        let unchanged = |reason| Plan { notes: vec![format!("{name} was not changed: {reason}")], ..Plan::default() };
        if let Some(reason) = self.args.condition.as_ref().and_then(|condition| condition.objection(tree, options)) {
            return Ok(unchanged(reason));
        }
        let edited = request::apply_in_turn(requests, tree, options).map_err(|error| match error {
            RequestError::Input(error) => anyhow::Error::new(error),
            error => Refused(format!("{name} was not changed: {error}")).into(),
        })?;
        let paths = Vec::from_iter(requests.iter().map(|request| request.path(tree, dialect)));
        let root = options.root_spec(Some(tree));
        let refusal_for = |added: &[Diagnostic], emptied: &[String]| {
            let mut each = requests.iter().zip(&paths);
            let objection = each.find_map(|(request, path)| objection::find(request, root, path, added, emptied))?;
            (!self.args.force).then(|| format!("{name} was not changed, since {objection}; `--force` writes it anyway"))
        };
        if edited == old.source {
            // To add an empty value changes nothing, and must not pass for done.
            if let Some(refusal) = refusal_for(&[], &[]) {
                return Ok(Plan { refusal: Some(refusal), ..Plan::default() });
            }
            return Ok(unchanged(Vec::from_iter(requests.iter().map(|it| it.why_void(tree, options))).join("; ")));
        }
        let new =
            options.parse(&edited).map_err(|limit| Refused(format!("{name} was not changed, since then {limit}")))?;
        let new_secrets = options.secrets_of(&new);
        if masked_value::is_added(&old_secrets, &new_secrets) {
            return Ok(Plan { refusal: Some(format!("{name} {}", masked_value::REFUSAL)), ..Plan::default() });
        }
        let added_among = |findings| request::added_findings((old.source, &known), (&edited, findings));
        let mut added = added_among(lint::diagnose_with(&new_secrets, options));
        // Fixes are proved only when there is one to show.
        if added.iter().any(|finding| finding.fix.is_some()) {
            added = added_among(lint::lint_with(&new_secrets, options));
        }
        let emptied = match &new.tree {
            Ok(new) => objection::emptied_allowlists(root, tree, new),
            Err(_) => Vec::new(),
        };
        let refusal = if policy::breaches(&added).is_empty() {
            refusal_for(&added, &emptied)
        } else {
            Some(format!("{name} was not changed, since the policy in {SETTINGS_NAME} forbids that"))
        };
        // What is not written cannot be fixed later.
        if refusal.is_some() {
            added.iter_mut().for_each(|finding| finding.fix = None);
        }
        let mut notes = Vec::new();
        if let Ok(new) = &new.tree {
            notes.extend(paths.iter().flat_map(|path| edit_notes::after_edit(options, path, [tree, new])));
            let leftovers = paths.iter().filter_map(|path| edit_notes::replaced_model(options, path, [tree, new]));
            notes.extend(leftovers.map(|note| format!("{name}: {note}")));
        }
        notes.extend(
            emptied.iter().map(|list| format!("`{list}` no longer restricts anything: without items, it admits all")),
        );
        notes.extend(loaded.note_on_dialect());
        Ok(Plan {
            diff: diff::render(&name, [&old_secrets, &new_secrets], self.style.colour),
            changed_keys: record::changes(&name, [&old_secrets, &new_secrets], self.style),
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
