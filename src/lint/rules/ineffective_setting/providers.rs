//! Entries of `providers` and `custom_providers` that are read in part, or never.

use rustc_hash::FxHashMap;

use super::{credentials, doubtful, filled, is_attempted, is_set, renaming, text_of, void};
use crate::catalog::Quirk;
use crate::catalog::Status;
use crate::catalog::builtin::BUILTIN_PROVIDERS;
use crate::catalog::vendors;
use crate::lint::context::{Context, Field};
use crate::lint::rules::{missing_key, unknown_provider};
use crate::lint::{Diagnostic, Severity, interpret};
use crate::yaml::Node;

/// The names of the address, the strongest first.
const ADDRESSES: [&str; 3] = ["api", "url", "base_url"];
const UNREAD_SPELLINGS: [&str; 4] = ["api_key_env", "apiKeyEnv", "keyEnv", "apiMode"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for entry in root.get("providers").iter().flat_map(Field::entries) {
        let mut addresses = ADDRESSES.iter().filter_map(|name| filled(&entry, name));
        let Some(used) = addresses.next() else {
            findings.extend(missing_address(&entry));
            continue;
        };
        findings.extend(addresses.filter_map(|other| outranked(cx, &other, &used)));
        findings.extend(UNREAD_SPELLINGS.iter().filter_map(|name| unread_spelling(cx, &entry, name)));
        findings.extend(unread_timeouts(cx, root, &entry).into_iter().chain(credentials::with_scheme(&entry)));
    }
    if let Some(list) = root.get("custom_providers") {
        findings.extend(same_names(&list));
        findings.extend(list.items().filter_map(|entry| credentials::with_scheme(&entry)));
    }
    findings
}

pub fn address(entry: Node<'_>) -> Option<Node<'_>> {
    ADDRESSES.iter().filter_map(|name| entry.get(name)).find(|url| !url.is_empty())
}

pub fn is_same_address(left: Node, right: Node) -> bool {
    interpret::is_same_address(left.text(), right.text())
}

/// The entry that the `provider` of a section names, unless a built-in provider has that id. A vendor's alias yields.
pub fn selected<'t>(cx: &Context<'t>, section: Node) -> Option<Node<'t>> {
    let name = unknown_provider::normalised(text_of(section, "provider"));
    let is_alias = || vendors::find(&name).is_some_and(|vendor| vendor.id != name);
    let own =
        name.strip_prefix("custom:").or((!BUILTIN_PROVIDERS.contains(&name.as_str()) || is_alias()).then_some(&name))?;
    unknown_provider::entry(cx, own)
}

/// Timeouts are looked up under the id of the running provider, which is `custom` for each one that the user defines.
fn unread_timeouts<'t>(cx: &Context<'t>, root: &Field<'_, 't>, entry: &Field<'_, 't>) -> Option<Diagnostic> {
    let timeout = filled(entry, "request_timeout_seconds").or_else(|| filled(entry, "stale_timeout_seconds"))?;
    let is_main = selected(cx, root.node.get("model")?)?.id() == entry.node.id();
    let is_covered = || root.node.at(&["providers", "custom", timeout.name()]).is_some();
    (is_main && !is_covered() && cx.release.has(Quirk::TimeoutsReadUnderCustom)).then(|| {
        doubtful(&timeout, "is not read for the main model, so the default timeout applies")
            .help(format!("set `providers.custom.{}`", timeout.name()))
    })
}

/// Hermes itself repeats a name for each model of one endpoint, so only another address is a fault.
fn same_names<'t>(list: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut first = FxHashMap::default();
    let report = |entry: Field<'_, 't>| {
        let (name, url) = (filled(&entry, "name")?, address(entry.node)?);
        let used = *first.entry(unknown_provider::normalised(name.node.text())).or_insert(url);
        (!is_same_address(used, url)).then(|| {
            doubtful(&name, "is the name of an earlier entry too, so it never selects this one")
                .related(used.span(), "this address is used")
                .help("give each entry a name of its own")
        })
    };
    list.items().filter_map(report).collect()
}

/// An entry for a built-in provider only tunes it, and so may one for a plugin's.
fn missing_address(entry: &Field) -> Option<Diagnostic> {
    let name = unknown_provider::normalised(entry.name());
    let is_builtin = crate::catalog::providers::range_of(&name).is_some();
    let has_key = credentials::KEY_NAMES.iter().any(|name| is_set(entry.node, name));
    (has_key && !is_builtin && !is_attempted(entry, "base_url") && !is_set(entry.node, "baseUrl")).then(|| Diagnostic {
        severity: Severity::Warning,
        ..missing_key::report(entry, "`base_url`", "it defines no provider")
    })
}

fn outranked(cx: &Context, other: &Field, used: &Field) -> Option<Diagnostic> {
    // A winner that is no URL at all is reported as that.
    (!is_same_address(other.node, used.node) && used.node.text().contains("://")).then(|| {
        void(cx, other, format!("is ignored, because `{}` names another address and wins", used.name()))
            .related(used.key_span(), "this is what is read")
            .help("keep one of the two")
    })
}

fn unread_spelling(cx: &Context, entry: &Field, name: &str) -> Option<Diagnostic> {
    let field = filled(entry, name).filter(|_| cx.release.has(Quirk::ProviderEntryIgnoresAliases))?;
    let Status::AliasOf(path) = field.spec.status else { return None };
    let meant = path.rsplit('.').next()?;
    let is_covered = is_set(entry.node, meant) || (meant == "key_env" && is_set(entry.node, "api_key"));
    (!is_covered).then(|| {
        void(cx, &field, format!("is not read for the main model, which knows it only as `{meant}`"))
            .help(format!("write `{meant}`"))
            .fix(renaming(&field, meant))
    })
}
