//! `fix`: file by file, and one entry for `undo`.

use anyhow::{Context as _, Result, bail};

use super::edit_notes;
use super::file_set::{self, Checked, File, FileArgs, FileSet, Reader};
use super::output::Output;
use super::record::{self, Record};
use super::status::Status;
use super::writing::{ATTEMPTS, in_place_note, open_store, refuse_if_managed};
use crate::lint::{self, Keep, Safety};
use crate::parallel;
use crate::project::Loaded;
use crate::project::Project;
use crate::registry;
use crate::report::{Report, Style, diff};
use crate::store::{self, Change, Edit, FolderLocks, StoreError, Together};
use crate::text::counted;

#[derive(clap::Args)]
pub struct FixArgs {
    #[command(flatten)]
    files: FileArgs,
    /// Also apply the fixes that guess, discard something or grant access
    #[arg(long = "unsafe")]
    risky: bool,
    /// Which of two duplicates that conflict is to stay
    #[arg(long, value_name = "WHICH")]
    keep: Option<Keep>,
    /// Apply only the fixes of these rules or groups
    #[arg(long = "rule", value_name = "NAME", value_delimiter = ',', value_parser = registry::find_name)]
    rules: Vec<&'static str>,
    /// Print the diff and write nothing
    #[arg(long)]
    dry_run: bool,
}

/// What fixing one file comes to.
struct Outcome {
    before: Vec<u8>,
    /// The new text and its diff.
    change: Option<(String, String)>,
    changed_keys: Vec<serde_json::Value>,
    applied: usize,
    note: Option<String>,
    remaining: Checked,
}

pub fn run(args: &FixArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let FileSet { files, reader, mut tally } = FileSet::new(&args.files, project, output)?;
    if files.iter().any(|file| file.target.is_stdin()) && !args.dry_run {
        bail!("standard input cannot be written; name a file, or pass --dry-run");
    }
    let mut store = (!args.dry_run && store::has_unfinished_edit()).then(|| open_store(output)).transpose()?;
    let fixer = Fixer { args, reader: &reader, style: output.style };
    let outcomes = parallel::map(&files, |file| fixer.fix(file));
    if store.is_none() && !args.dry_run && outcomes.iter().flatten().any(|outcome| outcome.change.is_some()) {
        store = Some(open_store(output)?);
    }
    let install = args.files.uses_install().then(super::files::install_folder);
    let mut entry = store.as_ref().map(|store| store.begin("fix", install, Together::No));
    let (mut applied, mut changed, mut notes) = (0, 0, indexmap::IndexSet::new());
    let mut record = Record::default();
    for (file, outcome) in files.iter().zip(outcomes) {
        let outcome = match (outcome, &mut entry) {
            (Ok(outcome), Some(entry)) => fixer.write(file, outcome, entry, output),
            (outcome, _) => outcome,
        };
        if let Ok(Outcome { change: Some((_, diff)), applied: count, note, changed_keys, .. }) = &outcome {
            record.changes.extend(changed_keys.clone());
            notes.extend(note.clone());
            output.print_for_people(diff);
            (applied, changed) = (applied + count, changed + 1);
        }
        tally.add(outcome.map(|outcome| outcome.remaining), output);
    }
    // The entry gets its number when it is closed.
    drop(entry);
    record.edit = store.filter(|_| changed > 0).and_then(|store| store.last_id());
    tally.report.fields.extend(record.fields());
    let fixes = format!("{} in {}", counted(applied, "fix"), counted(changed, "file"));
    let done = match (changed, args.dry_run) {
        (0, _) => "Nothing was changed.\n".to_owned(),
        (_, true) => format!("Would apply {fixes}; this is a dry run. After that:\n"),
        (_, false) => format!("Applied {fixes}; `asmeant undo` takes that back.\n"),
    };
    output.print_for_people(&done);
    let held = tally.report.unsafe_fixes;
    let held = if held > 0 {
        format!(" Held back: {}, which `--unsafe` applies.", counted(held, "fix"))
    } else {
        String::new()
    };
    let status = tally.conclude(&held, args.files.strict, output);
    notes.iter().for_each(|note| output.note(note));
    Ok(status)
}

struct Fixer<'a> {
    args: &'a FixArgs,
    reader: &'a Reader<'a>,
    style: Style,
}

impl Fixer<'_> {
    fn fix(&self, file: &File) -> Result<Outcome> {
        let before = file.target.read()?;
        let loaded = self.reader.load(file, &before)?;
        // Under settings with a mistake, it is not known whether the file is excluded.
        if !loaded.is_utf8() || loaded.mistake.is_some() {
            let remaining = file_set::check(&loaded, self.style);
            return Ok(Outcome { remaining, before, change: None, changed_keys: Vec::new(), applied: 0, note: None });
        }
        let Loaded { name, parsed: old, mut options, choice, .. } = loaded;
        options.keep = self.args.keep;
        options.only_fixes = self.args.rules.clone();
        let fixed = lint::fix::fix(&old, &options, if self.args.risky { Safety::Unsafe } else { Safety::Safe });
        let new = fixed
            .text
            .as_deref()
            .map(|text| options.parse(text))
            .transpose()
            .with_context(|| format!("cannot fix {name}"))?;
        let (old_secrets, new_secrets) = (options.secrets_of(&old), new.as_ref().map(|new| options.secrets_of(new)));
        let result = new_secrets.as_ref().unwrap_or(&old_secrets);
        let report = Report::of_file(self.style, &name, result, &lint::sum_up(fixed.remaining));
        let trees = old.tree.as_ref().ok().zip(new.as_ref().and_then(|new| new.tree.as_ref().ok()));
        let note = trees.and_then(|(old, new)| edit_notes::lost_web_search(&options, old, new));
        let changed_keys = record::changes(&name, [&old_secrets, result], self.style);
        let diff = new_secrets.map(|new| diff::render(&name, [&old_secrets, &new], self.style.colour));
        Ok(Outcome {
            change: fixed.text.zip(diff),
            changed_keys,
            applied: fixed.applied,
            note,
            remaining: Checked { dialect: options.dialect, choice, report },
            before,
        })
    }

    /// Writes the outcome, or that of fixing the file again if it has changed since it was read.
    fn write(&self, file: &File, mut outcome: Outcome, entry: &mut Edit, output: &Output) -> Result<Outcome> {
        if outcome.change.is_none() {
            return Ok(outcome);
        }
        refuse_if_managed(&file.target, self.reader.project)?;
        let path = store::real_path(&file.target.path)?;
        let locks = FolderLocks::acquire([path.as_path()]);
        for _ in 0..ATTEMPTS {
            let Some((text, _)) = &outcome.change else { return Ok(outcome) };
            let change = Change {
                path: path.clone(),
                before: Some(outcome.before.clone()),
                after: Some(text.clone().into()),
                undoes: None,
            };
            match entry.write(&[change], &locks) {
                Err(StoreError::Changed(_)) => outcome = self.fix(file)?,
                written => {
                    written?
                        .into_iter()
                        .filter_map(|method| in_place_note(&file.target.name(), method))
                        .for_each(|note| output.note(&note));
                    return Ok(outcome);
                }
            }
        }
        Err(StoreError::Changed(path).into())
    }
}
