//! Fallbacks of the main model that are skipped, or that go elsewhere than they say.

use super::{doubtful, filled, protocol, providers, text_of};
use crate::catalog::Quirk;
use crate::catalog::vendors;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::skipped_fallback;
use crate::lint::{Diagnostic, Severity};
use crate::model::variables;
use crate::yaml::{Kind, Node};

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let chains = ["fallback_providers", "fallback_model"]
        .map(|name| filled(root, name).filter(|_| cx.release.has(Quirk::FallbackDropsSettings)));
    let mut previous = root.node.get("model");
    for chain in chains.iter().flatten() {
        for fallback in chain.items().chain([*chain]).filter(|it| it.node.kind() == Kind::Map) {
            findings.extend(previous.and_then(|previous| taken_for_repeat(&fallback, previous)));
            findings.extend(ignored_address(root, &fallback).or_else(|| protocol::of_fallback(cx, &fallback)));
            previous = Some(fallback.node);
        }
    }
    findings
}

/// A plain repeat loses nothing, but one with an address or a key of its own is meant as a second way.
fn taken_for_repeat(fallback: &Field, previous: Node) -> Option<Diagnostic> {
    let name = previous.get("default").or_else(|| previous.get("model"))?;
    let provider = text_of(fallback.node, "provider");
    if name.text() != text_of(fallback.node, "model") || provider != text_of(previous, "provider") {
        return None;
    }
    // Hermes rewrites such a name for the running model, so that the two no longer compare equal.
    let is_rewritten = name.text().split_once('/').is_some_and(|(prefix, _)| prefix == provider)
        || (provider == "anthropic" && name.text().contains('.'));
    // A named provider runs as `custom`, so its name never equals that of the running one.
    let is_running_name = provider == "custom" || vendors::find(provider).is_some_and(|vendor| vendor.id == provider);
    let differs = |key: &&str| {
        let own = text_of(fallback.node, key).trim_end_matches('/');
        !own.is_empty() && own != text_of(previous, key).trim_end_matches('/')
    };
    let model = fallback
        .get("model")
        .filter(|_| is_running_name && !is_rewritten && ["base_url", "api_key", "key_env"].iter().any(differs))?;
    let finding = model
        .finding_at_key(
            &skipped_fallback::RULE,
            Severity::Warning,
            "repeats the provider and model before it, so this fallback is skipped",
        )
        .related(name.span(), "only the names are compared, not the address or key");
    Some(finding.help("define the second endpoint under `providers`, and write `provider: custom:NAME` here"))
}

fn ignored_address(root: &Field, fallback: &Field) -> Option<Diagnostic> {
    let url = filled(fallback, "base_url").filter(|url| !variables::has_reference(url.node.text()))?;
    let name = Some(text_of(fallback.node, "provider")).filter(|name| matches!(*name, "anthropic" | "openrouter"))?;
    // Anthropic's client may take the address of the main model.
    let is_shared = root.node.at(&["model", "base_url"]).is_some_and(|own| providers::is_same_address(own, url.node));
    (!is_shared && !vendors::find(name)?.is_at(url.node.text())).then(|| {
        doubtful(&url, format!("is ignored with `provider: {name}` when the main model fails over"))
            .help("write `provider: custom` to use this address, or remove it")
    })
}
