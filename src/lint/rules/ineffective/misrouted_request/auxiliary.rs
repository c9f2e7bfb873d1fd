//! Auxiliary tasks that go to another provider or model than they say (`_resolve_task_provider_model`).

use super::{RULE, leftovers, side_requests};
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{
    has_task_key, note_if_any_has, raw_text, suggest_switch, written, written_or_empty,
};
use crate::lint::rules::null_section;
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::provider::{Choice, sections};
use crate::yaml::Kind;

/// These run as agents of their own, and resolve their provider as the main model does.
const AGENT_TASKS: [&str; 3] = ["background_review", "curator", "review"];

pub fn check(cx: &mut Context) {
    let tasks = cx.effective.at(&["auxiliary"]);
    let Some(section) = written(cx, &tasks) else { return };
    for field in section.entries().filter(needs_checking) {
        let task = tasks.get(field.name());
        cx.report(dropped_address(cx, &task).or_else(|| misrouted_by_client(cx, &task)));
        check_nulls(cx, &task);
    }
    cx.report(dropped_prefix(cx, &tasks.get("vision")));
}

/// Hermes writes every task into the file, and most are left as they are.
fn needs_checking(task: &Field) -> bool {
    let is_changed = |name| task.node.get(name).is_some_and(|value| !value.is_empty() && value.text() != "auto");
    let has_null = task.node.entries().any(|entry| entry.value.resolved().is_null());
    task.spec.is_read()
        && task.node.kind() == Kind::Map
        && (is_changed("base_url") || is_changed("provider") || has_null)
}

fn misrouted_by_client<'t>(cx: &Context<'t>, task: &Setting<'_, 't>) -> Option<Diagnostic> {
    let has_address = task.get("base_url").is_set();
    // With an address and a key, the provider is not looked at.
    if has_address && has_task_key(task) {
        return None;
    }
    if AGENT_TASKS.contains(&task.name()) {
        return leftovers::side_address(cx, task);
    }
    let unknown_name = match task.name() {
        "vision" if has_address => None,
        "vision" => side_requests::main_only_name(cx, task, "images go to a provider that Hermes chooses"),
        _ => side_requests::main_only_name(cx, task, "the task fails or turns to a fallback"),
    };
    unknown_name
        .or_else(|| side_requests::ignored_address(cx, task, "in an auxiliary task"))
        .or_else(|| leftovers::side_address(cx, task))
        .or_else(|| leftovers::side_protocol(cx, task))
}

fn has_provider(task: &Setting) -> bool {
    !matches!(raw_text(&task.get("provider")), "" | "auto")
}

fn dropped_address<'t>(cx: &Context<'t>, task: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written(cx, &task.get("base_url"))?;
    if has_provider(task) || has_task_key(task) {
        return None;
    }
    let predicate = "is dropped without a key or a provider, so the task goes to the main provider";
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &url, &task.get("provider"), "custom".into()))
}

fn dropped_prefix<'t>(cx: &Context<'t>, vision: &Setting<'_, 't>) -> Option<Diagnostic> {
    let provider = vision.get("provider");
    let name = sections::built_in_for_vision(raw_text(&provider), cx.release)?;
    if vision.get("base_url").is_set() {
        return None;
    }
    let url = sections::selected_entry(vision)?.address()?;
    let note = note_if_any_has(cx, Quirk::VisionDropsCustomPrefix)?;
    let predicate = format!("selects the built-in provider `{name}` for this task, despite `custom:`{note}");
    let finding = written(cx, &provider)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(
        cx.relate(finding, url.value_place(), "this address is not used").help("give the custom provider another name"),
    )
}

/// The reader applies `str()` before it tests for emptiness.
fn check_nulls<'t>(cx: &mut Context<'t>, task: &Setting<'_, 't>) {
    let is_given = |name| task.get(name).node().is_some_and(|value| value.is_null() || !value.is_empty());
    for name in ["provider", "model", "base_url", "api_key"] {
        let Some(field) = written_or_empty(cx, &task.get(name)) else { continue };
        let is_used = match name {
            "base_url" => has_provider(task) || is_given("api_key"),
            "api_key" => is_given("base_url") || takes_key_from_task(cx, task),
            _ => true,
        };
        if is_used && field.node.is_null() {
            cx.report(null_section::report(&field, "is empty, and Hermes takes that for the text \"None\""));
        }
    }
}

/// Whether the provider of a task without an address prefers the task's key to its own.
fn takes_key_from_task(cx: &Context, task: &Setting) -> bool {
    let main = cx.effective.at(&["model", "provider"]);
    let name = match raw_text(&task.get("provider")) {
        "main" => raw_text(&main),
        own => own,
    };
    match cx.effective.provider_entries().choose(name, cx.release) {
        Choice::Auto | Choice::Custom => false,
        Choice::Entry(_) => cx.release.has(Quirk::TaskKeyOutranksEntry),
        _ => true,
    }
}
