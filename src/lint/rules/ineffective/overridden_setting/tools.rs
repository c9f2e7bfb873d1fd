//! Keys of the tools and the dashboard that give way to a key of another name.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{chosen, raw_text};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::secret;

pub fn check(cx: &mut Context) {
    browser(cx);
    let terminal = cx.effective.at(&["terminal"]);
    cx.report(gives_way(cx, &terminal.get("vercel_image"), &terminal.get("vercel_runtime")));
    let sign_in = cx.effective.at(&["dashboard", "basic_auth"]);
    cx.report(gives_way(cx, &sign_in.get("password"), &sign_in.get("password_hash")));
    for webhook in cx.effective.at(&["hooks", "outbound"]).items() {
        cx.report(gives_way(cx, &webhook.get("secret"), &webhook.get("secret_env")));
    }
    let (own, older) = (cx.effective.at(&["agent", "clarify_timeout"]), cx.effective.at(&["clarify", "timeout"]));
    if cx.release.has(Quirk::ClarifyTimeoutWins) && raw_text(&own) != raw_text(&older) {
        cx.report(gives_way(cx, &own, &older));
    }
}

/// A browser that is attached to comes first, then a hosted one, and only then a local one with its engine.
fn browser(cx: &mut Context) {
    let browser = cx.effective.at(&["browser"]);
    let [attached, host, real, engine] =
        ["cdp_url", "cloud_provider", "use_real_profile", "engine"].map(|name| browser.get(name));
    let is_hosted =
        host.spec.is_some_and(|spec| spec.lists(spec.examples, raw_text(&host))) && raw_text(&host) != "local";
    if is_hosted {
        cx.report(gives_way(cx, &host, &attached));
    }
    if raw_text(&engine) != "lightpanda" {
        return;
    }
    let is_real = real.flag() == Some(true) && chosen(cx, &real).is_some();
    let winners = [(&attached, attached.is_set()), (&host, is_hosted), (&real, is_real)];
    if let Some((winner, _)) = winners.iter().find(|(_, applies)| *applies) {
        cx.report(gives_way(cx, &engine, winner));
    }
}

fn gives_way<'t>(cx: &Context<'t>, loser: &Setting<'_, 't>, winner: &Setting<'_, 't>) -> Option<Diagnostic> {
    let place = winner.origin().filter(|_| winner.is_set())?.place();
    let predicate = format!("is not used while `{}` is set", secret::scrub_path(&winner.path));
    let finding = chosen(cx, loser)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(cx.relate(finding, place, "this is what is read").help("keep the one that you mean"))
}
