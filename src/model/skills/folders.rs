//! Where Hermes looks for skills, and the files that it comes upon there.

use std::path::{Path, PathBuf};

use crate::model::document::SKILL;
use crate::model::{Effective, Home, Listed, variables};
use crate::yaml::{Kind, Node};

pub const SKILLS: &str = "skills";
/// Never entered. Early releases enter `.curator_backups` and `.locks`, where Hermes puts no `SKILL.md`.
const EXCLUDED: [&str; 16] = [
    ".archive",
    ".curator_backups",
    ".git",
    ".github",
    ".hub",
    ".locks",
    ".mypy_cache",
    ".nox",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "__pycache__",
    "node_modules",
    "site-packages",
    "venv",
];
/// Not entered beside a `SKILL.md`.
const SUPPORT: [&str; 4] = ["assets", "references", "scripts", "templates"];
/// Links can make a small tree endless, and an external folder may be a whole disk.
const MAX_FOLDERS: usize = 50_000;

/// The strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Profile,
    /// `skills.create_dir`
    Created,
    External,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    pub path: PathBuf,
    pub tier: Tier,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Roots {
    pub folders: Vec<Root>,
    /// Hermes may have more: a folder is not to be found from here, or checkouts may bring their own.
    pub has_unseen: bool,
}

impl Roots {
    pub fn of(effective: &Effective) -> Roots {
        let (home, skills) = (effective.home, effective.at(&[SKILLS]));
        let folders = Vec::from_iter(home.path_of(SKILLS).map(|path| Root { path, tier: Tier::Profile }));
        let mut roots = Roots { folders, has_unseen: skills.get("trusted_project_dirs").is_set() };
        let mut seen = Vec::from_iter(roots.folders.iter().filter_map(|root| home.real_path(&root.path)));
        for (key, tier) in [("create_dir", Tier::Created), ("external_dirs", Tier::External)] {
            let setting = skills.get(key);
            let node = setting.node().filter(|_| setting.spec.is_some_and(|spec| spec.is_read()));
            for written in node.into_iter().flat_map(one_or_many) {
                match folder_named(home, written.text()).and_then(|path| home.real_path(&path)) {
                    Some(path) if seen.contains(&path) => {}
                    Some(path) => {
                        seen.push(path.clone());
                        roots.folders.push(Root { path, tier });
                    }
                    None => roots.has_unseen |= tier == Tier::External,
                }
            }
        }
        roots
    }
}

/// The texts of a key that takes one or a list of them.
pub fn one_or_many(node: Node<'_>) -> Vec<Node<'_>> {
    let node = node.resolved();
    let nodes = if node.kind() == Kind::List { node.items().map(Node::resolved).collect() } else { vec![node] };
    nodes.into_iter().filter(|node| !node.is_null() && !node.text().trim().is_empty()).collect()
}

/// What an item of `skills.external_dirs` stands for. `None` if that depends on a variable which is not known.
pub fn folder_named(home: &Home, written: &str) -> Option<PathBuf> {
    let lookup = |name: &str| home.variable(name).map(|variable| variable.value);
    let written = written.trim();
    // Unlike the rest of the config, these also take `$NAME`.
    let (first, rest) = written.split_at(written.find('/').unwrap_or(written.len()));
    let first = first.strip_prefix('$').and_then(lookup).unwrap_or_else(|| first.to_owned());
    let expanded = variables::expand(&(first + rest), &lookup).into_owned();
    let path = home.expand_user(&expanded).filter(|path| !path.to_string_lossy().starts_with('~'))?;
    home.folder().filter(|_| !expanded.contains(['$', '%'])).map(|folder| folder.join(path))
}

pub struct Markdown {
    pub path: PathBuf,
    /// Behind the links among its folders.
    pub real: PathBuf,
    /// The file itself is a link.
    pub is_link: bool,
    /// It lies in the folder of a skill, or below that.
    pub is_in_skill: bool,
}

/// The Markdown files in the folders that `iter_skill_index_files` enters.
#[derive(Default)]
pub struct Walk {
    pub files: Vec<Markdown>,
    /// Each `SKILL.md` whose own folder has a name that is excluded.
    pub passed_over: Vec<PathBuf>,
    folders: usize,
}

impl Walk {
    pub fn of(home: &Home, root: &Path) -> Walk {
        let mut walk = Walk::default();
        if let Some(real) = home.real_path(root) {
            walk.enter(home, root, real, false, &mut Vec::new());
        }
        walk
    }

    pub fn is_cut_short(&self) -> bool {
        self.folders >= MAX_FOLDERS
    }

    /// Hermes follows a loop of links until the system refuses, and finds nothing new on the way.
    fn enter(&mut self, home: &Home, folder: &Path, real: PathBuf, is_in_skill: bool, above: &mut Vec<PathBuf>) {
        if above.iter().any(|other| other.as_os_str() == real.as_os_str()) || self.is_cut_short() {
            return;
        }
        self.folders += 1;
        let listed = home.list_with_kinds(folder);
        let is_skill = listed.iter().any(|listed| name_of(&listed.path) == SKILL);
        let is_in_skill = is_in_skill || is_skill;
        above.push(real.clone());
        for Listed { path, is_folder, is_link } in listed {
            let name = name_of(&path);
            let real = real.join(path.file_name().unwrap_or_default());
            match is_folder {
                Some(true) if EXCLUDED.contains(&name) => {
                    let is_meant = |skill: &PathBuf| !name.starts_with('.') && home.entry(skill).is_some();
                    self.passed_over.extend(Some(path.join(SKILL)).filter(is_meant));
                }
                Some(true) if is_skill && SUPPORT.contains(&name) => {}
                Some(true) => {
                    let real = if is_link { home.real_path(&path).unwrap_or(real) } else { real };
                    self.enter(home, &path, real, is_in_skill, above);
                }
                Some(false) if name.ends_with(".md") || is_meant_as_skill(name) => {
                    self.files.push(Markdown { real, path, is_link, is_in_skill });
                }
                _ => {}
            }
        }
        above.pop();
    }
}

pub fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

/// `SKILL.md`, and what people call it by mistake.
pub fn is_meant_as_skill(file_name: &str) -> bool {
    ["skill.md", "skills.md", "skill.md.txt", "skill.md.md", "skill.markdown", "skill.txt"]
        .iter()
        .any(|name| name.eq_ignore_ascii_case(file_name))
}

/// Whether a file may be a skill under another name than `SKILL.md`, going by its path.
pub fn may_be_skill(path: &Path) -> bool {
    let depth = path.ancestors().skip(1).position(|folder| folder.ends_with(SKILLS));
    // Deeper down, such files are the agents and commands of a repository that was cloned there.
    let is_flat = |depth: usize| {
        let stem = name_of(path).strip_suffix(".md");
        stem.is_some() && (depth < 2 || stem == path.parent().map(name_of))
    };
    depth.is_some_and(|depth| is_meant_as_skill(name_of(path)) || is_flat(depth))
}
