//! Fallbacks of the main model that lose their provider, their address or their protocol.

use super::{RULE, leftovers, protocol, side_requests};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::provider::sections;

pub fn check(cx: &mut Context) {
    for fallback in sections::fallbacks(cx.effective) {
        let reads_api_mode = !cx.release.only_newest().has(Quirk::FailoverIgnoresApiMode);
        let finding = side_requests::main_only_name(cx, &fallback, "this fallback is skipped when a request fails")
            .or_else(|| side_requests::ignored_address(cx, &fallback, "when the main model fails over"))
            .or_else(|| leftovers::side_address(cx, &fallback))
            .or_else(|| leftovers::side_protocol(cx, &fallback).filter(|_| reads_api_mode))
            .or_else(|| ignored_protocol(cx, &fallback));
        cx.report(finding);
    }
}

fn ignored_protocol<'t>(cx: &Context<'t>, fallback: &Setting<'_, 't>) -> Option<Diagnostic> {
    let own = written(cx, &fallback.get("api_mode"));
    let quirk = if own.is_some() { Quirk::FailoverIgnoresApiMode } else { Quirk::FailoverIgnoresDeclaredProtocol };
    let of_entry = || cx.field_at(sections::selected_entry(fallback)?.api_mode()?);
    let mode = own.or_else(|| written(cx, &fallback.get("transport"))).or_else(of_entry)?;
    let url = sections::fallback_address(fallback)?.value().text();
    // No other form works on every release, so only the newest candidate counts.
    if !cx.release.only_newest().has(quirk)
        || !protocol::is_downgraded(&mode, sections::fallback_api_mode(fallback, url), url)
    {
        return None;
    }
    let predicate = "is not read when the main model fails over, so requests go out as chat completions";
    let help = match cx.release.has(Quirk::FailoverIgnoresApiMode) {
        true => "use an address that takes chat completions, or one that ends in `/anthropic` for that protocol",
        false => "write it as `api_mode` in the fallback",
    };
    Some(mode.finding_at_key(&RULE, Severity::Warning, predicate).help(help))
}
