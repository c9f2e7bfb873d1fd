//! Safeguards that are off by default, and were never turned on.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::dependency;
use crate::lint::rules::ineffective::helpers::{chosen, is_set_or_misnamed, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::dependencies::SAFEGUARDS;
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    cx.report(blocklist(cx));
    cx.report(hard_stops(cx));
    cx.report(bedrock_guardrail(cx));
    cx.report(ssh_backend(cx));
    cx.report(evaluation(cx));
    for safeguard in SAFEGUARDS {
        cx.report(dependency::check(cx, &RULE, safeguard, has_other_word));
    }
}

/// A wrong word has a finding of its own.
fn has_other_word(switch: &Setting, needed: &Value) -> bool {
    let Some(word) = switch.node().filter(|word| !word.is_empty()) else {
        return switch.overriding_variable().is_none() && switch.default().as_ref() != Some(needed);
    };
    let text = if word.as_bool() == Some(false) { "off" } else { word.text() };
    let is_known = switch.spec.is_some_and(|spec| spec.lists(spec.values, text) || spec.lists(spec.examples, text));
    is_known && needed.as_str().is_some_and(|needed| !needed.eq_ignore_ascii_case(text))
}

fn evaluation(cx: &Context) -> Option<Diagnostic> {
    let browser = cx.effective.at(&["browser"]);
    let (restriction, exception) = (browser.get("restrict_evaluate"), browser.get("allow_unsafe_evaluate"));
    let field = chosen(cx, &restriction).filter(|_| restriction.flag() == Some(true))?;
    let winner = exception.origin().filter(|_| exception.flag() == Some(true))?;
    let finding =
        field.finding_at_key(&RULE, Severity::Error, "refuses no script, because `allow_unsafe_evaluate` is on");
    Some(cx.relate(finding, winner.place(), "this wins").help("remove one of the two"))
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
