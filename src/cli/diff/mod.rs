//! `diff`.

mod git;
mod output;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::args::ProfileArgs;
use super::output::Output;
use super::status::{Refused, Status};
use super::writing;
use crate::catalog::{Release, Version};
use crate::compare::{self, Change, ToolChange, View};
use crate::parallel;
use crate::project::{Loaded, Project, ReadAs, Reason, Target};

#[derive(clap::Args)]
pub struct DiffArgs {
    /// Two configs; or with --to or --rev, any number. --rev takes folders too
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    profiles: ProfileArgs,
    /// Compare this git revision with the working tree; it runs git
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// Show what an upgrade to this release changes
    #[arg(long, value_name = "RELEASE", conflicts_with = "rev")]
    to: Option<Version>,
    /// Read the files as this, whatever they look like
    #[arg(long = "as", value_name = "KIND")]
    read_as: Option<ReadAs>,
    /// Exit with 1 if anything differs
    #[arg(long)]
    exit_code: bool,
}

/// One of the two things that are compared.
#[derive(Clone)]
struct Side {
    name: String,
    target: Target,
    bytes: Vec<u8>,
    /// In place of the release that the file would be judged for.
    release: Option<Version>,
}

struct Comparison {
    old: String,
    new: String,
    changes: Vec<Change>,
    tools: Vec<ToolChange>,
    /// The file's whole folder was deleted, so no agent is left to compare.
    is_gone: bool,
}

impl Comparison {
    fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.tools.is_empty() && !self.is_gone
    }
}

pub fn run(args: &DiffArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let wants_json = output.wants_json()?;
    let (mut comparisons, mut status) = (Vec::new(), Status::Done);
    for result in parallel::map(&pairs(args)?, |pair| compare(pair, args, project)) {
        match result {
            Ok(comparison) => comparisons.extend(comparison),
            // 1 means "they differ" here.
            Err(error) => status = output.error(&error).max(Status::CouldNotRun),
        }
    }
    if status == Status::Done || !comparisons.is_empty() {
        match wants_json {
            true => output.print_json(&output::to_json(&comparisons)),
            false => output.print(&output::render(&comparisons, output.style)),
        }
    }
    let differs = args.exit_code && !comparisons.iter().all(Comparison::is_empty);
    Ok(status.max(if differs { Status::Failed } else { Status::Done }))
}

fn pairs(args: &DiffArgs) -> Result<Vec<[Side; 2]>> {
    let mut targets = Vec::from_iter(args.paths.iter().cloned().map(Target::of_file));
    if args.profiles.is_given() || (targets.is_empty() && args.to.is_some()) {
        targets.splice(..0, args.profiles.resolve()?.into_iter().map(Target::of_profile));
    }
    if let Some(revision) = &args.rev {
        if targets.is_empty() {
            targets.push(Target::of_file(".".into()));
        }
        return Ok(targets.iter().map(|target| git::changed(target, revision)).collect::<Result<Vec<_>>>()?.concat());
    }
    let read = |target: Target| {
        Ok(Side { name: target.title(), bytes: target.read_if_exists()?.unwrap_or_default(), target, release: None })
    };
    let sides = targets.into_iter().map(read).collect::<Result<Vec<Side>>>()?;
    match (args.to, sides.as_slice()) {
        (Some(_), _) => Ok(sides.into_iter().map(|side| [side.clone(), Side { release: args.to, ..side }]).collect()),
        (None, [first, others @ ..]) if !others.is_empty() => {
            Ok(others.iter().map(|other| [first.clone(), other.clone()]).collect())
        }
        _ => bail!("name two things to compare: `-p A,B`, two files, `--rev REV` or `--to RELEASE`"),
    }
}

/// `None` for a file of a repository that is no Hermes config.
fn compare([old, new]: &[Side; 2], args: &DiffArgs, project: &Project) -> Result<Option<Comparison>> {
    let mut before = project.load_strictly(&old.target, &old.bytes, args.read_as)?;
    let mut after = project.load_strictly(&new.target, &new.bytes, args.read_as)?;
    let is_hermes = [&before, &after].iter().any(|side| side.options.dialect.is_hermes_config());
    if !is_hermes && args.rev.is_some() && !args.paths.contains(&new.target.path) {
        return Ok(None);
    }
    if args.rev.is_some() && !new.target.path.with_file_name(".").exists() {
        let (old, new) = (old.name.clone(), new.name.clone());
        return Ok(Some(Comparison { old, new, changes: Vec::new(), tools: Vec::new(), is_gone: true }));
    }
    // A copy under another name is the same kind of file, and so is one that does not exist yet.
    if args.read_as.is_none() && (is_hermes || args.to.is_some()) {
        for (loaded, side) in [(&mut before, old), (&mut after, new)] {
            if !loaded.options.dialect.is_hermes_config() {
                *loaded = project.load_strictly(&side.target, &side.bytes, Some(ReadAs::Hermes))?;
            }
        }
    }
    let (known_before, known_after) = (before.choice.release, after.choice.release);
    match (new.release, &before.choice.reason, &after.choice.reason) {
        (Some(_), Reason::Nothing, _) => {
            bail!("nothing says which Hermes reads {} now; name it with `--hermes-version`", before.name)
        }
        (Some(release), ..) => after = judged_for(after, Release::named(release))?,
        // A file without a stamp is taken to run where the other does.
        (None, Reason::Nothing, _) => before = judged_for(before, known_after)?,
        (None, _, Reason::Nothing) => after = judged_for(after, known_before)?,
        _ => {}
    }
    for (loaded, side) in [(&before, old), (&after, new)] {
        if loaded.parsed.tree.is_err() {
            return Err(Refused(writing::in_doubt(&side.name, &side.target)).into());
        }
    }
    let secrets = [&before, &after].map(Loaded::secrets);
    let views = [View::new(&secrets[0], &before.options), View::new(&secrets[1], &after.options)];
    let releases = views.each_ref().map(|view| view.effective.release.newest());
    let name = |side: &Side, release| match releases[0] == releases[1] && new.release.is_none() {
        true => side.name.clone(),
        false => format!("{} on Hermes {release}", side.name),
    };
    Ok(Some(Comparison {
        old: name(old, releases[0]),
        new: name(new, releases[1]),
        changes: compare::between(&views[0], &views[1]),
        tools: compare::tool_changes(&views[0], &views[1]),
        is_gone: false,
    }))
}

fn judged_for(mut loaded: Loaded, release: Release) -> Result<Loaded> {
    (loaded.options.hermes_version, loaded.options.found_release) = (None, Some(release));
    if loaded.is_utf8() {
        loaded.parsed = loaded.options.parse(loaded.parsed.source).context("cannot read it again")?;
    }
    Ok(loaded)
}
