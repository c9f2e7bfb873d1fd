//! The main model, where its provider, address and key do not go together.

use super::{RULE, doubtful, filled, is_attempted, is_set, providers, removal, text_of};
use crate::catalog::Quirk;
use crate::catalog::builtin::SHADOWING_PROVIDERS;
use crate::catalog::vendors;
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::interpret;
use crate::lint::rules::ineffective::misrouted_request;
use crate::lint::rules::{bad_value, unexpanded_variable, unknown_provider};
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::variables;
use crate::yaml::{MapKey, Node, Value};

/// Providers that stand for whatever is at `base_url`.
const WITHOUT_ADDRESS: [&str; 4] = ["custom", "ollama", "vllm", "llamacpp"];
/// Built-in providers that do not follow `base_url` to OpenRouter, besides those that log in with OAuth.
const OWN_ADDRESS: [&str; 9] =
    ["anthropic", "auto", "bedrock", "copilot", "copilot-acp", "nous", "openai-codex", "openrouter", "xai"];
/// How OpenRouter's models begin, besides with the names of vendors.
const MODEL_MAKERS: [&str; 7] = ["cohere", "meta-llama", "mistralai", "moonshotai", "nousresearch", "openai", "qwen"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let Some(model) = root.get("model").filter(|_| cx.release.has(Quirk::MainAddressDependsOnProvider)) else {
        return Vec::new();
    };
    let findings = [
        missing_address(cx, &model),
        ignored_address(&model),
        foreign_to_anthropic(&model),
        address_of_alias(cx, &model),
        stale_address(&model),
        outranked_address(cx, &model),
        unselected_entry(cx, root, &model),
        ignored_key_env(cx, &model),
        provider_as_prefix(cx, &model),
        variable_as_name(cx, &model),
    ];
    findings.into_iter().flatten().collect()
}

pub fn is_bare_custom<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> bool {
    let name = unknown_provider::normalised(text_of(model.node, "provider"));
    WITHOUT_ADDRESS.contains(&name.as_str()) && unknown_provider::entry(cx, &name).is_none()
}

/// Bare `custom` goes another way when an entry has its address.
pub fn has_entry_at(cx: &Context, url: &str) -> bool {
    let lists = ["providers", "custom_providers"].into_iter().filter_map(|name| cx.tree.root().get(name));
    let mut addresses = lists.flat_map(Node::children).filter_map(providers::address);
    addresses.any(|own| interpret::is_same_address(own.text(), url))
}

fn missing_address<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let provider = model.get("provider").filter(|_| is_bare_custom(cx, model))?;
    let has_address = |map: &Field| is_attempted(map, "base_url") || is_set(map.node, "api_base");
    if model.ancestry().any(has_address) {
        return None;
    }
    let predicate = "has no `base_url` beside it, so requests go to OpenRouter unless .env sets CUSTOM_BASE_URL";
    let finding = provider.finding(&RULE, Severity::Warning, predicate);
    let meant = unknown_provider::only_name(cx).map(|name| format!("custom:{name}"));
    Some(bad_value::suggesting(&provider, finding.help("add `base_url`, or write `custom:NAME`"), meant.as_deref()))
}

fn ignored_address(model: &Field) -> Option<Diagnostic> {
    let url = filled(model, "base_url").filter(|_| text_of(model.node, "provider") == "openrouter")?;
    let text = url.node.text();
    (!text.contains("openrouter.ai") && !variables::has_reference(text)).then(|| {
        url.finding_at_key(
            &misrouted_request::RULE,
            Severity::Warning,
            "is ignored with `provider: openrouter`, so requests go to OpenRouter",
        )
        .help("write `provider: custom` to use this address, or remove it")
    })
}

/// Hermes takes any other address for one that an earlier provider left behind.
fn foreign_to_anthropic(model: &Field) -> Option<Diagnostic> {
    let url = filled(model, "base_url").filter(|_| text_of(model.node, "provider") == "anthropic")?;
    // `/model` writes this pair itself, for the address in ANTHROPIC_BASE_URL.
    if text_of(model.node, "api_mode") == "anthropic_messages" {
        return None;
    }
    let text = url.node.text().trim_end_matches('/');
    let is_followed =
        [".anthropic.com", ".claude.com", ".azure.com", "api.kimi.com"].iter().any(|host| text.contains(host))
            || text.trim_end_matches("/v1").ends_with("/anthropic");
    // The example config names OpenRouter's address, which nobody means to keep here.
    (!is_followed && !text.contains("openrouter.ai") && !variables::has_reference(text)).then(|| {
        doubtful(&url, "is ignored with `provider: anthropic`, so requests go to Anthropic or to ANTHROPIC_BASE_URL")
            .help("write `provider: custom` and `api_mode: anthropic_messages` to use this address, or remove it")
    })
}

/// The address is used only if the provider is written by its id.
fn address_of_alias<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let (url, provider) = (filled(model, "base_url")?, model.get("provider")?);
    let vendor = vendors::find(provider.node.text()).filter(|vendor| vendor.id != provider.node.text())?;
    let text = Some(url.node.text()).filter(|text| !variables::has_reference(text))?;
    (!vendor.is_at(text) && !text.contains("openrouter.ai") && providers::selected(cx, model.node).is_none()).then(
        || {
            let predicate = format!("is a second name of `{}`, with which `base_url` is ignored", vendor.id);
            let finding = provider.finding(&RULE, Severity::Warning, predicate).related(url.span(), "this is not used");
            bad_value::suggesting(&provider, finding, Some(vendor.id))
        },
    )
}

