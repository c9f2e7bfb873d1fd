//! Features of the gateway that are off by default.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{gateway_variable, is_set_or_misnamed, suggest_switch, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::platform::adapters::ENTRY_POINTS;
use crate::yaml::{Kind, Value};

pub fn check(cx: &mut Context) {
    cx.report(session_reset(cx));
    cx.report(streaming(cx).or_else(|| platform_streaming(cx)));
    cx.report(profile_routes(cx));
}

fn session_reset(cx: &Context) -> Option<Diagnostic> {
    let policy = cx.effective.at(&["session_reset"]);
    let idle = policy.get("idle_minutes");
    let hour = policy.get("at_hour");
    let time = written(cx, &idle).or_else(|| written(cx, &hour))?;
    if is_set_or_misnamed(&policy, "mode") || !policy.spec?.is_read() {
        return None;
    }
    let mode = match (idle.is_set(), hour.is_set()) {
        (true, true) => "both",
        (true, false) => "idle",
        (false, _) => "daily",
    };
    let predicate = "has no `mode` beside it, so sessions are never reset";
    let finding = time.finding_at_key(&RULE, Severity::Error, predicate);
    if !policy.spec?.on_newest().is_read() {
        return Some(finding.help("write a `mode`, which from 0.21.3 on needs the plugin hermes-session-reset-policy"));
    }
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
    let streams_somewhere = || platform_switches(cx).iter().any(Setting::is_set);
    if !cx.release.has(Quirk::StreamingHasMainSwitch) && streams_somewhere() {
        return None;
    }
    let predicate = "does not turn streaming on, so replies arrive whole";
    let finding = transport.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &transport, &switch, Value::Bool(true)))
}

fn platform_streaming(cx: &Context) -> Option<Diagnostic> {
    let range = Quirk::StreamingHasMainSwitch.range();
    let streaming = cx.effective.at(&["streaming"]);
    let switch = streaming.get("enabled");
    // Hermes writes `enabled: false` beside its defaults for the platforms, and nobody meant anything by those.
    let is_default = |own: &Setting| switch.origin().is_some() && own.default() == Some(Value::Bool(true));
    let is_off = switch.flag() == Some(false) || (switch.origin().is_none() && !streaming.get("mode").is_set());
    if !cx.release.has(Quirk::StreamingHasMainSwitch) || !is_off {
        return None;
    }
    let own = platform_switches(cx).into_iter().find(|own| own.flag() == Some(true) && !is_default(own))?;
    let predicate = format!("has no effect without `streaming.enabled`, so replies arrive whole ({range})");
    let finding = written(cx, &own)?.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("write `enabled: true` under `streaming`, and `streaming: false` for the other platforms"))
}

fn platform_switches<'t>(cx: &Context<'t>) -> Vec<Setting<'t, 't>> {
    let platforms = cx.effective.at(&["display", "platforms"]);
    let chats = platforms.entries().filter(|platform| !ENTRY_POINTS.contains(&platform.name()));
    chats.map(|platform| platform.get("streaming")).collect()
}

fn profile_routes(cx: &Context) -> Option<Diagnostic> {
    let routes = written(cx, &cx.effective.at(&["profile_routes"]))?;
    if routes.node.kind() != Kind::List || !cx.release.has(Quirk::MultiplexingOffByDefault) {
        return None;
    }
    let switch = cx.effective.at(&["multiplex_profiles"]);
    if switch.is_set() || gateway_variable(cx, switch.spec?.env?).is_some() {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::MultiplexingOffByDefault.range().until);
    let predicate = format!(
        "routes nothing, because the gateway serves one profile unless .env sets GATEWAY_MULTIPLEX_PROFILES{note}"
    );
    let finding = routes.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &routes, &switch, Value::Bool(true)))
}
