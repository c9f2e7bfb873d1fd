//! The many files of `check` and `fix`: which they are, how each is read, and the sum of their findings.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow, bail};

use super::advice;
use super::args::ProfileArgs;
use super::output::Output;
use super::releases::Releases;
use super::status::Status;
use super::{discovery, files};
use crate::lint::rules::schema::Schema;
use crate::lint::{self, Dialect};
use crate::project::{self, Choice, Loaded, Mistake, Project, ReadAs, Target};
use crate::report::{Format, Report, Style, terminal};
use crate::text::{counted, enumerate};

/// More arguments than this are not repeated in advice.
const MOST_WORDS: usize = 3;

#[derive(clap::Args, Default)]
pub struct FileArgs {
    /// Files and folders, or - for standard input [default: every profile of the Hermes install]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub profiles: ProfileArgs,
    /// Read every file as this, whatever it looks like
    #[arg(long = "as", value_name = "KIND")]
    read_as: Option<ReadAs>,
    /// Also validate against this local JSON Schema
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The path that standard input stands for
    #[arg(long, value_name = "PATH")]
    stdin_filename: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// Report only errors
    #[arg(short, long, conflicts_with = "strict")]
    quiet: bool,
}

impl FileArgs {
    /// Whether files are taken from the install, and not only from the paths that the user named.
    pub fn uses_install(&self) -> bool {
        self.paths.is_empty() || self.profiles.is_given()
    }

    /// How to run another command on the same files. Without them, it would act on the whole install.
    pub fn command(&self, command: &str) -> String {
        let mut words: Vec<String> = self.paths.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        if !self.profiles.profiles.is_empty() {
            words.extend(["-p".to_owned(), self.profiles.profiles.join(",")]);
        }
        let needs_no_quotes =
            |word: &String| word != "-" && word.chars().all(|char| char.is_alphanumeric() || "-_./,".contains(char));
        if words.len() > MOST_WORDS || !words.iter().all(needs_no_quotes) || self.read_as.is_some() {
            return format!("With the same arguments, `asmeant {command}`");
        }
        advice::command(&[&[command.to_owned()], &words[..]].concat().join(" "))
    }
}

/// A file that is not excluded.
pub struct File {
    pub target: Target,
    /// Under its `--stdin-filename`, if it is standard input.
    pub seen_as: Target,
}

/// What decides how each file is read.
pub struct Reader<'p> {
    pub project: &'p Project,
    read_as: Option<ReadAs>,
    schema: Option<Arc<Schema>>,
    is_quiet: bool,
}

pub struct FileSet<'p> {
    pub files: Vec<File>,
    pub reader: Reader<'p>,
    pub tally: Tally,
}

impl<'p> FileSet<'p> {
    pub fn new(args: &FileArgs, project: &'p Project, output: &Output) -> Result<FileSet<'p>> {
        let load = |path: &PathBuf| {
            project::load_schema(path).map(Arc::new).map_err(|error| anyhow!("{}: {error}", path.display()))
        };
        let schema = args.schema.as_ref().map(load).transpose()?;
        let reader = Reader { project, read_as: args.read_as, schema, is_quiet: args.quiet };
        let (targets, failures) = discovery::discover(&args.paths, &args.profiles, project)?;
        if targets.is_empty() && failures.is_empty() {
            bail!(
                "there is nothing to check: {}",
                if args.paths.is_empty() {
                    "no profile has a config.yaml yet"
                } else {
                    "no YAML file was found, and no file of a Hermes home"
                }
            );
        }
        let mut set = FileSet { files: Vec::new(), reader, tally: Tally::default() };
        failures.into_iter().for_each(|failure| set.tally.add(Err(failure), output));
        let mut mistakes: Vec<Arc<Mistake>> = Vec::new();
        for target in targets {
            let stand_in = args.stdin_filename.clone().filter(|_| target.is_stdin());
            let seen_as = stand_in.map_or_else(|| target.clone(), Target::of_file);
            let settings = set.reader.project.settings(&seen_as.path);
            if let Err(mistake) = &settings
                && !mistakes.iter().any(|other| Arc::ptr_eq(other, mistake))
            {
                set.tally.report.absorb(files::report_mistake(mistake, output.style));
                mistakes.push(mistake.clone());
            }
            if settings.is_ok_and(|settings| settings.excludes(&seen_as.path)) {
                set.tally.excluded += 1;
            } else {
                set.files.push(File { target, seen_as });
            }
        }
        Ok(set)
    }
}

impl Reader<'_> {
    pub fn load<'t>(&self, file: &File, bytes: &'t [u8]) -> Result<Loaded<'t>> {
        let loaded = self.project.load(&file.seen_as, bytes, self.read_as);
        let mut loaded = loaded.with_context(|| format!("cannot read {}", file.seen_as.name()))?;
        loaded.options.schemas.extend(self.schema.clone());
        loaded.options.only_errors = self.is_quiet;
        Ok(loaded)
    }
}

