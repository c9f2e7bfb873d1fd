//! Entries of `providers`, whose main reader knows fewer spellings than that of `custom_providers`.

use super::{filled, is_attempted, is_set, renaming, void};
use crate::catalog::Status;
use crate::catalog::builtin::{BUILTIN_PROVIDERS, LATER_PROVIDERS};
use crate::lint::context::{Context, Field};
use crate::lint::rules::{missing_key, unknown_provider};
use crate::lint::{Diagnostic, Severity};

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
    }
    findings
}

/// An entry for a built-in provider only tunes it, and so may one for a plugin's.
fn missing_address(entry: &Field) -> Option<Diagnostic> {
    let name = unknown_provider::normalised(entry.name());
    let is_builtin = BUILTIN_PROVIDERS.contains(&name.as_str()) || LATER_PROVIDERS.contains(&name.as_str());
    let has_key = ["api_key", "key_env", "api_key_env"].iter().any(|name| is_set(entry.node, name));
    (has_key && !is_builtin && !is_attempted(entry, "base_url") && !is_set(entry.node, "baseUrl")).then(|| Diagnostic {
        severity: Severity::Warning,
        ..missing_key::report(entry, "`base_url`", "it defines no provider")
    })
}

fn outranked(cx: &Context, other: &Field, used: &Field) -> Option<Diagnostic> {
    let [own, winner] = [other, used].map(|field| field.node.text().trim_end_matches('/'));
    // A winner that is no URL at all is reported as that.
    (own != winner && winner.contains("://")).then(|| {
        void(cx, other, format!("is ignored, because `{}` names another address and wins", used.name()))
            .related(used.key_span(), "this is what is read")
            .help("keep one of the two")
    })
}

fn unread_spelling(cx: &Context, entry: &Field, name: &str) -> Option<Diagnostic> {
    let field = filled(entry, name).filter(|_| !cx.newer)?;
    let Status::AliasOf(path) = field.spec.status else { return None };
    let meant = path.rsplit('.').next()?;
    let is_covered = is_set(entry.node, meant) || (meant == "key_env" && is_set(entry.node, "api_key"));
    (!is_covered).then(|| {
        void(cx, &field, format!("is not read for the main model, which knows it only as `{meant}`"))
            .help(format!("write `{meant}`"))
            .fix(renaming(&field, meant))
    })
}
