//! Keys in the entries of `providers` and `custom_providers` that are not read, or not accepted.

use super::{RULE, keys};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::unread_spelling;
use crate::model::provider::{Entry, Source, sections};

pub fn check(cx: &mut Context) {
    let entries = cx.effective.provider_entries();
    for entry in entries.keyed.iter().chain(&entries.listed) {
        if entry.address().is_none() {
            continue;
        }
        cx.report(keys::with_scheme(cx, entry.get("api_key")));
        if !entry.is_read_directly || !entry.keys().is_empty() || works_as_fallback(cx, *entry) {
            continue;
        }
        // The credential pool does know `apiKey`.
        for key in entry.written_keys() {
            if let Source::NamedVariable(key_env) = key {
                cx.report(unread_spelling(cx, &RULE, key_env, "key_env"));
            }
        }
    }
}

/// Whether the entry serves a fallback and not the main model, on a release whose failover finds its key all the same.
fn works_as_fallback(cx: &Context, entry: Entry) -> bool {
    let selects = |section: &_| sections::selected_entry(section).is_some_and(|it| it.written.is(entry.written));
    cx.release.only_newest().has(Quirk::FailoverReadsSecondSpellings)
        && sections::fallbacks(cx.effective).iter().any(selects)
        && !selects(&cx.effective.at(&["model"]))
}
