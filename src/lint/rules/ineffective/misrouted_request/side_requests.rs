//! What fallbacks and auxiliary tasks have in common, since both get their client from `resolve_provider_client`.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value;
use crate::lint::rules::ineffective::helpers::{note_if_any_has, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{address, sections};
use crate::model::{Setting, variables};

/// `occasion` says when the section is used.
pub fn ignored_address<'t>(cx: &Context<'t>, section: &Setting<'_, 't>, occasion: &str) -> Option<Diagnostic> {
    let url = written(cx, &section.get("base_url"))?;
    let vendor = sections::vendor_ignoring_address(section)?;
    let text = url.node.text();
    // Anthropic's client may take the address of the main model.
    let is_shared = address::is_same(raw_text(&cx.effective.at(&["model", "base_url"])), text);
    if is_shared || vendor.is_at(text) || variables::has_reference(text) {
        return None;
    }
    let note = note_if_any_has(cx, Quirk::SideRequestsDropVendorAddress)?;
    let predicate = format!("is ignored with `provider: {}` {occasion}{note}", vendor.id);
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("write `provider: custom` to use this address, or remove it"))
}

/// A second name that works for the main model, and not here. The id works on every release.
pub fn main_only_name<'t>(cx: &Context<'t>, section: &Setting<'_, 't>, outcome: &str) -> Option<Diagnostic> {
    let name = written(cx, &section.get("provider"))?;
    let id_on = |release| sections::id_for_main_only_name(section, release);
    let id = id_on(cx.release).or_else(|| id_on(cx.release.each().next()?))?;
    let mended = cx.release.each().find(|&release| id_on(release).is_none()).filter(|_| id_on(cx.release).is_none());
    let note = cx.release.accepted_note(mended.map(|release| release.newest()));
    let predicate = format!("is a second name of `{id}` that is not known here, so {outcome}{note}");
    let finding = name.finding(&RULE, Severity::Warning, predicate);
    // Without an address, `custom` is the endpoint of the main model.
    if id == "custom" && !section.get("base_url").is_set() {
        return Some(finding.help("write `provider: custom`, and the server's address in `base_url`"));
    }
    Some(bad_value::suggesting(&name, finding, Some(id)))
}
