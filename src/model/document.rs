//! The files of a home that are not YAML.

use std::path::{Path, PathBuf};

use super::Home;

pub const DOTENV: &str = ".env";
pub const AUTH: &str = "auth.json";
pub const CONSENT: &str = "shell-hooks-allowlist.json";
pub const JOBS: &str = "cron/jobs.json";
pub const SOUL: &str = "SOUL.md";
pub const SKILL: &str = "SKILL.md";
pub const MEMORIES: [&str; 2] = ["memories/MEMORY.md", "memories/USER.md"];
/// What the agent reads in the folder that it works in.
pub const PROJECT_CONTEXTS: [&str; 7] =
    [".hermes.md", "HERMES.md", "AGENTS.md", "agents.md", "CLAUDE.md", "claude.md", ".cursorrules"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Document {
    Dotenv,
    Auth,
    /// The shell hooks that the user has approved.
    Consent,
    Jobs,
    Skill,
    /// `SOUL.md`, or one of the [`PROJECT_CONTEXTS`].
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
            _ if name == SOUL || PROJECT_CONTEXTS.contains(&name) => Document::Context,
            _ if name.ends_with(DOTENV) || name.starts_with(".env.") && !name.ends_with("ml") => Document::Dotenv,
            _ if path.ends_with(JOBS) => Document::Jobs,
            _ if MEMORIES.iter().any(|memory| path.ends_with(memory)) => Document::Memory,
            _ => return None,
        })
    }

    /// The folders that could be the home of such a file, the nearest first.
    pub fn possible_homes(self, path: &Path) -> Vec<&Path> {
        let folders = path.ancestors().skip(1);
        match self {
            Document::Dotenv | Document::Auth | Document::Consent => folders.take(1).collect(),
            Document::Jobs | Document::Memory => folders.skip(1).take(1).collect(),
            Document::Skill => folders.filter(|folder| folder.ends_with("skills")).filter_map(Path::parent).collect(),
            Document::Context => folders.collect(),
        }
    }
}

impl Home {
    /// The documents that this home has, in a stable order.
    pub fn documents(&self) -> Vec<PathBuf> {
        let names = [DOTENV, AUTH, SOUL, JOBS, CONSENT].into_iter().chain(MEMORIES);
        names.filter_map(|name| self.path_of(name)).filter(|path| self.entry(path).is_some()).collect()
    }
}
