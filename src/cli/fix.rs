//! `fix`: file by file, and one entry for `undo`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail};

use super::advice;
use super::edit_notes;
use super::file_set::{self, Checked, File, FileArgs, FileSet, Reader};
use super::output::Output;
use super::record::{self, Record};
use super::status::Status;
use super::writing::{ATTEMPTS, in_place_note, open_store, refuse_if_managed};
use crate::lint::fix::Fixed;
use crate::lint::rules::plaintext_secret;
use crate::lint::{self, Keep, Options, Safety};
use crate::model::document::DOTENV;
use crate::parallel;
use crate::project::{Loaded, Project, Target, display};
use crate::registry;
use crate::report::{Report, Style, diff};
use crate::store::{self, Change, Edit, FolderLocks, StoreError, Together};
use crate::text::counted;
use crate::yaml::Parsed;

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
    dotenv: Option<DotenvChange>,
}

/// The `.env` to which a config's secrets move. The two are written together.
struct DotenvChange {
    /// Real.
    path: PathBuf,
    before: Option<Vec<u8>>,
    after: String,
    diff: String,
    changed_keys: Vec<serde_json::Value>,
    /// The fixes of its own that `after` has too, since `undo` restores each file from one backup.
    applied: usize,
}

impl Outcome {
    fn changes(&self, path: &Path) -> Vec<Change> {
        let change = |path: &Path, before, after: &str| Change {
            path: path.to_owned(),
            before,
            after: Some(after.into()),
            undoes: None,
        };
        // In this order, Hermes never meets a reference without its variable.
        let dotenv =
            self.dotenv.iter().filter(|it| it.is_change()).map(|it| change(&it.path, it.before.clone(), &it.after));
        dotenv.chain(self.change.iter().map(|(text, _)| change(path, Some(self.before.clone()), text))).collect()
    }
}

impl DotenvChange {
    fn is_change(&self) -> bool {
        self.before.as_deref() != Some(self.after.as_bytes())
    }
}

