//! Auxiliary tasks that go to another provider or model than they say (`_resolve_task_provider_model`).

use super::RULE;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{has_task_key, raw_text, suggest_switch, written, written_or_empty};
use crate::lint::rules::null_section;
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::provider::sections;
use crate::yaml::Kind;

pub fn check(cx: &mut Context) {
    let tasks = cx.effective.at(&["auxiliary"]);
    let Some(section) = written(cx, &tasks) else { return };
    for field in section.entries().filter(needs_checking) {
        let task = tasks.get(field.name());
        cx.report(dropped_address(cx, &task));
        check_nulls(cx, &task);
    }
    cx.report(dropped_prefix(cx, &tasks.get("vision")));
}

/// Hermes writes every task into the file, and most are left as they are.
fn needs_checking(task: &Field) -> bool {
    let has_address = task.node.get("base_url").is_some_and(|url| !url.is_empty());
    let has_null = task.node.entries().any(|entry| entry.value.resolved().is_null());
    task.spec.is_read() && task.node.kind() == Kind::Map && (has_address || has_null)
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
    let name = sections::built_in_for_vision(raw_text(&provider))?;
    if vision.get("base_url").is_set() {
        return None;
    }
    let url = sections::selected_entry(vision)?.address()?;
    let predicate = format!("selects the built-in provider `{name}` for this task, despite `custom:`");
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
            "api_key" => has_provider(task) || is_given("base_url"),
            _ => true,
        };
        if is_used && field.node.is_null() {
            cx.report(null_section::report(&field, "is empty, and Hermes takes that for the text \"None\""));
        }
    }
}
