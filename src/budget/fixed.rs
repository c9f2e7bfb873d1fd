//! The parts of the prompt that every request repeats, and that the user has a say in.

use super::sheet::Sheet;
use super::skills;
use crate::model::Home;
use crate::model::context::{memory, project, size};
use crate::model::toolsets::Setup;

/// In bytes, but for `tools`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct FixedPrompt {
    /// How many are declared.
    pub tools: u64,
    pub schema_bytes: u64,
    pub skills_index_bytes: u64,
    pub soul_bytes: u64,
    pub memory_bytes: u64,
    pub context_bytes: u64,
}

impl FixedPrompt {
    pub fn new(home: &Home, setup: &Setup, platform: &str, sheet: &Sheet) -> FixedPrompt {
        let effective = home.effective();
        let memories: usize = memory::STORES.into_iter().map(|store| size::memory_bytes(&effective, store)).sum();
        let context = project::working_folder(&effective).map(|folder| size::project_bytes(&effective, &folder));
        FixedPrompt {
            tools: sheet.rows.iter().map(|row| row.declared).sum(),
            schema_bytes: sheet.total().bytes,
            skills_index_bytes: skills::index_bytes(home, setup, platform),
            soul_bytes: size::soul_bytes(&effective).unwrap_or(0) as u64,
            memory_bytes: memories as u64,
            context_bytes: context.unwrap_or(0) as u64,
        }
    }

    pub fn parts(self) -> [u64; 5] {
        [self.schema_bytes, self.skills_index_bytes, self.soul_bytes, self.memory_bytes, self.context_bytes]
    }

    pub fn total(self) -> u64 {
        self.parts().iter().sum()
    }
}
