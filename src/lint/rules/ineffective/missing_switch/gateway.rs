//! Features of the gateway that are off by default.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{error_if_catalogued, is_set_or_misnamed, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::{Kind, Value};

pub fn check(cx: &mut Context) {
    cx.report(session_reset(cx));
    cx.report(streaming(cx));
    cx.report(profile_routes(cx));
}

fn session_reset(cx: &Context) -> Option<Diagnostic> {
    let policy = cx.effective.at(&["session_reset"]);
    let idle = policy.get("idle_minutes");
    let hour = policy.get("at_hour");
    let time = written(cx, &idle).or_else(|| written(cx, &hour))?;
    if is_set_or_misnamed(&policy, "mode") {
        return None;
    }
    let mode = match (idle.is_set(), hour.is_set()) {
        (true, true) => "both",
        (true, false) => "idle",
        (false, _) => "daily",
    };
    let predicate = "has no `mode` beside it, so sessions are never reset";
    let finding = time.finding_at_key(&RULE, error_if_catalogued(cx), predicate);
    Some(suggest_switch(cx, finding, &time, &policy.get("mode"), mode.into()))
}

fn streaming(cx: &Context) -> Option<Diagnostic> {
    let streaming = cx.effective.at(&["streaming"]);
    let transport = written(cx, &streaming.get("transport"))?;
    if transport.node.text() == "off" || transport.node.as_bool() == Some(false) {
        return None;
    }
    let switch = streaming.get("enabled");
    if switch.origin().is_some() || streaming.get("mode").origin().is_some() {
        return None;
    }
    if cx.effective.at(&["display", "platforms"]).entries().any(|platform| platform.get("streaming").is_set()) {
        return None;
    }
    let predicate = "does not turn streaming on, so replies arrive whole";
    let finding = transport.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &transport, &switch, Value::Bool(true)))
}

fn profile_routes(cx: &Context) -> Option<Diagnostic> {
    let routes = written(cx, &cx.effective.at(&["profile_routes"]))?;
    if routes.node.kind() != Kind::List || !cx.release.has(Quirk::MultiplexingOffByDefault) {
        return None;
    }
    let switch = cx.effective.at(&["multiplex_profiles"]);
    if switch.is_set() || switch.overriding_variable().is_some() {
        return None;
    }
    let predicate =
        "routes nothing, because the gateway serves one profile unless .env sets GATEWAY_MULTIPLEX_PROFILES";
    let finding = routes.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &routes, &switch, Value::Bool(true)))
}
