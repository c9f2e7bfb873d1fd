//! The files of a home that are not YAML.

use std::path::{Path, PathBuf};

use super::context::memory::{NOTES, USER};
use super::context::strays::Meant;
use super::{Home, skills};

pub const DOTENV: &str = ".env";
pub const AUTH: &str = "auth.json";
pub const CONSENT: &str = "shell-hooks-allowlist.json";
pub const JOBS: &str = "cron/jobs.json";
pub const SOUL: &str = "SOUL.md";
pub const SKILL: &str = "SKILL.md";
pub const MEMORIES: [&str; 2] = [NOTES.path, USER.path];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    Dotenv,
    Auth,
    /// The shell hooks that the user has approved.
    Consent,
    Jobs,
    Skill,
    /// `SOUL.md`, a project's context file, or a stray that is named like one of them or like a memory file.
    Context,
    Memory,
}

impl Document {
    /// What a file would be, going by its path alone.
    pub fn named(path: &Path) -> Option<Document> {
        let name = path.file_name()?.to_str()?;
        Some(match name {
            AUTH => Document::Auth,
            CONSENT => Document::Consent,
            SKILL => Document::Skill,
            _ if name.ends_with(DOTENV) || name.starts_with(".env.") && !name.ends_with("ml") => Document::Dotenv,
            _ if path.ends_with(JOBS) => Document::Jobs,
            _ if MEMORIES.iter().any(|memory| path.ends_with(memory)) => Document::Memory,
            _ if Meant::of(path).is_some() => Document::Context,
            _ if skills::folders::may_be_skill(path) => Document::Skill,
            _ => return None,
        })
    }

    /// The folders that could be the home of such a file, the nearest first.
    pub fn possible_homes(self, path: &Path) -> Vec<&Path> {
        let folders = path.ancestors().skip(1);
        match self {
            Document::Dotenv | Document::Auth | Document::Consent => folders.take(1).collect(),
            Document::Jobs | Document::Memory => folders.skip(1).take(1).collect(),
            Document::Skill => {
                let holds_skills = |folder: &&Path| {
                    folder.file_name().is_some_and(|name| name == skills::SKILLS || name == skills::MISNAMED)
                };
                folders.filter(holds_skills).filter_map(Path::parent).collect()
            }
            Document::Context => folders.collect(),
        }
    }
}

impl Home {
    /// The documents that this home has, in a stable order.
    pub fn documents(&self) -> Vec<PathBuf> {
        let names = [DOTENV, AUTH, SOUL, JOBS, CONSENT].into_iter().chain(MEMORIES);
        let own = names.filter_map(|name| self.path_of(name)).filter(|path| self.entry(path).is_some());
        own.chain(self.project_files_and_strays()).chain(self.skills().documents()).collect()
    }
}