pub fn check(loaded: &Loaded, style: Style) -> Checked {
    let secrets = loaded.secrets();
    let mut report = Report::of_file(style, &loaded.name, &secrets, &lint::sum_up(loaded.findings(&secrets)));
    report.note = loaded.note_on_dialect().filter(|_| loaded.mistake.is_none());
    Checked { dialect: loaded.options.dialect, choice: loaded.choice.clone(), report }
}

/// The findings of one file, and what it was read as.
pub struct Checked {
    pub dialect: Dialect,
    pub choice: Choice,
    pub report: Report,
}

/// The findings so far, and how many files were read as what.
#[derive(Default)]
pub struct Tally {
    pub report: Report,
    /// Hermes configs, other Hermes files, files with the user's catalogue, and plain YAML.
    read: [usize; 4],
    releases: Releases,
    excluded: usize,
    worst_failure: Option<Status>,
}

impl Tally {
    /// One file that cannot be read does not stop the others.
    pub fn add(&mut self, result: Result<Checked>, output: &Output) {
        match result {
            Ok(Checked { dialect, choice, report }) => {
                let kind = match dialect {
                    Dialect::Hermes(_) => 0,
                    Dialect::Manifest(_) | Dialect::Document(_) => 1,
                    Dialect::Custom(_) => 2,
                    Dialect::Yaml => 3,
                };
                self.read[kind] += 1;
                if dialect.is_hermes_config() {
                    self.releases.add(choice);
                }
                self.report.absorb(report);
            }
            Err(error) => self.worst_failure = self.worst_failure.max(Some(output.error(&error))),
        }
    }

    /// Prints the findings and the summary, which ends with `advice`.
    pub fn conclude(mut self, advice: &str, strict: bool, output: &mut Output) -> Status {
        let kinds = [
            ("Hermes config", ""),
            ("other Hermes file", ""),
            ("file", " with your catalogue"),
            ("plain YAML file", ""),
        ];
        let read = self.read.iter().zip(kinds).filter(|(count, _)| **count > 0);
        let read: Vec<_> = read.map(|(&count, (noun, rest))| counted(count, noun) + rest).collect();
        let excluded = if self.excluded > 0 { format!(" ({} excluded)", self.excluded) } else { String::new() };
        // "No findings" would pass for a clean result.
        let found = if read.is_empty() && self.report.errors == 0 {
            String::new()
        } else {
            format!(": {}", self.report.tally())
        };
        let read = if read.is_empty() { "no file".to_owned() } else { enumerate(&read, "and") };
        let summary = format!("{}Checked {read}{excluded}{found}.{advice}\n", self.releases.lines());
        self.report.fields.insert("releases".into(), self.releases.to_json());
        self.report.fields.extend(output.error_field());
        let earned = if self.report.fails(strict) { Status::Failed } else { Status::Done };
        let note = self.report.note.take();
        let findings = self.report.finish(output.style.format, self.read.iter().sum());
        if output.style.format == Format::Rich {
            output.print(&(findings + &terminal::wrap(&summary, output.style.width, "", "")));
        } else {
            output.print(&findings);
            output.say_aside(&summary);
        }
        note.inspect(|note| output.note(note));
        self.worst_failure.map_or(earned, |failure| failure.max(earned))
    }
}
