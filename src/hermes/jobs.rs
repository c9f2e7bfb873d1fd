//! The toolsets that a profile's scheduled jobs ask for.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value as Json;

use crate::store;

pub const JOBS_FILE: &str = "cron/jobs.json";

/// What the enabled jobs name in `enabled_toolsets`, or `None` if the file is there and cannot be read.
pub fn named_toolsets(home: &Path) -> Option<BTreeSet<String>> {
    let Some(bytes) = store::read_if_exists(&home.join(JOBS_FILE)).ok()? else { return Some(BTreeSet::new()) };
    // Hermes forgives a byte order mark, and line breaks inside strings.
    let text = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').replace(char::is_control, " ");
    let document: Json = serde_json::from_str(&text).ok()?;
    let jobs: Vec<&Json> = match document.get("jobs").unwrap_or(&document) {
        Json::Array(jobs) => jobs.iter().collect(),
        Json::Object(by_id) => by_id.values().collect(),
        _ => return None,
    };
    let enabled = jobs.into_iter().filter(|job| job["enabled"] != false);
    let names = enabled.filter_map(|job| job["enabled_toolsets"].as_array()).flatten();
    Some(names.filter_map(Json::as_str).map(|name| name.trim().to_owned()).collect())
}
