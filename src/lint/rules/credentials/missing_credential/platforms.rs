//! Chat platforms and listeners.

use super::{RULE, Wanted};
use crate::lint::Diagnostic;
use crate::lint::placed::Findings;
use crate::lint::rules::ineffective::helpers::{is_disabled, is_set_anywhere, is_set_or_misnamed};
use crate::model::platform::Platform;
use crate::model::{Effective, Place};
use crate::text::enumerate;

const WEBHOOK_SECRET: &str = "WEBHOOK_SECRET";

pub fn check(findings: &mut Findings) {
    let effective = findings.effective;
    for platform in effective.all_platforms() {
        let Some(place) = platform.enabling_place() else { continue };
        let finding = match platform.name {
            "webhook" => unsigned_route(findings, &platform),
            _ => unconnected(findings, &platform, place),
        };
        findings.report(finding.filter(|_| !is_lent_by_root(effective, &platform)));
    }
}

/// The default profile's gateway serves others through its own listeners, and through its bots where a route says so.
fn is_lent_by_root(effective: &Effective, platform: &Platform) -> bool {
    let has_routes = effective.home.root().is_some_and(|root| root.effective().at(&["profile_routes"]).is_set());
    effective.is_served_by_root() && (has_routes || matches!(platform.name, "api_server" | "webhook"))
}

fn unconnected(findings: &Findings, platform: &Platform, place: Place) -> Option<Diagnostic> {
    let lacking = platform.lacking_variables();
    let companions = Vec::from_iter(platform.needed_variables());
    let wanted = Wanted { name: lacking.first()?, services: &[], companions: &companions };
    let (names, verb) = (enumerate(&lacking, "and"), if lacking.len() == 1 { "is" } else { "are" });
    let message = format!("this turns `{}` on, but {names} {verb} not set, so it does not start", platform.name);
    Some(wanted.advise(findings.effective, place.file, findings.warning(&RULE, place, message)?))
}

fn unsigned_route(findings: &Findings, webhook: &Platform) -> Option<Diagnostic> {
    if is_set_anywhere(webhook, "secret") || findings.effective.may_have_variable(WEBHOOK_SECRET) {
        return None;
    }
    let routes = webhook.get("routes");
    let route = routes.entries().find(|it| it.is_map() && !is_disabled(it) && !is_set_or_misnamed(it, "secret"))?;
    let message = "this route has no secret, and neither has the listener, so that refuses to start for any route";
    let finding = findings.warning(&RULE, route.origin()?.place(), message.to_owned())?;
    Some(finding.help("give the route a `secret`"))
}
