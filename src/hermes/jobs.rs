//! What a profile's scheduled jobs ask for.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::document::JOBS;
use crate::model::jobs;
use crate::store;

#[derive(Default)]
pub struct Scheduled {
    /// From `enabled_toolsets`.
    pub toolsets: BTreeSet<String>,
    pub prompts: String,
}

impl Scheduled {
    /// Adds what the enabled jobs of a home ask for. `None` if their file is there and cannot be read.
    pub fn add(&mut self, home: &Path) -> Option<()> {
        let Some(bytes) = store::read_if_exists(&home.join(JOBS)).ok()? else { return Some(()) };
        let root = jobs::parse(&String::from_utf8_lossy(&bytes)).ok()?;
        for job in jobs::listed(&root)?.into_iter().filter(|job| job.is_enabled()) {
            self.toolsets.extend(job.toolsets().map(|(name, _)| name.to_owned()));
            self.prompts.extend([job.text("prompt").map_or("", |(prompt, _)| prompt), "\n"]);
        }
        Some(())
    }
}
