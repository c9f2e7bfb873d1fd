//! The scheduled jobs in `cron/jobs.json`.

pub mod delivery;
pub mod expression;

use super::json::{Json, SyntaxError, Tolerance, Value};
use crate::catalog::{Quirk, Release};
use crate::text::Span;

/// The folder of a home that a job's script must lie in.
pub const SCRIPTS: &str = "scripts";

pub fn parse(source: &str) -> Result<Json, SyntaxError> {
    Json::parse(source, Tolerance { bom: true, control_characters: true })
}

/// The items of the file, objects or not. `None` if it holds neither a list of jobs nor a map of them by id.
pub fn listed(root: &Json) -> Option<Vec<Job<'_>>> {
    let jobs = if root.is_object() { root.get("jobs") } else { Some(root) };
    match jobs.map(|jobs| &jobs.value) {
        None => Some(Vec::new()),
        Some(Value::Array(jobs)) => Some(jobs.iter().map(Job).collect()),
        Some(Value::Object(by_id)) => Some(by_id.iter().map(|member| Job(&member.value)).collect()),
        Some(_) => None,
    }
}

#[derive(Clone, Copy)]
pub struct Job<'j>(pub &'j Json);

impl<'j> Job<'j> {
    /// A field, unless it is null, false or empty.
    pub fn set(self, field: &str) -> Option<&'j Json> {
        self.0.get(field).filter(|value| value.is_truthy())
    }

    /// A string that is not blank, trimmed.
    pub fn text(self, field: &str) -> Option<(&'j str, Span)> {
        word(self.0.get(field)?)
    }

    /// The strings of a field that takes one or a list.
    pub fn words(self, field: &str) -> impl Iterator<Item = (&'j str, Span)> + use<'j> {
        self.0.get(field).into_iter().flat_map(|value| value.items().iter().chain([value])).filter_map(word)
    }

    /// Hermes renames `job_id` by itself.
    pub fn id(self) -> Option<(&'j str, Span)> {
        self.text("id").or_else(|| self.text("job_id"))
    }

    pub fn is_enabled(self) -> bool {
        self.0.get("enabled").is_none_or(Json::is_truthy)
    }

    pub fn has_state(self, state: &str) -> bool {
        self.text("state").is_some_and(|(own, _)| own == state)
    }

    /// Whether it is neither paused nor done.
    pub fn is_active(self, release: Release) -> bool {
        let is_paused = self.has_state("paused") || self.set("paused_at").is_some();
        let is_held = is_paused && !release.has(Quirk::OnlyEnabledPausesAJob);
        self.0.is_object() && self.is_enabled() && !is_held && !self.has_state("completed")
    }

    pub fn runs_agent(self) -> bool {
        self.set("no_agent").is_none()
    }

    /// `skill` counts only where `skills` is null or absent.
    pub fn skills(self) -> impl Iterator<Item = (&'j str, Span)> {
        self.words(if self.0.get("skills").is_none_or(Json::is_null) { "skill" } else { "skills" })
    }

    pub fn toolsets(self) -> impl Iterator<Item = (&'j str, Span)> {
        self.0.get("enabled_toolsets").map_or(&[][..], Json::items).iter().filter_map(word)
    }
}

fn word(value: &Json) -> Option<(&str, Span)> {
    Some((value.as_str()?.trim(), value.span)).filter(|(text, _)| !text.is_empty())
}

/// Whether `context_from` takes this for the id of a job.
pub fn is_generated_id(id: &str) -> bool {
    id.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}
