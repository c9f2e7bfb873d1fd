//! `tools`: survey the profiles, and on request disable what was never called and measure the effect.

mod args;
mod config;
mod demands;
mod json;
mod listings;
mod prose;
mod records;
pub mod skills;
mod summary;
mod survey;
mod table;

use anyhow::{Context, Result};
pub use args::ToolsArgs;
use listings::Listings;
use records::Archive;
use survey::Survey;

use super::args::EditArgs;
use super::editor;
use super::output::Output;
use super::status::{Refused, Status};
use crate::cli::advice;
use crate::hermes::{InstallError, Profile};
use crate::key::input::{Arguments, ValueType};
use crate::key::request::{Action, Request};
use crate::model::toolsets::DISABLED_KEY;
use crate::project::{Project, Target};
use crate::report::{Format, terminal};
use crate::secret;
use crate::yaml::KeyPath;

pub fn run(args: &ToolsArgs, project: &Project, output: &mut Output) -> Result<Status> {
    let is_json = output.wants_json()?;
    let colour = output.style.colour;
    let (listings, profiles) = (Listings::read(&args.mcp_tools)?, profiles(args, output)?);
    let archive = Archive::read(&Vec::from_iter(profiles.iter().flatten().cloned()), &args.evidence)?;
    let of_skills = skills::evidence::of_all(&archive, args.evidence.since, project);
    let (are_several, mut surveys) = (profiles.len() > 1, Vec::new());
    let shows_details = !is_json && (args.details || !are_several);
    for profile in profiles {
        let mut survey = Survey::take(profile, &archive, &of_skills, &listings, args, project)?;
        if args.trial.measure {
            survey.measure(args.trial.time_limit())?;
        }
        if is_json || are_several {
            survey.fixed = survey.fixed_prompt(project);
        }
        if shows_details {
            let gap = if surveys.is_empty() { "" } else { "\n" };
            output.print(&format!("{gap}{}", prose::survey(&survey, args, colour)));
        }
        survey.config.notes.iter().for_each(|note| output.note(note));
        surveys.push(survey);
    }
    let is_enabled = |server: &&String| surveys.iter().any(|survey| survey.config.setup.servers.contains(*server));
    if let Some(server) = listings.0.keys().find(|server| !is_enabled(server)) {
        anyhow::bail!(
            "no chosen profile has an enabled MCP server `{server}`; `--mcp-tools` takes its key in `mcp_servers`"
        );
    }
    if !is_json && !shows_details {
        output.print(&summary::advice(&surveys, args, colour));
    }
    let outcome = if args.apply {
        apply(&mut surveys, args, project, output).and_then(|()| confirm(&mut surveys, args))
    } else {
        Ok(())
    };
    if is_json {
        output.print_json(&json::document(&surveys, args));
    }
    if shows_details {
        surveys.iter().for_each(|survey| output.print(&prose::confirmation(survey, args.rates, colour)));
    }
    if are_several && !is_json {
        output.print(&summary::table(&surveys, colour));
    }
    outcome.map(|()| Status::Done)
}

/// Without an install there are still the toolsets to list, as a profile of `None`.
fn profiles(args: &ToolsArgs, output: &Output) -> Result<Vec<Option<Profile>>> {
    let needs_install = args.profiles.is_given() || args.apply || args.trial.measure;
    match args.profiles.resolve() {
        Ok(profiles) => Ok(profiles.into_iter().map(Some).collect()),
        Err(error) => match error.downcast_ref() {
            Some(InstallError::NotFound(home)) if needs_install => {
                anyhow::bail!("there is no Hermes install at {}; set HERMES_HOME", home.display())
            }
            Some(InstallError::NotFound(home)) => {
                output.note(&format!("there is no Hermes install at {}; HERMES_HOME names another", home.display()));
                Ok(vec![None])
            }
            _ => Err(error),
        },
    }
}

fn apply(surveys: &mut [Survey], args: &ToolsArgs, project: &Project, output: &mut Output) -> Result<()> {
    let mut additions = Vec::new();
    for survey in surveys.iter().filter(|survey| !survey.advice.names.is_empty()) {
        if let Some(obstacle) = &survey.config.obstacle {
            return Err(Refused(format!("nothing was changed: {obstacle}")).into());
        }
        additions.extend(survey.profile.clone().map(|profile| (profile, survey.advice.names.clone())));
    }
    add_names("tools --apply", DISABLED_KEY, additions, args.trial.dry_run, project, output)?;
    for survey in surveys {
        survey.is_applied = !args.trial.dry_run && !survey.advice.names.is_empty();
    }
    Ok(())
}

/// Adds names to a list in each profile's config, as one edit.
fn add_names(
    title: &str,
    key: [&str; 2],
    additions: Vec<(Profile, Vec<String>)>,
    dry_run: bool,
    project: &Project,
    output: &mut Output,
) -> Result<()> {
    let mut jobs = Vec::new();
    for (profile, texts) in additions.into_iter().filter(|(_, names)| !names.is_empty()) {
        let action = Action::Add(Arguments { texts, forced: Some(ValueType::String) });
        jobs.push((Target::of_profile(profile), Request { key: KeyPath::from_names(key), action }));
    }
    if jobs.is_empty() {
        output.note("there is nothing to apply");
        return Ok(());
    }
    output.print_for_people("\n");
    let outcome = editor::perform(title, &jobs, &EditArgs { dry_run, ..EditArgs::default() }, project, output)?;
    // The JSON of these commands is one document, and has no place for findings.
    if output.style.format != Format::Json {
        output.print(&outcome.findings.finish(output.style.format, jobs.len()));
    }
    outcome.notes.iter().for_each(|note| output.note(note));
    outcome.refusal.map_or(Ok(()), |reason| Err(Refused(reason).into()))
}

/// Has Hermes measure the edited profiles again.
fn confirm(surveys: &mut [Survey], args: &ToolsArgs) -> Result<()> {
    for survey in surveys.iter_mut().filter(|survey| args.trial.measure && survey.is_applied) {
        survey.measure(args.trial.time_limit()).context("the edit was made, but not measured")?;
    }
    let failed = surveys.iter().find(|survey| survey.failed_to_shrink());
    let Some((survey, profile)) = failed.and_then(|survey| Some((survey, survey.profile.as_ref()?))) else {
        return Ok(());
    };
    let reason = if survey.views.iter().any(|view| view.predicted[1] < view.predicted[0]) {
        "the installed Hermes may read its toolsets from elsewhere"
    } else {
        "what was disabled is unavailable here, or left out by `prompt-size` as MCP servers and `cronjob` are"
    };
    let undo = advice::command("undo");
    Err(Refused(format!("the schemas of `{}` did not shrink: {reason}; {undo} reverts the edit", profile.name)).into())
}

/// Text that holds names from a config or a history, made fit for a terminal.
fn shown(text: &str) -> String {
    terminal::escape(&secret::scrub(text)).into_owned()
}

fn json_of(text: &str) -> Option<serde_json::Value> {
    serde_json::from_str(text.trim_start_matches(crate::text::BOM)).ok()
}

fn timestamp(seconds: Option<f64>) -> Option<jiff::Timestamp> {
    jiff::Timestamp::from_second(seconds? as i64).ok()
}

/// The local day of a time in Unix seconds.
fn date(seconds: Option<f64>) -> Option<String> {
    Some(timestamp(seconds)?.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d").to_string())
}
