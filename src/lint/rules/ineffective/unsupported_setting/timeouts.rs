//! Timeouts are looked up under the id of the running provider, which is `custom` for each one that the user defines
//! (`get_provider_request_timeout`).

use super::RULE;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::sections;

pub fn check(cx: &Context) -> Option<Diagnostic> {
    let entry = sections::selected_entry(&cx.effective.at(&["model"]))?;
    // Under `custom_providers` they are dead keys.
    entry.id?;
    let timeout = cx.field_at(entry.get("request_timeout_seconds").or_else(|| entry.get("stale_timeout_seconds"))?)?;
    if cx.effective.at(&["providers", "custom", timeout.name()]).origin().is_some() {
        return None;
    }
    let predicate = "is not read for the main model, so the default timeout applies";
    let finding = timeout.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help(format!("set `providers.custom.{}`", timeout.name())))
}
