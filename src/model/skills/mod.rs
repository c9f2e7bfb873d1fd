//! The skills of a home. They are found and read all at once, when the first is asked for.

pub mod folders;
pub mod front_matter;
pub mod index;
mod installed;
mod lookup;
pub mod offer;

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

pub use folders::{Roots, SKILLS, Tier};
pub use front_matter::{Field, FrontMatter, Judge, Reading, Verdict};
pub use lookup::{Lookup, command_of, is_refused_name};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::folders::{Markdown, Walk, is_meant_as_skill, name_of, one_or_many};
use super::document::SKILL;
use super::{Home, Location, Setting};
use crate::catalog::{Quirk, Release};
use crate::yaml::Value;

pub const DISABLED_KEY: [&str; 2] = [SKILLS, "disabled"];
/// What people call the folder of skills by mistake.
pub const MISNAMED: &str = "skill";
/// Describes the category that it lies in.
const CATEGORY_FILE: &str = "DESCRIPTION.md";

pub struct Skill {
    pub path: PathBuf,
    /// The path of its folder below the root, with `/`. That of a flat one ends in its own name.
    pub place: String,
    pub tier: Tier,
    pub front: FrontMatter,
    /// Any other Markdown file than a `SKILL.md`. It loads by its file's name, and is listed nowhere.
    pub is_flat: bool,
    /// It came with Hermes or from the hub.
    pub is_installed: bool,
    real: PathBuf,
    root: usize,
    digest: u64,
    name_line: usize,
}

impl Skill {
    /// What it is listed as.
    pub fn name(&self) -> String {
        self.front.get("name").map_or_else(|| self.folder().to_owned(), |field| field.value.to_python_text())
    }

    pub fn folder(&self) -> &str {
        match self.place.rsplit('/').next() {
            Some("") | None => self.path.parent().map_or("", name_of),
            Some(name) => name,
        }
    }

    /// Where its name is given.
    pub fn location(&self) -> Location {
        Location { path: self.path.clone(), line: self.name_line }
    }

    /// Whether both are one file, reached by way of links.
    pub fn is(&self, other: &Skill) -> bool {
        self.real == other.real
    }

    pub fn has_text_of(&self, other: &Skill) -> bool {
        self.digest == other.digest
    }
}

#[derive(Default)]
pub struct Library {
    pub roots: Roots,
    /// Files that are written as skills, and that no scan lists.
    pub strays: BTreeSet<PathBuf>,
    /// `skills.disabled`
    pub disabled: FxHashSet<String>,
    /// The description of each category that has one.
    pub categories: FxHashMap<String, String>,
    /// In the order of Hermes's scan.
    files: Vec<Skill>,
    by_path: FxHashMap<PathBuf, usize>,
    by_alias: FxHashMap<String, Vec<usize>>,
    by_command: FxHashMap<String, Vec<usize>>,
    has_unseen: bool,
    release: Release,
}

impl Library {
    pub(super) fn read(home: &Home, judge: Judge) -> Library {
        let effective = home.effective();
        let roots = Roots::of(&effective);
        let disabled = names_in(&effective.at(&DISABLED_KEY));
        let mut library =
            Library { disabled, has_unseen: roots.has_unseen, release: effective.release, ..Library::default() };
        for (index, root) in roots.folders.iter().enumerate() {
            let mut walk = Walk::of(home, &root.path);
            library.has_unseen |= walk.is_cut_short();
            walk.files.sort_by(|one, other| one.path.as_os_str().cmp(other.path.as_os_str()));
            let real_root = home.real_path(&root.path).unwrap_or_default();
            for file in walk.files {
                let relative = file.path.strip_prefix(&root.path).unwrap_or(&file.path);
                let is_behind_link = real_root.join(relative) != file.real;
                let skill = library.read_file(&file, relative, (index, root.tier), home, judge);
                library.add(skill, &file, is_behind_link);
            }
            if root.tier == Tier::Profile {
                library.strays.extend(walk.passed_over);
                installed::mark(&mut library.files, home, &root.path);
            }
        }
        let misplaced = home.path_of(MISNAMED).map(|folder| Walk::of(home, &folder).files).unwrap_or_default();
        let misplaced =
            misplaced.into_iter().filter(|file| file.path.ends_with(SKILL) && library.at(&file.real).is_none());
        let misplaced = Vec::from_iter(misplaced.map(|file| file.path));
        library.strays.extend(misplaced);
        Library { roots, ..library }
    }

