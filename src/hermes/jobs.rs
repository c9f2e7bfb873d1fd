//! The toolsets that a profile's scheduled jobs ask for.

use std::collections::BTreeSet;
use std::path::Path;

use crate::model::document::JOBS;
use crate::model::jobs;
use crate::store;

/// What the enabled jobs name in `enabled_toolsets`, or `None` if the file is there and cannot be read.
pub fn named_toolsets(home: &Path) -> Option<BTreeSet<String>> {
    let Some(bytes) = store::read_if_exists(&home.join(JOBS)).ok()? else { return Some(BTreeSet::new()) };
    let root = jobs::parse(&String::from_utf8_lossy(&bytes)).ok()?;
    let enabled = jobs::listed(&root)?.into_iter().filter(|job| job.is_enabled());
    Some(enabled.flat_map(|job| job.toolsets()).map(|(name, _)| name.to_owned()).collect())
}
