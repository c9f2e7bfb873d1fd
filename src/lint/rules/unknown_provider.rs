use super::bad_value;
use crate::catalog::{Range, providers};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::provider::normalised;
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "unknown-provider",
    summary: "A provider is named that neither Hermes nor the config defines.",
    explanation: "`custom:NAME` needs an entry of that name under `providers` or `custom_providers`, here or in the managed overlay; without one, this \
is an error. A bare name may also come from a plugin, so it is a warning.",
    bad: "model:\n  default: large\n  provider: custom:lab\n",
    good: "model:\n  default: large\n  provider: custom:lab\nproviders:\n  lab:\n    base_url: https://llm.example.com/v1\n",
};

pub fn check<'t>(cx: &Context<'t>, field: &Field<'_, 't>) -> Option<Diagnostic> {
    let name = normalised(field.node.text());
    if is_built_in(cx, field, &name) {
        return None;
    }
    // An entry that is broken is reported as that, and not again here.
    let entries = cx.effective.provider_entries();
    if entries.names().contains(name.trim_start_matches("custom:")) || entries.has_unreadable_names() {
        return None;
    }
    let has_address = address_beside(cx, field).is_some();
    // With an address of its own, such a section goes there, whatever its provider is called.
    if has_address && matches!(field.section(), "auxiliary" | "delegation") {
        return None;
    }
    let is_custom = name.starts_with("custom:");
    let meant = suggestion(cx, &name, has_address);
    if cx.release.is_newer_than_known() && !is_custom && meant.is_none() {
        return None;
    }
    let note = match range_in(field, &name) {
        Some(Range { until: Some(until), .. }) if until <= cx.release.newest() => {
            format!(" (Hermes dropped it in {until})")
        }
        range => cx.release.accepted_note(range.and_then(|range| range.since)),
    };
    let predicate = format!("is {}, but no provider has that name, so its requests fail{note}", cx.show(field.node));
    let finding = field
        .finding(&RULE, Severity::error_if(is_custom), predicate)
        .help("define it under `providers` with its `base_url`, or name a built-in one");
    Some(bad_value::suggesting(field, finding, meant.as_deref()))
}

/// The releases that resolve the name in this place.
fn range_in(field: &Field, name: &str) -> Option<Range> {
    match (name, field.section()) {
        // Auxiliary tasks have an alias of their own for OpenAI, and failover has none.
        ("openai", "auxiliary") => Some(Range::ALWAYS),
        ("openai", "fallback_providers" | "fallback_model") => None,
        // This stands for the provider of the main model, which cannot itself use it.
        ("main", "model") => None,
        _ => providers::range_of(name),
    }
}

fn is_built_in(cx: &Context, field: &Field, name: &str) -> bool {
    // `openai-api` works on every release, so only `openai` has to.
    let release = if name == "openai" { cx.release } else { cx.release.only_newest() };
    range_in(field, name).is_some_and(|range| release.is_within(range))
}

/// The `base_url` that goes with the name of a provider. It may stand under a second name, or in the overlay.
pub fn address_beside<'t>(cx: &Context<'t>, provider: &Field<'_, 't>) -> Option<Node<'t>> {
    let section = provider.parent?;
    let address = match (section.parent, section.key) {
        (None, _) => cx.effective.at(&["model", "base_url"]).node(),
        // Nothing is laid over the item of a list.
        (_, None) => section.node.get("base_url"),
        _ => cx.effective.find(&section.path()).get("base_url").node(),
    };
    address.filter(|url| !url.is_empty())
}

fn suggestion(cx: &Context, name: &str, has_address: bool) -> Option<String> {
    let defined = cx.effective.provider_entries().names();
    let candidates = defined.iter().map(String::as_str).take(1000);
    if let Some(own) = name.strip_prefix("custom:") {
        return Some(format!("custom:{}", closest(own, candidates)?));
    }
    if let Some(own) = name.strip_prefix("custom").and_then(|rest| rest.strip_prefix(['/', '-', '_', '.']))
        && defined.contains(own)
    {
        return Some(format!("custom:{own}"));
    }
    let meant = match name {
        _ if has_address && (name == "openai" || name.contains("compatible")) => "custom",
        "openai" => "openai-api",
        // Groq is another company than the maker of Grok.
        "groq" => return None,
        _ if providers::range_of(name).is_some() => return None,
        _ => closest(name, candidates.chain(providers::names(cx.release).map(|known| -> &str { known })))
            .filter(|meant| region(meant) == region(name))?,
    };
    Some(meant.to_owned())
}

/// The ending by which a name asks for the servers of one country. No suggestion may send requests to another.
fn region(name: &str) -> Option<&str> {
    if name.ends_with("cn") || name.ends_with("china") {
        return Some("cn");
    }
    name.rsplit_once(['-', '_']).map(|(_, last)| last).filter(|last| last.len() <= 2 && !matches!(*last, "ai" | "go"))
}
