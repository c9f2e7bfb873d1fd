//! All that is known about one profile: its config, its history, the advice, and what Hermes measures.

use std::time::Duration;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use indicatif::ProgressBar;

use super::ToolsArgs;
use super::config::Config;
use super::records::{Archive, Records};
use crate::budget::advice::{self, Advice};
use crate::budget::sheet::{Sheet, Size};
use crate::budget::usage::Usage;
use crate::catalog::{Release, toolsets};
use crate::hermes::Profile;
use crate::hermes::prompt_size::{self, Measurement};
use crate::lint::closest;
use crate::model::toolsets::Setup;
use crate::project::Project;

pub struct Survey {
    /// `None` without an install, when the defaults of Hermes are shown.
    pub profile: Option<Profile>,
    pub config: Config,
    pub usage: Usage,
    pub advice: Advice,
    /// What could not be read, so that nothing is recommended.
    pub gaps: Vec<String>,
    pub out_of_reach: Vec<String>,
    pub views: Vec<View>,
    pub is_applied: bool,
}

/// Platforms that have the same tools.
pub struct View {
    pub platforms: Vec<String>,
    pub sheet: Sheet,
    /// What following the advice takes off each request.
    pub saving: Size,
    /// The bytes that the catalogue expects Hermes to measure, before and after the advice is followed.
    pub predicted: [u64; 2],
    pub before: Option<Measurement>,
    pub after: Option<Measurement>,
}

impl Survey {
    pub fn take(profile: Option<Profile>, archive: &Archive, args: &ToolsArgs, project: &Project) -> Result<Survey> {
        let (mut config, Records { calls, scheduled, gaps, notes, .. }) = match &profile {
            Some(profile) => (Config::read(profile, project)?, archive.records_of(profile)?),
            None => (Config::without_install(project)?, Records::default()),
        };
        config.notes.extend(notes);
        let setup = &config.setup;
        let platforms = setup.platforms(calls.sources.iter().map(String::as_str));
        let usage = Usage::new(&calls, &setup.servers, setup.release);
        let advice =
            if gaps.is_empty() { Advice::new(setup, &platforms, &usage, &scheduled) } else { Advice::default() };
        args.platforms.iter().try_for_each(|name| require_platform(name, &platforms, setup.release))?;
        let shown = if args.platforms.is_empty() { &platforms } else { &args.platforms };
        Ok(Survey {
            views: views(shown, setup, &advice.applied_to(setup)),
            out_of_reach: advice::out_of_reach(setup, &calls.sources),
            is_applied: false,
            profile,
            config,
            usage,
            advice,
            gaps,
        })
    }

    /// Measures one platform of each view, as the config is now.
    pub fn measure(&mut self, limit: Duration) -> Result<()> {
        let Some(profile) = &self.profile else { return Ok(()) };
        let (setup, pruned) = (&self.config.setup, self.advice.applied_to(&self.config.setup));
        for view in &mut self.views {
            let platform = &view.platforms[0];
            let spinner = ProgressBar::new_spinner().with_message("Measuring with hermes prompt-size");
            spinner.enable_steady_tick(Duration::from_millis(100));
            let measured = prompt_size::measure(profile, platform, limit);
            spinner.finish_and_clear();
            let measured = measured?;
            if self.is_applied {
                view.after = Some(measured);
                continue;
            }
            let expected = Sheet::for_measuring(setup, platform);
            let breakdown = measured.breakdown.clone().map(|breakdown| expected.without_search(breakdown));
            view.sheet = Sheet::new(setup, platform, breakdown.as_ref());
            view.saving = view.sheet.total().less(Sheet::new(&pruned, platform, breakdown.as_ref()).total());
            view.before = Some(measured);
        }
        Ok(())
    }

    pub fn gap_remark(&self) -> Option<String> {
        let gaps = self.gaps.join(" and ");
        (!gaps.is_empty()).then(|| format!("Nothing is recommended, since {gaps} cannot be read and may show a use."))
    }

    /// Whether the schemas were measured before and after, and are no smaller.
    pub fn failed_to_shrink(&self) -> bool {
        let pairs = || self.views.iter().filter_map(|view| view.before.as_ref().zip(view.after.as_ref()));
        pairs().next().is_some() && !pairs().any(|(before, after)| after.schemas < before.schemas)
    }
}

fn views(platforms: &[String], setup: &Setup, pruned: &Setup) -> Vec<View> {
    let mut views = IndexMap::new();
    for platform in platforms {
        let sheet = Sheet::new(setup, platform, None);
        let [before, after] = [sheet.total(), Sheet::new(pruned, platform, None).total()];
        let rows: Vec<_> =
            sheet.rows.iter().map(|row| (row.name.clone(), row.state.name(), row.tools.clone())).collect();
        let view = views.entry((rows, after.ceiling)).or_insert_with(|| View {
            platforms: Vec::new(),
            sheet,
            saving: before.less(after),
            predicted: [setup, pruned].map(|setup| Sheet::for_measuring(setup, platform).total().bytes),
            before: None,
            after: None,
        });
        view.platforms.push(platform.clone());
    }
    views.into_values().collect()
}

pub fn require_platform(name: &str, of_profile: &[String], release: Release) -> Result<()> {
    let known =
        || of_profile.iter().map(String::as_str).chain(toolsets::platforms(release).map(|name| -> &str { name }));
    if known().any(|known| known == name) {
        return Ok(());
    }
    match closest(name, known()) {
        Some(meant) => bail!("there is no platform `{name}`; did you mean `{meant}`?"),
        None => bail!("there is no platform `{name}`; leave out `--platform` to see those of the profile"),
    }
}
