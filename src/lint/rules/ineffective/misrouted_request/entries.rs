//! Entries of `providers` and `custom_providers` that no name selects, or whose protocol is not read.

use rustc_hash::FxHashMap;

use super::RULE;
use crate::catalog::providers;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, unread_spelling};
use crate::lint::rules::missing_key;
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{Entry, address, normalised};

pub fn check(cx: &mut Context) {
    let entries = cx.effective.provider_entries();
    for &entry in &entries.keyed {
        cx.report(missing_address(cx, entry));
        if entry.is_read_directly && entry.api_mode().is_none() {
            cx.report(entry.written_api_modes().next().and_then(|mode| unread_spelling(cx, &RULE, mode, "api_mode")));
        }
    }
    repeated_names(cx, &entries.listed);
}

fn missing_address<'t>(cx: &Context<'t>, entry: Entry<'t>) -> Option<Diagnostic> {
    let id = entry.id?;
    // An entry for a built-in provider only tunes it, and so may one without a key for a plugin's.
    if entry.direct_addresses().next().is_some() || entry.written_keys().is_empty() {
        return None;
    }
    if providers::range_of(&normalised(id)).is_some()
        || is_set_or_misnamed(&cx.effective.at(&["providers", id]), "base_url")
    {
        return None;
    }
    let field = cx.field_at(entry.in_config()?)?;
    let predicate = "lacks `base_url`, so it defines no provider";
    Some(field.finding_at_key(&missing_key::RULE, Severity::Warning, predicate).help("add `base_url`"))
}

/// Hermes itself repeats a name for each model of one endpoint, so only another address is a fault.
fn repeated_names<'t>(cx: &mut Context<'t>, entries: &[Entry<'t>]) {
    let mut first_addresses = FxHashMap::default();
    for entry in entries {
        let (Some(name), Some(url)) = (entry.get("name"), entry.address()) else { continue };
        let used = *first_addresses.entry(normalised(name.value().text())).or_insert(url);
        if !address::is_same(used.value().text(), url.value().text())
            && let Some(name) = cx.field_at(name)
        {
            let predicate = "is the name of an earlier entry too, so it never selects this one";
            let finding = name.finding_at_key(&RULE, Severity::Warning, predicate);
            let finding = cx.relate(finding, used.value_place(), "this address is used");
            cx.report(finding.help("give each entry a name of its own"));
        }
    }
}
