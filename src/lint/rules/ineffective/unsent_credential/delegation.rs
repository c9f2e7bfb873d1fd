//! Subagents that send another key than the one that is meant (`_resolve_delegation_credentials`).

use super::{RULE, keys};
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_or_misnamed, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{Choice, Resolver, Source, Variables, address, sections};
use crate::model::{Setting, variables};

pub fn check(cx: &mut Context) {
    let delegation = cx.effective.at(&["delegation"]);
    cx.report(key_without_address(cx, &delegation));
    cx.report(address_without_key(cx, &delegation));
}

fn key_without_address<'t>(cx: &Context<'t>, delegation: &Setting<'_, 't>) -> Option<Diagnostic> {
    let setting = delegation.get("api_key");
    let field = written(cx, &setting)?;
    if is_set_or_misnamed(delegation, "base_url") {
        return None;
    }
    if !delegation.get("provider").is_set() {
        let predicate = "is read only beside a `base_url`, so subagents use the key of the main model";
        return Some(
            field.finding_at_key(&RULE, Severity::Warning, predicate).help("add `base_url`, or remove this key"),
        );
    }
    let key = Source::Written(setting.origin()?);
    let provider = Resolver::new(cx.effective, Variables::None).named_in(delegation);
    if !keys::is_lost(cx, delegation, &provider, &key) {
        return None;
    }
    match provider.choice {
        Choice::Entry(entry) => keys::outside_entry(cx, &key, entry),
        Choice::Vendor(vendor) => keys::unread_by_vendor(cx, &key, vendor),
        _ => None,
    }
}

/// With an address, the provider is not looked up at all.
fn address_without_key<'t>(cx: &Context<'t>, delegation: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written(cx, &delegation.get("base_url"))?;
    let vendor = sections::vendor_hidden_by_address(delegation)?;
    if is_set_or_misnamed(delegation, "api_key") {
        return None;
    }
    let main = Resolver::new(cx.effective, Variables::None).main();
    let may_share_key = match main.choice {
        Choice::Auto => true,
        Choice::Vendor(own) if own.id == vendor.id => true,
        _ => address::host(&main.route.address.value) == address::host(url.node.text()),
    };
    if may_share_key || variables::has_reference(&main.name.value) {
        return None;
    }
    let name = raw_text(&delegation.get("provider"));
    let predicate = format!("wins over `provider`, so the main model's key is sent there, not that of `{name}`");
    let help = format!("remove it, or write `api_key: {}` beside it", variables::reference_to(vendor.variables[0]));
    Some(url.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}
