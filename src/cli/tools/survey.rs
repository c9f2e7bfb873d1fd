//! All that is known about one profile: its config, its history, the advice, and what Hermes measures.

use std::time::Duration;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use indicatif::ProgressBar;

use super::config::Config;
use super::listings::Listings;
use super::records::{Archive, Records};
use super::skills::evidence::Gathered;
use super::{ToolsArgs, demands};
use crate::budget::advice::{self, Advice};
use crate::budget::fixed::FixedPrompt;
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
    /// Whether the history meets the floor.
    pub has_evidence: bool,
    pub advice: Advice,
    /// What could not be read, so that nothing is recommended.
    pub gaps: Vec<String>,
    pub out_of_reach: Vec<String>,
    pub views: Vec<View>,
    /// On the first platform, before and after the advice is followed. Only JSON and the closing table need it.
    pub fixed: Option<[FixedPrompt; 2]>,
    pub is_applied: bool,
}

/// Platforms that have the same tools.
pub struct View {
    pub platforms: Vec<String>,
    pub sheet: Sheet,
    /// The sheet once the advice is followed.
    pub pruned: Sheet,
    /// The bytes that the catalogue expects Hermes to measure, before and after the advice is followed. Set with `before`.
    pub predicted: [u64; 2],
    pub before: Option<Measurement>,
    pub after: Option<Measurement>,
}

impl View {
    /// What following the advice takes off each request.
    pub fn saving(&self) -> Size {
        self.sheet.total().less(self.pruned.total())
    }
}

impl Survey {
    pub fn take(
        profile: Option<Profile>,
        archive: &Archive,
        of_skills: &[Gathered],
        listings: &Listings,
        args: &ToolsArgs,
        project: &Project,
    ) -> Result<Survey> {
        let place = profile.as_ref().map(|profile| archive.place_of(profile)).transpose()?;
        let (mut config, records) = match profile.as_ref().zip(place) {
            Some((profile, place)) => (Config::read(profile, project)?, &archive.records[place]),
            None => (Config::without_install(project)?, &Records::default()),
        };
        if let Some(profile) = &profile {
            config.notes.extend(records.note_for(profile));
            config.setup.server_tools = listings.tools_of(&project.home_at(&profile.home).home, &config.setup);
        }
        let (setup, Records { calls, gaps, .. }) = (&config.setup, records);
        let platforms = setup.platforms(calls.sources.iter().map(String::as_str));
        let mut usage = Usage::new(archive.calls_for(records), &setup.servers, setup.release);
        // In a pool, the servers of the other profiles are no sign that one of this profile's was renamed.
        usage.has_stray_server_calls &= Usage::new(calls, &setup.servers, setup.release).has_stray_server_calls;
        let has_evidence = args.evidence.floor().is_met_by(usage.total);
        let can_advise = has_evidence && gaps.is_empty();
        let advice = match place.filter(|_| can_advise) {
            Some(place) => {
                Advice::new(setup, &platforms, &usage, &demands::of(records, &of_skills[place], setup, project))
            }
            None => Advice::default(),
        };
        args.platforms.iter().try_for_each(|name| require_platform(name, &platforms, setup.release))?;
        let shown = if args.platforms.is_empty() { &platforms } else { &args.platforms };
        Ok(Survey {
            views: views(shown, setup, &advice.applied_to(setup)),
            out_of_reach: advice::out_of_reach(setup, &calls.sources),
            fixed: None,
            is_applied: false,
            profile,
            config,
            usage,
            has_evidence,
            advice,
            gaps: gaps.clone(),
        })
    }

    pub fn fixed_prompt(&self, project: &Project) -> Option<[FixedPrompt; 2]> {
        let (home, view) = (project.home_at(&self.profile.as_ref()?.home).home, self.views.first()?);
        let (setup, platform) = (&self.config.setup, &view.platforms[0]);
        let before = FixedPrompt::new(&home, setup, platform, &view.sheet);
        let after = || FixedPrompt::new(&home, &self.advice.applied_to(setup), platform, &view.pruned);
        Some([before, if self.advice.names.is_empty() { before } else { after() }])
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
            view.pruned = Sheet::new(&pruned, platform, breakdown.as_ref());
            view.predicted = [expected, Sheet::for_measuring(&pruned, platform)].map(|sheet| sheet.total().bytes);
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
        let [sheet, pruned] = [setup, pruned].map(|setup| Sheet::new(setup, platform, None));
        let rows: Vec<_> =
            sheet.rows.iter().map(|row| (row.name.clone(), row.state.name(), row.tools.clone())).collect();
        let view = views.entry((rows, pruned.total().ceiling)).or_insert_with(|| View {
            platforms: Vec::new(),
            sheet,
            pruned,
            predicted: [0; 2],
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