pub fn run(args: &FixArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let FileSet { files, reader, mut tally } = FileSet::new(&args.files, project, output)?;
    if files.iter().any(|file| file.target.is_stdin()) && !args.dry_run {
        bail!("standard input cannot be written; name a file, or pass --dry-run");
    }
    let mut store = (!args.dry_run && store::has_unfinished_edit()).then(|| open_store(output)).transpose()?;
    let real_dotenv = |file: &File| store::real_path(&file.target.path).ok();
    let dotenvs = files.iter().filter(|file| args.risky && file.target.path.ends_with(DOTENV)).filter_map(real_dotenv);
    let fixer = Fixer { args, reader: &reader, style: output.style, dotenvs: dotenvs.collect() };
    let mut outcomes = parallel::map(&files, |file| fixer.fix(file));
    let joined: HashSet<_> =
        outcomes.iter().flatten().filter_map(|it| Some(it.dotenv.as_ref()?.path.clone())).collect();
    for (file, outcome) in files.iter().zip(&mut outcomes).filter(|(file, _)| file.target.path.ends_with(DOTENV)) {
        if let Ok(outcome) = outcome
            && real_dotenv(file).is_some_and(|path| joined.contains(&path))
        {
            outcome.change = None;
        }
    }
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
        if let Ok(Outcome { change: Some((_, diff)), applied: count, note, changed_keys, dotenv, .. }) = &outcome {
            record.changes.extend(changed_keys.clone());
            notes.extend(note.clone());
            output.print_for_people(diff);
            (applied, changed) = (applied + count, changed + 1);
            if let Some(dotenv) = dotenv.as_ref().filter(|dotenv| dotenv.is_change()) {
                record.changes.extend(dotenv.changed_keys.clone());
                output.print_for_people(&dotenv.diff);
                (applied, changed) = (applied + dotenv.applied, changed + 1);
            }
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
        (_, false) => format!("Applied {fixes}; {} takes that back.\n", advice::command("undo")),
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
    /// The real paths of those among the files.
    dotenvs: HashSet<PathBuf>,
}

impl Fixer<'_> {
    fn fix(&self, file: &File) -> Result<Outcome> {
        let before = file.target.read()?;
        let loaded = self.reader.load(file, &before)?;
        // Under settings with a mistake, it is not known whether the file is excluded.
        if !loaded.is_utf8() || loaded.mistake.is_some() {
            let remaining = file_set::check(&loaded, self.style);
            return Ok(Outcome {
                remaining,
                before,
                change: None,
                changed_keys: Vec::new(),
                applied: 0,
                note: None,
                dotenv: None,
            });
        }
        let Loaded { name, parsed: old, mut options, choice, .. } = loaded;
        self.apply_arguments(&mut options);
        let mut fixed = lint::fix::fix(&old, &options, if self.args.risky { Safety::Unsafe } else { Safety::Safe });
        let dotenv = self.move_keys(&old, &mut options, &mut fixed);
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
            dotenv,
        })
    }

    fn apply_arguments(&self, options: &mut Options) {
        options.keep = self.args.keep;
        options.only_fixes = self.args.rules.clone();
    }

    /// Adds the moves of secrets to what is `fixed` of a config. They are left out if its `.env` is excluded, or is no text.
    fn move_keys(&self, old: &Parsed, options: &mut Options, fixed: &mut Fixed) -> Option<DotenvChange> {
        let has_secret = fixed.remaining.iter().any(|finding| finding.rule.name == plaintext_secret::RULE.name);
        if !self.args.risky || !has_secret || !options.home.dotenv_takes_secrets() {
            return None;
        }
        let target = Target::of_file(options.home.path_of(DOTENV)?);
        let (path, before) = (store::real_path(&target.path).ok()?, store::read_if_exists(&target.path).ok()?);
        self.reader.project.settings(&target.path).ok().filter(|settings| !settings.excludes(&target.path))?;
        let file = File { seen_as: target.clone(), target };
        let mut loaded = self.reader.load(&file, before.as_deref().unwrap_or_default()).ok().filter(Loaded::is_utf8)?;
        self.apply_arguments(&mut loaded.options);
        let own = self.dotenvs.contains(&path).then(|| lint::fix::fix(&loaded.parsed, &loaded.options, Safety::Unsafe));
        let base = own.as_ref().and_then(|own| own.text.as_deref()).unwrap_or(loaded.parsed.source);

        let config = options.parse(fixed.text.as_deref().unwrap_or(old.source)).ok()?;
        let moved = lint::fix::move_keys(config.tree.as_ref().ok()?, options, &lint::diagnose(&config, options), base)?;
        let new = Parsed::not_yaml(&moved.dotenv);
        let versions = [&loaded.secrets(), &loaded.options.secrets_of(&new)];
        let diff = diff::render(&loaded.name, versions, self.style.colour);
        let changed_keys = record::changes(&loaded.name, versions, self.style);

        options.home = moved.home;
        let mut remaining = lint::diagnose(&options.parse(&moved.config).ok()?, options);
        remaining.iter_mut().for_each(|finding| finding.fix = None);
        *fixed = Fixed { text: Some(moved.config), applied: fixed.applied + moved.count, remaining };
        let applied = own.map_or(0, |own| own.applied);
        Some(DotenvChange { path, before: before.clone(), after: moved.dotenv.clone(), diff, changed_keys, applied })
    }

    /// Writes the outcome, or that of fixing the file again if it has changed since it was read.
    fn write(&self, file: &File, mut outcome: Outcome, entry: &mut Edit, output: &Output) -> Result<Outcome> {
        if outcome.change.is_none() {
            return Ok(outcome);
        }
        refuse_if_managed(&file.target, self.reader.project)?;
        let path = store::real_path(&file.target.path)?;
        let locks = FolderLocks::acquire(outcome.dotenv.iter().map(|it| it.path.as_path()).chain([path.as_path()]));
        for _ in 0..ATTEMPTS {
            let changes = outcome.changes(&path);
            if changes.is_empty() {
                return Ok(outcome);
            }
            match entry.write(&changes, &locks) {
                Err(StoreError::Changed(_)) => outcome = self.fix(file)?,
                written => {
                    let name =
                        |change: &Change| if change.path == path { file.target.name() } else { display(&change.path) };
                    changes
                        .iter()
                        .zip(written?)
                        .filter_map(|(change, method)| in_place_note(&name(change), method))
                        .for_each(|note| output.note(&note));
                    return Ok(outcome);
                }
            }
        }
        Err(StoreError::Changed(path).into())
    }
}
