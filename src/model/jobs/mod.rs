//! The scheduled jobs in `cron/jobs.json`.

use super::json::{Json, SyntaxError, Tolerance, Value};
use crate::text::Span;

pub fn parse(source: &str) -> Result<Json, SyntaxError> {
    Json::parse(source, Tolerance { bom: true, control_characters: true })
}

/// `None` if the file holds neither a list of jobs nor a map of them by id.
pub fn listed(root: &Json) -> Option<Vec<Job<'_>>> {
    match &root.get("jobs").unwrap_or(root).value {
        Value::Array(jobs) => Some(jobs.iter().map(Job).collect()),
        Value::Object(by_id) => Some(by_id.iter().map(|member| Job(&member.value)).collect()),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub struct Job<'j>(pub &'j Json);

impl<'j> Job<'j> {
    pub fn is_enabled(self) -> bool {
        self.0.get("enabled").is_none_or(Json::is_truthy)
    }

    pub fn toolsets(self) -> impl Iterator<Item = (&'j str, Span)> {
        let items = self.0.get("enabled_toolsets").map_or(&[][..], Json::items);
        items.iter().filter_map(|item| Some((item.as_str()?.trim(), item.span)))
    }
}