/// The example config names OpenRouter's address, and `hermes config set model.provider` leaves it there.
fn stale_address(model: &Field) -> Option<Diagnostic> {
    let url = filled(model, "base_url").filter(|url| url.node.text().contains("//openrouter.ai/"))?;
    let name = text_of(model.node, "provider");
    (SHADOWING_PROVIDERS.contains(&name) && !OWN_ADDRESS.contains(&name) && !name.ends_with("-oauth")).then(|| {
        let predicate = format!("is OpenRouter's address, so requests go there with the key of `{name}`");
        url.finding(&RULE, Severity::Warning, predicate)
            .help("remove it, or write `provider: openrouter`")
            .fix(removal(&url))
    })
}

fn outranked_address<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let url = filled(model, "base_url")?;
    let used = providers::address(providers::selected(cx, model.node)?)?;
    let is_variable = variables::has_reference(url.node.text()) || variables::has_reference(used.text());
    (!is_variable && !providers::is_same_address(used, url.node)).then(|| {
        doubtful(&url, "is ignored, because the named provider has another address")
            .related(used.span(), "this is what is read")
            .help("put the address that you mean there, and remove this one")
    })
}

/// Bare `custom` takes the `api_key` of an entry with its address, but not the `key_env`.
fn unselected_entry<'t>(cx: &Context<'t>, root: &Field<'_, 't>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let provider = model.get("provider").filter(|_| is_bare_custom(cx, model) && !is_set(model.node, "api_key"))?;
    let url = model.node.get("base_url")?;
    let is_there = |entry: &Node| providers::address(*entry).is_some_and(|own| providers::is_same_address(own, url));
    let entry = root.node.get("custom_providers")?.items().find(is_there).filter(|it| !is_set(*it, "api_key"))?;
    let variable = entry.get("key_env").filter(|name| !name.is_empty() && !is_found(name.text(), url.text()))?;
    let meant = format!("custom:{}", unknown_provider::normalised(entry.get("name")?.text()));
    let predicate = "does not select the entry with this address, so a placeholder is sent as the key";
    let finding = provider.finding(&RULE, Severity::Warning, predicate).related(variable.span(), "this is not read");
    Some(bad_value::suggesting(&provider, finding, Some(&meant)))
}

/// Hermes finds ACME_API_KEY by itself for a host under acme.com.
pub fn is_found(variable: &str, url: &str) -> bool {
    let is_azures = variable == "OPENAI_API_KEY" && url.contains(".openai.azure.com");
    is_azures
        || variable.strip_suffix("_API_KEY").is_some_and(|vendor| {
            let host = interpret::host(url).unwrap_or_default();
            host.rsplit('.').nth(1).is_some_and(|label| label.replace('-', "_").eq_ignore_ascii_case(vendor))
        })
}

fn ignored_key_env<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let field = filled(model, "key_env").or_else(|| filled(model, "api_key_env"))?;
    let (name, url) = (field.node.as_str()?, text_of(model.node, "base_url"));
    if !is_bare_custom(cx, model) || url.is_empty() || is_found(name, url) || is_set(model.node, "api_key") {
        return None;
    }
    let reference = Value::String(format!("${{{name}}}"));
    let insert =
        Operation::Insert { map: model.node.id(), path: vec![MapKey::from("api_key")], value: reference.into() };
    let operations = vec![insert, Operation::Retract(field.written.id())];
    let can_fix = model.node.entry("api_key").is_none() && bad_value::is_variable_name(name);
    let finding = doubtful(&field, "is not read for a custom endpoint, so a placeholder is sent as the key");
    Some(
        finding
            .help("write `api_key: ${NAME}` in its place")
            .fix(can_fix.then(|| Fix::new("Write `api_key`", operations))),
    )
}

fn provider_as_prefix<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let is_routed = |map: &Field| !matches!(text_of(map.node, "provider"), "" | "auto") || is_set(map.node, "base_url");
    let name = Some(model.get("default").unwrap_or(*model)).filter(|_| !model.ancestry().any(is_routed))?;
    let (prefix, _) = name.node.text().split_once('/')?;
    let own = prefix
        .strip_prefix("custom:")
        .or((vendors::find(prefix).is_none() && !MODEL_MAKERS.contains(&prefix)).then_some(prefix))?;
    let url = providers::address(unknown_provider::entry(cx, own)?)?;
    let predicate = "starts with the name of a provider, which does not select it, so one is detected instead";
    let finding = name.finding(&RULE, Severity::Warning, predicate).related(url.span(), "this address is not used");
    Some(finding.help("write that name in `model.provider`, and only the model's here"))
}

fn variable_as_name(cx: &Context, model: &Field) -> Option<Diagnostic> {
    let root = cx.tree.root();
    let has_gateway = || is_set(root, "platforms") || root.get("gateway").is_some_and(|it| is_set(it, "platforms"));
    let name = model.get("default").unwrap_or(*model);
    (variables::has_reference(name.node.text()) && has_gateway()).then(|| {
        let predicate = "is not expanded by the gateway, so chats ask for a model of that very name";
        name.finding(&unexpanded_variable::RULE, Severity::Warning, predicate).help("write the model's name itself")
    })
}
