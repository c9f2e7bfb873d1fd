//! The list of skills in the system prompt (`build_skills_system_prompt`).

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::offer::{self, ELLIPSIS, SESSION_PLATFORMS};
use super::{Field, FrontMatter, Library, Skill, Tier};
use crate::catalog::Quirk;

const TAGS: &str = "<available_skills>\n</available_skills>";
/// Without one of these, a session has no index.
const SKILL_TOOLS: [&str; 3] = ["skill_manage", "skill_view", "skills_list"];
/// Hermes detects these, and takes any other for present.
const SPECIAL_ENVIRONMENTS: [&str; 3] = ["docker", "kanban", "s6"];

/// What the index depends on besides the skills.
#[derive(Default)]
pub struct Session {
    pub platform: String,
    pub tools: BTreeSet<String>,
    pub toolsets: BTreeSet<String>,
    /// The platform's list in `skills.platform_disabled`.
    pub disabled: FxHashSet<String>,
}

pub struct Line<'h> {
    pub skill: &'h Skill,
    pub category: &'h str,
    pub name: String,
    pub description: String,
}

impl Line<'_> {
    pub fn bytes(&self) -> u64 {
        line_bytes("    - ", &self.name, &self.description)
    }
}

fn line_bytes(margin: &str, name: &str, description: &str) -> u64 {
    let colon = if description.is_empty() { "" } else { ": " };
    [margin, name, colon, description, "\n"].iter().map(|part| part.len() as u64).sum()
}

impl Library {
    /// The lines for a session on this operating system, outside a container or a kanban task.
    pub fn index(&self, session: &Session) -> Vec<Line<'_>> {
        if !SKILL_TOOLS.iter().any(|tool| session.tools.contains(*tool)) {
            return Vec::new();
        }
        let is_on = |skill: &&Skill| {
            let is_off_here = session.disabled.contains(&skill.name()) || session.disabled.contains(skill.folder());
            !self.is_disabled(skill) && !is_off_here && self.suits(&skill.front, session)
        };
        let (mut lines, mut names, mut listed) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
        for skill in self.all().filter(is_on) {
            let Some(name) = self.listed_name(skill) else { continue };
            let category = match skill.place.rsplit_once('/') {
                Some((category, _)) => category,
                None if skill.place.is_empty() => "general",
                None => &skill.place,
            };
            let is_first = names.insert(name.clone());
            if (is_first || skill.tier == Tier::Profile) && listed.insert((category, name.clone())) {
                let whole = skill.front.description();
                let description = offer::kept_part(&whole).map_or(whole.clone(), |kept| format!("{kept}{ELLIPSIS}"));
                lines.push(Line { skill, category, name, description });
            }
        }
        lines
    }

    /// The bytes from `<available_skills>` to its end, which `hermes prompt-size` calls the skills index.
    pub fn index_bytes<'l>(&self, lines: impl IntoIterator<Item = &'l Line<'l>>) -> u64 {
        let (mut categories, mut bytes) = (FxHashSet::default(), 0);
        for line in lines {
            bytes += line.bytes();
            if categories.insert(line.category) {
                let description = self.categories.get(line.category).map_or("", String::as_str);
                bytes += line_bytes("  ", line.category, description) + u64::from(description.is_empty());
            }
        }
        if bytes == 0 { 0 } else { bytes + TAGS.len() as u64 }
    }

    /// `None` for one that another hides.
    fn listed_name(&self, skill: &Skill) -> Option<String> {
        let name = skill.name();
        if !self.release.has(Quirk::SkillFoldersAreRanked) {
            return Some(name);
        }
        let mut rivals = self.contenders(&name);
        rivals.retain(|rival| !rival.is_flat);
        match rivals[..] {
            [] => Some(name),
            [winner] => (winner.path == skill.path).then_some(name),
            _ => {
                (rivals[0].tier == skill.tier && self.contenders(&skill.place).len() == 1).then(|| skill.place.clone())
            }
        }
    }

    fn suits(&self, front: &FrontMatter, session: &Session) -> bool {
        let system = match std::env::consts::OS {
            "macos" => "darwin",
            "windows" => "win32",
            other => other,
        };
        let words = |field: Option<&Field>| field.map(Field::words).unwrap_or_default();
        let is_special = |word: &String| SPECIAL_ENVIRONMENTS.contains(&word.to_lowercase().trim());
        let environments = words(front.get("environments"));
        let platforms = words(front.condition(SESSION_PLATFORMS));
        let is_for_platform = platforms.is_empty()
            || !self.release.has(Quirk::SkillsKnowSessionPlatforms)
            || platforms.iter().any(|platform| platform.eq_ignore_ascii_case(&session.platform));
        // A bare name is taken letter by letter, and so matches nothing.
        let matches = |condition: &str, present: &BTreeSet<String>| -> Vec<bool> {
            let field = front.condition(condition);
            let is_list = field.is_some_and(|field| field.value.is_collection());
            words(field).iter().map(|name| is_list && present.contains(name)).collect()
        };
        let required = [matches("requires_toolsets", &session.toolsets), matches("requires_tools", &session.tools)];
        let replaced =
            [matches("fallback_for_toolsets", &session.toolsets), matches("fallback_for_tools", &session.tools)];
        offer::runs_on(front, system)
            && (environments.is_empty() || !environments.iter().all(is_special))
            && is_for_platform
            && !required.concat().contains(&false)
            && !replaced.concat().contains(&true)
    }
}
