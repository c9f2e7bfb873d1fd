//! Proxies that the dashboard refuses to trust (`_dashboard_forwarded_allow_ips`).

use std::net::IpAddr;

use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::chosen;
use crate::lint::{Diagnostic, Severity};

pub fn check(cx: &mut Context) {
    let Some(proxies) = chosen(cx, &cx.effective.at(&["dashboard", "trusted_proxies"])) else { return };
    for proxy in proxies.items().chain([proxies]) {
        cx.report(refused(cx, &proxy));
    }
}

fn refused(cx: &Context, proxy: &Field) -> Option<Diagnostic> {
    // Several addresses in one text have a finding of their own, and a variable may hold anything.
    let text =
        proxy.node.as_str().map(str::trim).filter(|text| !text.is_empty() && !text.contains([',', ' ', '[', '$']))?;
    let (address, prefix) = text.split_once('/').unwrap_or((text, ""));
    let is_address = address.split('%').next()?.parse::<IpAddr>().is_ok();
    let fault = match text == "*" || prefix == "0" {
        true => "stands for every address",
        false if !is_address => "is no IP address",
        false => return None,
    };
    let predicate = format!("is {}, which {fault}, so it is passed over", cx.show(proxy.node));
    // Loopback addresses are trusted anyway.
    let finding = proxy.finding(&RULE, Severity::error_if(text != "localhost"), predicate);
    Some(finding.help("write the proxy's address or network, such as 10.0.0.0/24"))
}
