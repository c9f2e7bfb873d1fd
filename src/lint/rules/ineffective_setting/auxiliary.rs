//! The models of side tasks and of Mixture of Agents.

use super::{RULE, credentials, doubtful, filled, is_attempted, is_set, needing, providers, removal, text_of, void};
use crate::catalog::Quirk;
use crate::catalog::builtin::SHADOWING_PROVIDERS;
use crate::lint::context::{Context, Field};
use crate::lint::rules::{bad_value, misplaced_key, null_section};
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::variables;
use crate::yaml::{KeyPath, Kind, Node};

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(tasks) = root.get("auxiliary").filter(|_| cx.release.has(Quirk::AuxiliaryTaskDropsSettings)) {
        let is_read = |task: &Field| task.spec.is_read() && task.spec.is_catalogued() && task.node.kind() == Kind::Map;
        for task in tasks.entries().filter(is_read) {
            findings.extend(
                dropped_address(&task).or_else(|| dropped_prefix(cx, &task)).or_else(|| dropped_key(cx, &task)),
            );
            findings.extend(nulls_as_text(cx, &task));
        }
    }
    if let Some(moa) = root.get("moa") {
        findings.extend(["reference_models", "aggregator"].iter().filter_map(|name| outside_preset(cx, &moa, name)));
        findings.extend(["default_preset", "active_preset"].iter().filter_map(|name| unknown_preset(cx, &moa, name)));
    }
    findings
}

fn has_provider(task: Node) -> bool {
    !matches!(text_of(task, "provider"), "" | "auto")
}

fn has_key(task: &Field) -> bool {
    credentials::KEY_NAMES.iter().any(|name| is_attempted(task, name))
        || task.node.get("api_key").is_some_and(Node::is_null)
}

fn dropped_address(task: &Field) -> Option<Diagnostic> {
    let url = filled(task, "base_url")?;
    (!has_provider(task.node) && !has_key(task)).then(|| {
        let finding = doubtful(&url, "is dropped without a key or a provider, so the task goes to the main provider");
        needing(finding, task, "provider", "custom".into())
    })
}

/// The reader of the vision task takes `custom:` off before it looks for a built-in provider.
fn dropped_prefix<'t>(cx: &Context<'t>, task: &Field<'_, 't>) -> Option<Diagnostic> {
    let provider = task.get("provider").filter(|_| task.name() == "vision" && !is_set(task.node, "base_url"))?;
    let name = provider.node.text().strip_prefix("custom:").filter(|name| SHADOWING_PROVIDERS.contains(name))?;
    let url = providers::address(providers::selected(cx, task.node)?)?;
    let finding =
        doubtful(&provider, format!("selects the built-in provider `{name}` for this task, despite `custom:`"));
    Some(finding.related(url.span(), "this address is not used").help("give the custom provider another name"))
}

/// With an address of its own, the vision task no longer looks its named provider up.
fn dropped_key<'t>(cx: &Context<'t>, task: &Field<'_, 't>) -> Option<Diagnostic> {
    let url = filled(task, "base_url").filter(|_| task.name() == "vision" && !has_key(task))?;
    let entry = providers::selected(cx, task.node)?;
    let key = ["key_env", "api_key"].iter().filter_map(|name| entry.get(name)).find(|key| !key.is_empty())?;
    // These two are tried before the placeholder.
    let has_stand_in =
        key.text().contains("OPENAI_API_KEY") || cx.tree.root().get("model").is_some_and(|it| is_set(it, "api_key"));
    (!has_stand_in && providers::is_same_address(providers::address(entry)?, url.node)).then(|| {
        doubtful(&url, "hides the key of the named provider, so a placeholder is sent with each image")
            .help("remove it; the provider has the same address")
            .fix(removal(&url))
    })
}

/// The reader applies `str()` before it tests for emptiness.
fn nulls_as_text(cx: &Context, task: &Field) -> Vec<Diagnostic> {
    let is_given = |name| task.node.get(name).is_some_and(|value| value.is_null() || !value.is_empty());
    let is_used = |name: &str| match name {
        "provider" | "model" => true,
        "base_url" => has_provider(task.node) || is_given("api_key"),
        "api_key" => has_provider(task.node) || is_given("base_url"),
        _ => false,
    };
    let nulls = task.node.entries().filter(|entry| entry.value.resolved().is_null() && is_used(entry.name()));
    nulls
        .filter_map(|entry| task.get(entry.name()))
        .map(|field| null_section::report(cx, &field, "is empty, and Hermes takes that for the text \"None\""))
        .collect()
}

/// The flat form is read only without presets, and the defaults always bring one.
fn outside_preset(cx: &Context, moa: &Field, name: &str) -> Option<Diagnostic> {
    let field =
        filled(moa, name).filter(|_| !is_set(moa.node, "presets") && cx.release.has(Quirk::MoaReadsOnlyPresets))?;
    let finding = void(cx, &field, "is ignored outside a preset, so the default models are used");
    Some(misplaced_key::relocation(
        cx,
        &field,
        &KeyPath::from_names(["moa", "presets", "default", name]),
        false,
        finding,
    ))
}

fn unknown_preset(cx: &Context, moa: &Field, name: &str) -> Option<Diagnostic> {
    let field = filled(moa, name)?;
    let wanted = field.node.as_str().filter(|text| *text != "default" && !variables::has_reference(text))?;
    let presets = || moa.node.get("presets").into_iter().flat_map(Node::entries).map(|entry| entry.name());
    presets().all(|preset| preset != wanted.trim()).then(|| {
        let predicate = format!("is {}, but no preset has that name, so it is ignored", cx.show(field.node));
        let finding =
            field.finding(&RULE, Severity::error_if(cx.release.has(Quirk::UnknownMoaPresetIgnored)), predicate);
        bad_value::suggesting(&field, finding.help("name an entry of `moa.presets`"), closest(wanted, presets()))
    })
}
