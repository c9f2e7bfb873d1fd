//! The names and the types of a job's fields.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{finding, writing};
use crate::lint::documents::DocumentContext;
use crate::lint::rules::{duplicate_key, quoted_boolean, unknown_key, wrong_type};
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::jobs::Job;
use crate::model::json::{Json, Member};

/// The fields that people write, each with the other names that they try.
const FIELDS: [(&str, &[&str]); 14] = [
    ("schedule", &["cron", "expr", "interval", "every", "when"]),
    ("prompt", &["message", "task", "instruction", "instructions", "payload", "text"]),
    ("script", &["command", "script_path"]),
    ("skills", &[]),
    ("skill", &[]),
    ("deliver", &["delivery", "deliver_to", "target", "channel"]),
    ("enabled", &["enable", "active"]),
    ("enabled_toolsets", &["toolsets", "tools"]),
    ("workdir", &["cwd", "working_dir", "working_directory"]),
    ("context_from", &[]),
    ("no_agent", &[]),
    ("repeat", &[]),
    ("model", &[]),
    ("provider", &[]),
];

/// Returns the fields that are written under a wrong name.
pub fn check(cx: &mut DocumentContext, job: Job) -> Vec<&'static str> {
    repeated(cx, job.0);
    let mut misspelt = Vec::new();
    for member in job.0.members() {
        if let Some(meant) = meant_by(job, member) {
            misspelt.push(meant);
            let predicate = format!("has `{}`, which Hermes does not read", cx.show_name(&member.key));
            cx.report(
                finding(cx, job, &unknown_key::RULE, Severity::Warning, member.key_span, predicate).suggest(meant),
            );
        }
        cx.report(without_counterpart(cx, job, member));
        cx.report(quoted_false(cx, job, member));
        cx.report(mistyped(cx, job, member));
    }
    if let Some(schedule) = job.set("schedule") {
        repeated(cx, schedule);
        for member in schedule.members() {
            cx.report(without_counterpart(cx, job, member));
        }
    }
    misspelt
}

pub fn repeated(cx: &mut DocumentContext, object: &Json) {
    let mut seen = FxHashMap::default();
    for member in object.members() {
        let Some(first) = seen.insert(member.key.as_str(), member) else { continue };
        if first.value.span.slice(cx.source) != member.value.span.slice(cx.source) {
            let message = format!("`{}` is written twice, and only the last one counts", cx.show_name(&member.key));
            let finding = Diagnostic::new(&duplicate_key::RULE, Severity::Error, member.key_span, message);
            cx.report(finding.related(first.key_span, "this one is lost").help("remove one of the two"));
        }
    }
}

/// Hermes keeps fields that it does not know, and so do other programs. Only one that stands in for a field is a slip.
fn meant_by(job: Job, member: &Member) -> Option<&'static str> {
    let (key, names) = (member.key.as_str(), FIELDS.map(|(name, _)| name));
    if names.contains(&key) {
        return None;
    }
    let by_habit = FIELDS.iter().find(|(_, others)| others.contains(&key)).map(|(name, _)| *name);
    let meant = by_habit.or_else(|| closest(key, names).filter(|_| key != "mode"))?;
    let is_lost = match meant {
        "enabled" => !member.value.is_truthy(),
        _ => member.value.is_truthy() && job.set(meant).is_none(),
    };
    is_lost.then_some(meant)
}

fn without_counterpart(cx: &DocumentContext, job: Job, member: &Member) -> Option<Diagnostic> {
    let zone = || cx.effective.at(&["timezone"]).text();
    let (outcome, help) = match member.key.as_str() {
        _ if !member.value.is_truthy() => return None,
        "paused" | "disabled" => ("it still runs", "write `\"enabled\": false`"),
        "timezone" | "tz" if member.value.as_str() != Some(&*zone()) => {
            ("it runs by the profile's clock", "set `timezone` in config.yaml, which holds for all jobs")
        }
        _ => return None,
    };
    let predicate = format!("has `{}`, which Hermes does not read, so {outcome}", member.key);
    Some(finding(cx, job, &unknown_key::RULE, Severity::Warning, member.key_span, predicate).help(help))
}

fn quoted_false(cx: &DocumentContext, job: Job, member: &Member) -> Option<Diagnostic> {
    let outcome = match member.key.as_str() {
        "enabled" => "it still runs",
        "no_agent" => "it runs without the agent",
        _ => return None,
    };
    let text = member.value.as_str()?.trim().to_lowercase();
    let span = ["false", "no", "off", "0"].contains(&text.as_str()).then_some(member.value.span)?;
    let predicate = format!("has a string for `{}`, which counts as true, so {outcome}", member.key);
    let finding = finding(cx, job, &quoted_boolean::RULE, Severity::Error, span, predicate);
    Some(finding.help("write `false` without quotes").fix(writing("Write `false`", span, json!(false))))
}

fn mistyped(cx: &DocumentContext, job: Job, member: &Member) -> Option<Diagnostic> {
    let value = Some(&member.value).filter(|value| value.is_truthy())?;
    let is_text = value.as_str().is_some();
    let (wanted, outcome) = match member.key.as_str() {
        "script" | "workdir" | "model" | "provider" if !is_text => ("a string", "its runs fail"),
        "skills" | "context_from" if !is_text && !value.is_array() => ("a list of strings", "it does not get them"),
        "deliver" if !is_text && !value.is_array() => ("a string such as `telegram:CHAT`", "its result reaches nobody"),
        "enabled_toolsets" if !value.is_array() && !value.is_object() => ("a list", "it does not get those tools"),
        "repeat" if !value.is_object() => ("`{\"times\": N, \"completed\": 0}`", "Hermes fails to record its runs"),
        "repeat" => return mistyped_times(cx, job, value.get("times")?),
        _ => return None,
    };
    let predicate = format!("has {} for `{}`, so {outcome}", value.kind(), member.key);
    let finding = finding(cx, job, &wrong_type::RULE, Severity::Error, member.key_span, predicate);
    let list = value
        .as_str()
        .filter(|_| member.key == "enabled_toolsets")
        .map(|names| writing("Write a list", value.span, json!(Vec::from_iter(names.split(',').map(str::trim)))));
    Some(finding.help(format!("write {wanted}")).fix(list))
}

fn mistyped_times(cx: &DocumentContext, job: Job, times: &Json) -> Option<Diagnostic> {
    let number = times.as_str()?.trim().parse::<u32>().ok();
    let predicate = "has a string for `repeat.times`, so Hermes fails to record its runs";
    let finding = finding(cx, job, &wrong_type::RULE, Severity::Error, times.span, predicate);
    let fix = number.map(|number| writing("Write a number", times.span, json!(number)));
    Some(finding.help("write a number, or `null` for no limit").fix(fix))
}
