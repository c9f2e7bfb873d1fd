//! Safeguards that are off by default, and were never turned on.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    cx.report(blocklist(cx));
    cx.report(hard_stops(cx));
    cx.report(bedrock_guardrail(cx));
    cx.report(ssh_backend(cx));
}

/// Hermes itself writes `enabled: false` here, so that is no sign of a decision.
fn blocklist(cx: &Context) -> Option<Diagnostic> {
    let blocklist = cx.effective.at(&["security", "website_blocklist"]);
    let list = written(cx, &blocklist.get("domains")).or_else(|| written(cx, &blocklist.get("shared_files")))?;
    let switch = blocklist.get("enabled");
    if switch.origin().is_some() && switch.flag() != Some(false) {
        return None;
    }
    let finding = list.finding_at_key(&RULE, Severity::Warning, "blocks nothing, because the blocklist is off");
    Some(suggest_switch(cx, finding, &list, &switch, Value::Bool(true)))
}

fn hard_stops(cx: &Context) -> Option<Diagnostic> {
    let guardrails = cx.effective.at(&["tool_loop_guardrails"]);
    let switch = guardrails.get("hard_stop_enabled");
    // Later releases stop the agent where nobody watches it, unless they are told not to.
    let is_off = cx.release.has(Quirk::HardStopsOffByDefault)
        || guardrails.get("non_interactive_hard_stop_enabled").flag() == Some(false);
    if !is_off || switch.origin().is_some() {
        return None;
    }
    let limits = written(cx, &guardrails.get("hard_stop_after"))?;
    if limits.entries().all(|limit| limit.spec.default_value() == Some(limit.node.value())) {
        return None;
    }
    let finding =
        limits.finding_at_key(&RULE, Severity::Warning, "stops nothing, because hard stops are off by default");
    Some(suggest_switch(cx, finding, &limits, &switch, Value::Bool(true)))
}

fn bedrock_guardrail(cx: &Context) -> Option<Diagnostic> {
    let guardrail = cx.effective.at(&["bedrock", "guardrail"]);
    let id = written(cx, &guardrail.get("guardrail_identifier"))?;
    if is_set_or_misnamed(&guardrail, "guardrail_version") {
        return None;
    }
    let predicate = "has no `guardrail_version` beside it, so no guardrail is applied";
    Some(id.finding_at_key(&RULE, Severity::Error, predicate).help("add the version in quotes, or `DRAFT`"))
}

fn ssh_backend(cx: &Context) -> Option<Diagnostic> {
    let terminal = cx.effective.at(&["terminal"]);
    let host = written(cx, &terminal.get("ssh_host"))?;
    if is_set_or_misnamed(&terminal, "backend") || terminal.get("env_type").is_set() {
        return None;
    }
    let predicate = "has no `backend` beside it, so the CLI runs commands on this machine";
    let finding = host.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &host, &terminal.get("backend"), "ssh".into()))
}
