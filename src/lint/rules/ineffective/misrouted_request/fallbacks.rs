//! Fallbacks of the main model that lose their address or their protocol.

use super::{RULE, protocol};
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::provider::{address, sections};
use crate::model::{Setting, variables};

pub fn check(cx: &mut Context) {
    for fallback in sections::fallbacks(cx.effective) {
        cx.report(ignored_address(cx, &fallback).or_else(|| ignored_protocol(cx, &fallback)));
    }
}

fn ignored_address<'t>(cx: &Context<'t>, fallback: &Setting<'_, 't>) -> Option<Diagnostic> {
    let vendor = sections::vendor_ignoring_fallback_address(fallback)?;
    let url = written(cx, &fallback.get("base_url"))?;
    let text = url.node.text();
    // Anthropic's client may take the address of the main model.
    let is_shared = address::is_same(raw_text(&cx.effective.at(&["model", "base_url"])), text);
    if is_shared || vendor.is_at(text) || variables::has_reference(text) {
        return None;
    }
    let predicate = format!("is ignored with `provider: {}` when the main model fails over", vendor.id);
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("write `provider: custom` to use this address, or remove it"))
}

fn ignored_protocol<'t>(cx: &Context<'t>, fallback: &Setting<'_, 't>) -> Option<Diagnostic> {
    let mode = written(cx, &fallback.get("api_mode")).or_else(|| written(cx, &fallback.get("transport")))?;
    let url = sections::fallback_address(fallback)?.value().text();
    if !protocol::is_downgraded(mode.node.text(), sections::fallback_api_mode(fallback, url), url) {
        return None;
    }
    let predicate = "is not read when the main model fails over, so requests go out as chat completions";
    let help = "use an address that takes chat completions, or one that ends in `/anthropic` for that protocol";
    Some(mode.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}
