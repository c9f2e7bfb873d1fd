//! What `skill_view` makes of a name. Jobs, channels and slash commands all load skills through it.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::{Library, Skill, offer};
use crate::catalog::{Quirk, Release};
use crate::model::Home;

pub enum Lookup<'h> {
    Loads(&'h Skill),
    /// `skills.disabled` lists it.
    Disabled(&'h Skill),
    /// Its `platforms` name no operating system.
    Unsupported(&'h Skill),
    /// Several answer to the name, and Hermes refuses to choose.
    Ambiguous(Vec<&'h Skill>),
    /// Worth a finding only in a live home.
    Missing,
    /// It may be a plugin's, or lie in a folder that cannot be seen from here.
    Unknown,
}

impl Home {
    /// Whether a skill loads under this name, which may also be its folder's, or its path below `skills`.
    pub fn find_skill(&self, name: &str) -> Lookup<'_> {
        let (library, name) = (self.skills(), name.trim());
        let found = library.contenders(name);
        match found[..] {
            [] if name.contains(':') || library.has_unseen || Path::new(name).is_absolute() => Lookup::Unknown,
            [] if name.starts_with('~') || library.is_unscanned_path(self, name) => Lookup::Unknown,
            [] => Lookup::Missing,
            [skill] if offer::runs_nowhere(&skill.front) => Lookup::Unsupported(skill),
            [skill] if library.disabled.contains(&skill.name()) => Lookup::Disabled(skill),
            [skill] => Lookup::Loads(skill),
            _ => Lookup::Ambiguous(found),
        }
    }
}

impl Library {
    /// Every file that answers to a name, once.
    pub fn answering(&self, name: &str) -> Vec<&Skill> {
        let as_path = name.trim_matches('/').replacen(':', "/", 1);
        let mut seen = FxHashSet::default();
        let indices = [name, &as_path].into_iter().filter_map(|alias| self.by_alias.get(alias)).flatten();
        indices.map(|&index| &self.files[index]).filter(|skill| seen.insert(skill.real.as_os_str())).collect()
    }

    /// Those of them that are left once Hermes has ranked them.
    pub fn contenders(&self, name: &str) -> Vec<&Skill> {
        let mut found = self.answering(name);
        if self.release.has(Quirk::SkillFoldersAreRanked) {
            let top = found.iter().map(|skill| skill.tier).min();
            found.retain(|skill| Some(skill.tier) == top);
        }
        let are_copies = found.windows(2).all(|pair| (pair[0].root, pair[0].digest) == (pair[1].root, pair[1].digest));
        if are_copies && self.release.has(Quirk::SkillCopiesAreRanked) {
            let depth = |skill: &Skill| (skill.is_flat, skill.place.matches('/').count());
            let least = found.iter().map(|skill| depth(skill)).min();
            found.retain(|skill| Some(depth(skill)) == least);
        }
        found
    }

    /// A path is tried as it stands, also where no scan goes.
    fn is_unscanned_path(&self, home: &Home, name: &str) -> bool {
        let exists = |path: String| self.roots.folders.iter().any(|root| home.entry(&root.path.join(&path)).is_some());
        exists(format!("{name}/SKILL.md")) || exists(format!("{}.md", name.trim_end_matches(".md")))
    }
}

/// Whether `skill_view` turns a name down unseen, taking it for an absolute path or for a plugin's.
pub fn is_refused_name(name: &str) -> bool {
    let is_plugin = |prefix: &str| {
        prefix.len() > 1 && prefix.chars().all(|char| char.is_ascii_alphanumeric() || "-_".contains(char))
    };
    name.starts_with('/') || name.split_once(':').is_some_and(|(prefix, _)| !is_plugin(prefix))
}

/// The slash command of a skill, without the slash. It may be empty.
pub fn command_of(name: &str, release: Release) -> String {
    let takes_any = release.has(Quirk::SkillCommandsTakeAnyLetter);
    let is_kept = |char: &char| char.is_ascii_alphanumeric() || takes_any && char.is_alphanumeric();
    let lower = name.to_lowercase();
    let words = lower.split([' ', '_', '-']).map(|word| String::from_iter(word.chars().filter(is_kept)));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("-")
}
