//! Keys that every platform takes, and that only some adapters act on.

use super::RULE;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{gateway_variable, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::text::enumerate;

/// A longer list of platforms would not help.
const MOST_NAMED: usize = 6;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms() {
        for (key, readers) in platform.unused_keys().filter(|(key, _)| platform.writes(key)) {
            cx.report(unused(cx, &platform, key, readers));
        }
    }
}

fn unused<'t>(cx: &Context<'t>, platform: &Platform<'_, 't>, key: &str, readers: &[&str]) -> Option<Diagnostic> {
    let field = written(cx, &platform.get(key)).filter(|field| field.spec.on_newest().is_in_every_candidate())?;
    // Where the catalogue knows a better key, `misplaced-key` or `dead-key` names it.
    if field.spec.variants().any(|spec| !spec.is_read()) || is_so_anyway(&field) || platform.is_disabled_in_files() {
        return None;
    }
    // A relay takes these from the block of the platform that it stands in for.
    if matches!(key, "require_mention" | "free_response_channels") && has_relay(cx) {
        return None;
    }
    let mut predicate = format!("has no effect, since the {} adapter does not act on it", platform.name);
    if readers.len() <= MOST_NAMED {
        let names = Vec::from_iter(readers.iter().map(ToString::to_string));
        predicate += &format!("; it is for {}", enumerate(&names, "and"));
    }
    let help = match (key, field.node.text()) {
        ("dm_policy", "open") => format!("to answer everyone, set {}=true in .env", platform.opener_variable()),
        _ => "remove it".to_owned(),
    };
    Some(field.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}

/// Whether the value describes what an adapter does that knows nothing of the key.
fn is_so_anyway(field: &Field) -> bool {
    match field.name() {
        "dm_policy" => matches!(field.node.text(), "allowlist" | "pairing"),
        "group_policy" => field.node.text() != "disabled",
        "reply_to_mode" => field.node.text() == "first",
        "reply_in_thread" => false,
        _ => field.node.as_bool() == Some(false),
    }
}

fn has_relay(cx: &Context) -> bool {
    cx.effective.at(&["gateway", "relay_url"]).is_set()
        || cx.effective.platform("relay").is_some_and(|relay| relay.has_block())
        || gateway_variable(cx, "GATEWAY_RELAY_URL").is_some()
}
