//! The webhook listener and the API server.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;

pub fn check(cx: &mut Context) {
    let webhook = cx.effective.at(&["platforms", "webhook"]);
    if webhook.get("enabled").flag() == Some(false) {
        return;
    }
    for route in webhook.get("extra").get("routes").entries() {
        cx.report(nowhere_to_deliver(cx, &route));
    }
}

fn nowhere_to_deliver<'t>(cx: &Context<'t>, route: &Setting<'_, 't>) -> Option<Diagnostic> {
    let switch = route.get("deliver_only");
    if switch.flag() != Some(true) {
        return None;
    }
    let target = route.get("deliver");
    let is_misnamed = target.spec?.mistaken.iter().any(|name| route.get(name).is_set());
    if (target.is_set() || is_misnamed) && target.text() != "log" {
        return None;
    }
    let severity = Severity::error_if(cx.release.is_catalogued());
    let predicate = "has no target, so the listener refuses to start for any route";
    Some(
        cx.field(&switch)?
            .finding_at_key(&RULE, severity, predicate)
            .help("name a platform in `deliver`, such as telegram"),
    )
}