    fn read_file(&self, file: &Markdown, relative: &Path, root: (usize, Tier), home: &Home, judge: Judge) -> Skill {
        let is_flat = !file.path.ends_with(SKILL);
        // What a skill ships can take a name, and nothing in it matters.
        let is_shipped = is_flat && file.is_in_skill && !file.path.ends_with(CATEGORY_FILE);
        let text = if is_shipped { None } else { home.read_at(&file.path) };
        let source = text.as_ref().map_or("", |text| &text.source);
        let front = FrontMatter::read(source, self.release, judge);
        let place = if is_flat { relative.with_extension("") } else { relative.parent().unwrap_or(relative).into() };
        let target = if file.is_link { home.real_path(&file.path) } else { None };
        Skill {
            path: file.path.clone(),
            place: Vec::from_iter(place.iter().map(|part| part.to_string_lossy())).join("/"),
            tier: root.1,
            is_flat,
            is_installed: false,
            real: target.unwrap_or_else(|| file.real.clone()),
            root: root.0,
            digest: FxBuildHasher.hash_one(source),
            name_line: text.as_ref().zip(front.get("name")).map_or(0, |(text, name)| text.locate(name.key.start).line),
            front,
        }
    }

    fn add(&mut self, skill: Skill, file: &Markdown, is_behind_link: bool) {
        let (index, file_name, description) = (self.files.len(), name_of(&file.path), skill.front.description());
        let mut aliases = vec![skill.place.as_str()];
        if !skill.is_flat {
            aliases.extend([skill.folder()].into_iter().chain(skill.front.name()));
            self.by_path.insert(skill.path.clone(), index);
            self.by_path.entry(skill.real.clone()).or_insert(index);
            self.by_command.entry(command_of(&skill.name(), self.release)).or_default().push(index);
        } else if file_name == CATEGORY_FILE {
            let category = skill.place.rsplit_once('/').map_or("general", |(category, _)| category);
            if !description.is_empty() {
                self.categories.entry(category.to_owned()).or_insert(description);
            }
            return;
        } else {
            let is_skill = !description.is_empty() && (is_meant_as_skill(file_name) || skill.front.name().is_some());
            let is_bare = file_name.eq_ignore_ascii_case(SKILL) && !file.is_in_skill;
            if skill.tier == Tier::Profile && (is_skill || is_bare) && folders::may_be_skill(&skill.path) {
                self.strays.insert(skill.path.clone());
            }
            if !file_name.ends_with(".md") || file.is_in_skill && self.release.has(Quirk::SkillsOwnTheirMarkdown) {
                return;
            }
            // The search for these follows no link.
            aliases.extend(Some(skill.folder()).filter(|_| !is_behind_link));
        }
        for alias in aliases {
            self.by_alias.entry(alias.to_owned()).or_default().push(index);
        }
        self.files.push(skill);
    }

    /// Each `SKILL.md` that Hermes finds.
    pub fn all(&self) -> impl Iterator<Item = &Skill> {
        self.files.iter().filter(|skill| !skill.is_flat)
    }

    pub fn at(&self, path: &Path) -> Option<&Skill> {
        self.by_path.get(path).map(|&index| &self.files[index])
    }

    /// The skills whose names come to this slash command. The first that is offered gets it.
    pub fn claiming(&self, command: &str) -> impl Iterator<Item = &Skill> {
        self.by_command.get(command).into_iter().flatten().map(|&index| &self.files[index])
    }

    /// The index also goes by the folder's name.
    pub fn is_disabled(&self, skill: &Skill) -> bool {
        self.disabled.contains(&skill.name()) || self.disabled.contains(skill.folder())
    }

    /// Whether it is the user's to mend, and in use.
    pub fn is_own(&self, skill: &Skill) -> bool {
        skill.tier == Tier::Profile && !skill.is_flat && !skill.is_installed && !self.is_disabled(skill)
    }

    /// The files that are worth checking.
    pub fn documents(&self) -> impl Iterator<Item = PathBuf> {
        let mut seen = FxHashSet::default();
        let own = self.all().filter(move |skill| self.is_own(skill) && seen.insert(skill.real.as_os_str()));
        own.map(|skill| &skill.path).chain(&self.strays).cloned()
    }
}

/// The names in `skills.disabled`, or in a list of `skills.platform_disabled`.
pub fn names_in(setting: &Setting) -> FxHashSet<String> {
    let names = |text: &str| match Value::from_json_text(text) {
        Some(Value::List(items)) => items.iter().map(Value::to_python_text).collect(),
        _ => vec![text.trim().to_owned()],
    };
    setting.node().into_iter().flat_map(one_or_many).flat_map(|node| names(node.text())).collect()
}
