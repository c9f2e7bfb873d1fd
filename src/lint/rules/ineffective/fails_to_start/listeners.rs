//! The webhook listener and the API server.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_set_in_dotenv, is_set_or_misnamed, raw_text, written};
use crate::lint::rules::plaintext_secret::is_placeholder;
use crate::lint::{Diagnostic, Severity};
use crate::model::platform::Platform;
use crate::model::platform::adapters::{NO_SIGNATURE, NO_TARGET, SHORTEST_API_KEY, is_loopback};
use crate::model::{Setting, variables};

pub fn check(cx: &mut Context) {
    let effective = cx.effective;
    let listener = |name| effective.platform(name).filter(|it| it.has_block() && !it.is_disabled_in_files());
    if let Some(server) = listener("api_server") {
        cx.report(short_key(cx, &server));
    }
    if let Some(webhook) = listener("webhook") {
        let is_local = is_loopback(raw_text(&webhook.get("host")));
        for route in webhook.get("routes").entries() {
            if let Some(finding) = nowhere_to_deliver(cx, &route).or_else(|| two_actions(cx, &route)) {
                cx.report(finding);
            } else if !is_local {
                cx.report(unsigned(cx, &route));
            }
        }
    }
}

fn short_key<'t>(cx: &Context<'t>, server: &Platform<'_, 't>) -> Option<Diagnostic> {
    let key = written(cx, &server.get("key"))?;
    let text = key.node.as_str()?;
    let is_for_another_rule = variables::has_reference(text) || is_placeholder(text);
    if text.trim().len() >= SHORTEST_API_KEY || is_for_another_rule || is_set_in_dotenv(server, "key") {
        return None;
    }
    let predicate = format!(
        "has fewer than {SHORTEST_API_KEY} characters, so the API server refuses to start unless .env sets API_SERVER_KEY"
    );
    let finding = key.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("remove it, and set API_SERVER_KEY in .env to a long random key"))
}

fn nowhere_to_deliver<'t>(cx: &Context<'t>, route: &Setting<'_, 't>) -> Option<Diagnostic> {
    let switch = route.get("deliver_only");
    if switch.flag() != Some(true) {
        return None;
    }
    if is_set_or_misnamed(route, "deliver") && raw_text(&route.get("deliver")) != NO_TARGET {
        return None;
    }
    let predicate = "has no target, so the listener refuses to start for any route";
    let finding = written(cx, &switch)?.finding_at_key(&RULE, Severity::Error, predicate);
    Some(finding.help("name a platform in `deliver`, such as telegram"))
}

fn two_actions<'t>(cx: &Context<'t>, route: &Setting<'_, 't>) -> Option<Diagnostic> {
    if route.get("deliver_only").flag() != Some(true) {
        return None;
    }
    let mut others = ["cron_job", "coalesce"].into_iter().filter_map(|key| written(cx, &route.get(key)));
    let other = others.find(|field| field.spec.on_newest().is_in_every_candidate())?;
    let predicate = "cannot stand beside `deliver_only`, so the listener refuses to start for any route";
    Some(other.finding_at_key(&RULE, Severity::Error, predicate).help("keep one of the two"))
}

fn unsigned<'t>(cx: &Context<'t>, route: &Setting<'_, 't>) -> Option<Diagnostic> {
    let secret = route.get("secret");
    if raw_text(&secret) != NO_SIGNATURE {
        return None;
    }
    let predicate = "turns signatures off while other machines can connect, so the listener refuses to start";
    let finding = written(cx, &secret)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("give the route a secret, or write `host: 127.0.0.1` under `extra`"))
}
