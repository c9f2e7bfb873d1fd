//! API keys that do not reach the chosen provider as they are meant.

use super::{doubtful, filled, is_attempted, is_set, model, providers, text_of};
use crate::catalog::Quirk;
use crate::catalog::vendors::{self, Vendor};
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::unsent_credential;
use crate::lint::rules::{bad_value, misplaced_key};
use crate::lint::{Diagnostic, Severity, interpret};
use crate::model::variables;
use crate::yaml::Node;

pub const KEY_NAMES: [&str; 3] = ["api_key", "key_env", "api_key_env"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if !cx.release.has(Quirk::KeyDependsOnProvider) {
        return findings;
    }
    if let Some(model) = root.get("model") {
        findings.extend(
            main_key(cx, &model).or_else(|| key_in_builtin_entry(root, &model)).or_else(|| with_scheme(&model)),
        );
    }
    if let Some(delegation) = root.get("delegation") {
        findings.extend(subagent_key(cx, &delegation).or_else(|| inherited_key(cx, root, &delegation)));
    }
    findings
}

fn given_key<'a, 't>(section: &'a Field<'a, 't>) -> Option<Field<'a, 't>> {
    KEY_NAMES.iter().find_map(|name| filled(section, name))
}

/// The variable that a key is taken from, by either way of naming one.
fn variable<'t>(key: &Field<'_, 't>) -> Option<&'t str> {
    let text = key.node.text().trim();
    if key.name() == "api_key" { text.strip_prefix("${")?.strip_suffix('}') } else { Some(text) }
}

fn main_key<'t>(cx: &Context<'t>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let key = given_key(model)?;
    if let Some(entry) = providers::selected(cx, model.node) {
        return outside_entry(cx, &key, entry);
    }
    let (provider, url) = (text_of(model.node, "provider"), text_of(model.node, "base_url"));
    let vendor = match provider {
        // Only for Azure does this provider take a key from the config.
        "anthropic" if url.contains("azure.com") || variables::has_reference(url) => None,
        "custom" if url.contains("//openrouter.ai/") && !model::has_entry_at(cx, url) => vendors::find("openrouter"),
        _ => vendors::find(provider),
    };
    unread_by(vendor?, &key)
}

/// A word that stands in for the key of a server that wants none, and is often left when the provider changes.
fn is_filler(key: &Field) -> bool {
    let text = key.node.text();
    variable(key).is_none() && (text.contains("no-key") || (text.len() < 16 && !text.starts_with("sk-")))
}

fn unread_by(vendor: &Vendor, key: &Field) -> Option<Diagnostic> {
    let is_found_anyway = variable(key).map_or_else(|| is_filler(key), |name| vendor.variables.contains(&name));
    (!is_found_anyway).then(|| {
        let own = vendor.variables[0];
        key.finding_at_key(
            &unsent_credential::RULE,
            Severity::Warning,
            format!("is not read for `{}`, which takes its key from {own}", vendor.id),
        )
        .help(format!("set {own} in .env, and remove this key"))
    })
}

fn outside_entry(cx: &Context, key: &Field, entry: Node) -> Option<Diagnostic> {
    let url = providers::address(entry)?;
    let has_own = KEY_NAMES.iter().chain(&["apiKey", "keyEnv", "apiKeyEnv"]).any(|name| is_set(entry, name));
    if has_own || is_filler(key) || variable(key).is_some_and(|name| model::is_found(name, url.text())) {
        return None;
    }
    let finding = doubtful(key, "is not read for a named provider, so it is not sent")
        .related(url.span(), "this entry has no key");
    let name = if key.name() == "api_key" { "api_key" } else { "key_env" };
    Some(misplaced_key::relocation(cx, key, &entry.path().join(name), false, finding))
}

/// An entry with another address is a `shadowed-provider`.
fn key_in_builtin_entry(root: &Field, model: &Field) -> Option<Diagnostic> {
    let (entries, name) = (filled(root, "providers")?, text_of(model.node, "provider"));
    let entry = entries.get(name)?;
    let vendor = vendors::find(name).filter(|vendor| vendor.id == name)?;
    let is_builtins = providers::address(entry.node).is_none_or(|url| {
        vendor.is_at(url.text()) || model.node.get("base_url").is_some_and(|own| providers::is_same_address(own, url))
    });
    unread_by(vendor, &given_key(&entry).filter(|_| is_builtins)?)
}

pub fn with_scheme(section: &Field) -> Option<Diagnostic> {
    let key = section.get("api_key")?;
    let bare = key.node.text().strip_prefix("Bearer ")?;
    let predicate = "starts with `Bearer`, which the client adds too, so the key is refused";
    let finding = key.finding(&bad_value::RULE, Severity::Warning, predicate).help("write the key alone");
    Some(finding.fix(key.rewrite("Remove `Bearer`", bare.trim().into())))
}

fn subagent_key<'t>(cx: &Context<'t>, delegation: &Field<'_, 't>) -> Option<Diagnostic> {
    let key = filled(delegation, "api_key").filter(|_| !is_attempted(delegation, "base_url"))?;
    if let Some(entry) = providers::selected(cx, delegation.node) {
        return outside_entry(cx, &key, entry);
    }
    match text_of(delegation.node, "provider") {
        "" => Some(
            doubtful(&key, "is read only beside a `base_url`, so subagents use the key of the main model")
                .help("add `base_url`, or remove this key"),
        ),
        provider => unread_by(vendors::find(provider)?, &key),
    }
}

/// With an address, the provider is not looked up at all.
fn inherited_key(cx: &Context, root: &Field, delegation: &Field) -> Option<Diagnostic> {
    let url = filled(delegation, "base_url").filter(|_| !is_attempted(delegation, "api_key"))?;
    let name = text_of(delegation.node, "provider");
    // The first is still found by its address, the second by its name, and the third needs no key.
    let vendor = vendors::find(name).filter(|_| !matches!(name, "anthropic" | "google" | "lmstudio"))?;
    let model = root.node.get("model")?;
    let main = model.get("provider")?.text();
    let is_another = !matches!(main, "" | "auto") && vendors::find(main).is_none_or(|main| main.id != vendor.id);
    let main_url = providers::selected(cx, model).map_or(model.get("base_url"), providers::address);
    let is_shared = main_url.is_some_and(|own| interpret::host(own.text()) == interpret::host(url.node.text()));
    (is_another && !is_shared).then(|| {
        doubtful(&url, format!("wins over `provider`, so the main model's key is sent there, not that of `{name}`"))
            .help(format!("remove it, or write `api_key: ${{{}}}` beside it", vendor.variables[0]))
    })
}
