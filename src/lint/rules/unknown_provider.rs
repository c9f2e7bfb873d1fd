use rustc_hash::FxHashMap;

use super::bad_value;
use crate::catalog::builtin::BUILTIN_PROVIDERS;
use crate::catalog::providers;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::yaml::{Node, Tree};

pub static RULE: Rule = Rule {
    name: "unknown-provider",
    summary: "A provider is named that neither Hermes nor the file defines.",
    explanation: "`custom:NAME` needs an entry of that name under `providers` or `custom_providers`; without one, this \
is an error. A bare name may also come from a plugin, so it is a warning.",
    bad: "model:\n  default: large\n  provider: custom:lab\n",
    good: "model:\n  default: large\n  provider: custom:lab\nproviders:\n  lab:\n    base_url: https://llm.example.com/v1\n",
};

/// The entries of `providers` and `custom_providers`, by each name that finds them.
pub struct Defined<'t>(FxHashMap<String, Node<'t>>);

impl<'t> Defined<'t> {
    fn of(tree: &'t Tree<'t>) -> Self {
        let root = tree.root();
        let keyed = || {
            root.get("providers")
                .into_iter()
                .flat_map(Node::entries)
                .map(|entry| (entry.name(), entry.value.resolved()))
        };
        // A list that lost its dash, or that has numbers for keys, is reported as that and not again here.
        let listed =
            root.get("custom_providers").into_iter().flat_map(|list| list.children().chain([list])).map(Node::resolved);
        let named =
            keyed().map(|(_, entry)| entry).chain(listed).filter_map(|entry| Some((entry.get("name")?.text(), entry)));
        let bare = |name: &str| normalised(name).trim_start_matches("custom:").to_owned();
        Defined(named.chain(keyed()).map(|(name, entry)| (bare(name), entry)).collect())
    }
}

/// As Hermes compares provider names.
pub fn normalised(name: &str) -> String {
    name.trim().to_lowercase().replace(' ', "-")
}

/// The entry that a normalised name finds.
pub fn entry<'t>(cx: &Context<'t>, name: &str) -> Option<Node<'t>> {
    cx.providers.get_or_init(|| Defined::of(cx.tree)).0.get(name).copied()
}

/// The name of the file's provider, if it defines just one.
pub fn only_name<'a>(cx: &'a Context) -> Option<&'a str> {
    let defined = &cx.providers.get_or_init(|| Defined::of(cx.tree)).0;
    defined.keys().next().filter(|_| defined.len() == 1).map(String::as_str)
}

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let name = normalised(field.node.text());
    let is_builtin = match name.as_str() {
        // Side tasks have an alias of their own for OpenAI.
        "openai" => field.section() == "auxiliary",
        // This stands for the provider of the main model, which cannot itself use it.
        "main" => field.section() != "model",
        name => BUILTIN_PROVIDERS.contains(&name),
    };
    if is_builtin {
        return None;
    }
    let custom = name.strip_prefix("custom:");
    let range = providers::range_of(&name).filter(|_| name != "main");
    let is_in_release = range.is_some_and(|range| cx.release.is_within(range));
    let has_url = field.parent?.node.get("base_url").is_some_and(|url| !url.is_empty());
    // A side task with an address of its own goes there, whatever its provider is called.
    let has_address = has_url && matches!(field.section(), "auxiliary" | "delegation");
    let is_unreadable = cx.tree.root().get("custom_providers").is_some_and(|list| list.is_scalar() && !list.is_empty());
    if has_address || is_in_release || is_unreadable || entry(cx, custom.unwrap_or(&name)).is_some() {
        return None;
    }
    let defined = cx.providers.get().into_iter().flat_map(|defined| defined.0.keys().map(String::as_str).take(1000));
    let meant = match custom {
        Some(custom) => closest(custom, defined).map(|meant| format!("custom:{meant}")),
        None if let Some(own) =
            name.strip_prefix("custom").and_then(|rest| rest.strip_prefix(['/', '-', '_', '.']))
            && entry(cx, own).is_some() =>
        {
            Some(format!("custom:{own}"))
        }
        None if has_url && name.contains("compatible") => Some("custom".to_owned()),
        None if name == "openai" => Some(if has_url { "custom" } else { "openai-api" }.to_owned()),
        // Groq is another company than the maker of Grok.
        None if range.is_some() || matches!(name.as_str(), "main" | "groq") => None,
        None => closest(&name, defined.chain(BUILTIN_PROVIDERS.iter().copied())).map(str::to_owned),
    };
    if !cx.release.is_catalogued() && custom.is_none() && meant.is_none() {
        return None;
    }
    let note = cx.release.accepted_note(range.and_then(|range| range.since));
    let predicate = format!("is {}, but no provider has that name, so its requests fail{note}", cx.show(field.node));
    let finding = field.finding(&RULE, Severity::error_if(custom.is_some()), predicate);
    Some(bad_value::suggesting(
        field,
        finding.help("define it under `providers` with its `base_url`, or name a built-in one"),
        meant.as_deref(),
    ))
}
