//! `skills`: what each skill adds to the index, and on request disable those that were never used.

pub(super) mod evidence;
mod report;
mod summary;

use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

use self::evidence::Gathered;
use super::args::{EvidenceArgs, Rates, TrialArgs};
use super::config::Config;
use super::records::Archive;
use super::survey::require_platform;
use crate::budget::skills::{self, Row};
use crate::budget::usage::Tally;
use crate::cli::advice;
use crate::cli::args::ProfileArgs;
use crate::cli::output::Output;
use crate::cli::status::{Refused, Status};
use crate::hermes::{Profile, prompt_size};
use crate::model::Home;
use crate::model::skills::{DISABLED_KEY, Skill};
use crate::project::Project;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  asmeant skills                     What each skill costs, and its use
  asmeant skills --since 90d         Recent use only
  asmeant skills --apply --measure   Disable the unused; Hermes confirms it
  asmeant skills --apply --all-profiles --pool --dry-run")]
pub struct SkillsArgs {
    #[command(flatten)]
    profiles: ProfileArgs,
    /// Show the index of this platform; use on any platform counts
    #[arg(long, value_name = "NAME", default_value = "cli")]
    platform: String,
    #[command(flatten)]
    evidence: EvidenceArgs,
    /// Show the table of skills for each of several profiles
    #[arg(long)]
    details: bool,
    /// Add the recommendation to skills.disabled, as one edit that `undo` reverts
    #[arg(long)]
    apply: bool,
    #[command(flatten)]
    trial: TrialArgs,
    #[command(flatten)]
    rates: Rates,
}

struct Survey<'h> {
    profile: &'h Profile,
    rows: Vec<Row<'h>>,
    /// All calls of tools.
    history: Tally,
    /// What could not be read, so that nothing is recommended.
    gaps: Vec<String>,
    recommended: Vec<String>,
    /// The bytes of the index, before and after the recommendation is followed.
    predicted: [u64; 2],
    measured: [Option<u64>; 2],
    is_applied: bool,
}

pub fn run(args: &SkillsArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let is_json = output.wants_json()?;
    let profiles = args.profiles.resolve()?;
    let archive = Archive::read(&profiles, &args.evidence)?;
    let gathered = evidence::of_all(&archive, args.evidence.since, project);
    let homes = Vec::from_iter(profiles.iter().map(|profile| project.home_at(&profile.home).home));
    let are_several = profiles.len() > 1;
    let shows_details = !is_json && (args.details || !are_several);
    let mut surveys = Vec::new();
    for (profile, home) in profiles.iter().zip(&homes) {
        let mut survey = Survey::take(profile, home, &archive, &gathered, args, project)?;
        survey.measured[0] = measure(profile, args)?;
        if shows_details {
            let gap = if surveys.is_empty() { "" } else { "\n" };
            output.print(&format!("{gap}{}", report::prose(&survey, args, output.style.colour)));
        }
        surveys.push(survey);
    }
    if !is_json && !shows_details {
        output.print(&summary::advice(&surveys, args, output.style.colour));
    }
    let outcome = if args.apply { apply(&mut surveys, args, project, output) } else { Ok(()) };
    if is_json {
        output.print_json(&report::json(&surveys, args));
    } else if are_several {
        output.print(&summary::table(&surveys, args, output.style.colour));
    } else {
        surveys.iter().filter_map(report::confirmation).for_each(|line| output.print(&line));
    }
    outcome.map(|()| Status::Done)
}

impl<'h> Survey<'h> {
    fn take(
        profile: &'h Profile,
        home: &'h Home,
        archive: &Archive,
        gathered: &[Gathered],
        args: &SkillsArgs,
        project: &Project,
    ) -> Result<Self> {
        let (setup, place) = (Config::read(profile, project)?.setup, archive.place_of(profile)?);
        let (records, Gathered { evidence, gaps }) = (&archive.records[place], &gathered[place]);
        let platforms = setup.platforms(records.calls.sources.iter().map(String::as_str));
        require_platform(&args.platform, &platforms, setup.release)?;
        let (history, gaps) = (archive.calls_for(records).total, gaps.clone());
        let now = jiff::Timestamp::now().as_second() as f64;
        let written = |skill: &Skill| {
            Some(skill.path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs_f64())
        };
        let rows = skills::rows(home, skills::index(home, &setup, &args.platform), evidence, now, written);
        let goes = |row: &&Row| args.evidence.floor().is_met_by(history) && gaps.is_empty() && row.is_unused();
        let mut recommended = Vec::from_iter(rows.iter().filter(goes).map(|row| row.line.skill.name()));
        recommended.sort();
        recommended.dedup();
        let before = home.skills().index_bytes(rows.iter().map(|row| &row.line));
        let after = home.skills().index_bytes(rows.iter().filter(|row| !goes(row)).map(|row| &row.line));
        let predicted = [before, after];
        Ok(Survey { profile, rows, history, gaps, recommended, predicted, measured: [None; 2], is_applied: false })
    }
}

fn measure(profile: &Profile, args: &SkillsArgs) -> Result<Option<u64>> {
    let run = || prompt_size::measure(profile, &args.platform, args.trial.time_limit());
    Ok(args.trial.measure.then(run).transpose()?.map(|measured| measured.skills_index))
}

fn apply(surveys: &mut [Survey], args: &SkillsArgs, project: &Project, output: &mut Output) -> Result<()> {
    let additions = surveys.iter().map(|survey| (survey.profile.clone(), survey.recommended.clone())).collect();
    super::add_names("skills --apply", DISABLED_KEY, additions, args.trial.dry_run, project, output)?;
    for survey in surveys.iter_mut().filter(|survey| !args.trial.dry_run && !survey.recommended.is_empty()) {
        survey.is_applied = true;
        survey.measured[1] = measure(survey.profile, args).context("the edit was made, but not measured")?;
    }
    let failed =
        surveys.iter().find(|survey| matches!(survey.measured, [Some(before), Some(after)] if after >= before));
    let Some(survey) = failed else { return Ok(()) };
    let name = &survey.profile.name;
    let undo = advice::command("undo");
    Err(Refused(format!("the skills index of `{name}` did not shrink; {undo} reverts the edit")).into())
}
