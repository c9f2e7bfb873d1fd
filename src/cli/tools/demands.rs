//! What needs a toolset although the history may show no call: a job or a webhook that seldom runs, and a skill.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::records::Records;
use super::skills::evidence::{self, Gathered};
use crate::budget::advice::Demand;
use crate::budget::skills;
use crate::budget::usage::underscored;
use crate::catalog::toolsets;
use crate::model::Home;
use crate::model::skills::{Field, SKILLS};
use crate::model::toolsets::Setup;
use crate::project::Project;

pub fn of(records: &Records, of_skills: &Gathered, setup: &Setup, project: &Project) -> Vec<Demand> {
    let mut by_jobs = records.scheduled.toolsets.clone();
    by_jobs.extend(named_in(&records.scheduled.prompts, setup));
    let (mut by_routes, mut by_skills) = (BTreeSet::new(), BTreeSet::new());
    for profile in &records.profiles {
        let home = project.home_at(&profile.home).home;
        for route in evidence::webhook_routes(&home) {
            let listed = route["toolsets"].as_array().into_iter().flatten();
            by_routes.extend(listed.filter_map(Json::as_str).map(str::to_owned));
            by_routes.extend(named_in(route["prompt"].as_str().unwrap_or_default(), setup));
        }
        by_skills.extend(needed_by_skills(&home, of_skills, setup));
    }
    vec![
        Demand { reason: "a scheduled job asks for", names: by_jobs },
        Demand { reason: "a webhook's route asks for", names: by_routes },
        Demand { reason: "a skill that is in use needs", names: by_skills },
    ]
}

/// The toolsets and servers whose tools a prompt names. A name such as `memory` or `patch` is just a word there.
fn named_in(prompt: &str, setup: &Setup) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for word in prompt.split(|char: char| !char.is_ascii_alphanumeric() && char != '_') {
        if word.contains('_') {
            names.extend(owner_of(word, setup));
        }
        let Some(rest) = word.strip_prefix("mcp_") else { continue };
        let is_its_server = |server: &&String| rest.trim_start_matches('_').starts_with(&underscored(server));
        names.extend(setup.servers.iter().filter(is_its_server).cloned());
    }
    names
}

fn owner_of(tool: &str, setup: &Setup) -> Option<String> {
    toolsets::owner_on_any_release(tool, setup.release).map(|toolset| toolset.name.to_owned())
}

/// Hermes hides a skill whose required tools are gone, and all skills without the toolset `skills`.
fn needed_by_skills(home: &Home, gathered: &Gathered, setup: &Setup) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for skill in skills::in_use(home, &gathered.evidence) {
        let words = |condition| skill.front.condition(condition).map(Field::words).unwrap_or_default();
        names.insert(SKILLS.to_owned());
        names.extend(words("requires_toolsets"));
        names.extend(words("requires_tools").iter().filter_map(|tool| owner_of(tool, setup)));
    }
    names
}
