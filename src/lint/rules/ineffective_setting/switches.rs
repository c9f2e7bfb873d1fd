//! Details of a feature that is off by default and was never turned on.

use super::{doubtful, filled, is_attempted, is_set, needing, text_of, void};
use crate::catalog::Quirk;
use crate::lint::Diagnostic;
use crate::lint::context::{Context, Field};
use crate::yaml::{Node, Value};

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let gateway = root.get("gateway");
    let either = |name| root.get(name).or_else(|| gateway.as_ref()?.get(name));
    let findings = [
        root.get("security").and_then(|security| blocklist(&security.get("website_blocklist")?)),
        root.get("tool_loop_guardrails").and_then(|guardrails| hard_stops(cx, &guardrails)),
        either("session_reset").and_then(|policy| reset_times(cx, &policy)),
        either("streaming").and_then(|streaming| transport(cx, &streaming)),
        either("profile_routes").and_then(|routes| profile_routes(cx, &routes)),
        root.get("bedrock").and_then(|bedrock| guardrail(cx, &bedrock.get("guardrail")?)),
        root.get("display").and_then(|display| personality(cx, &display)),
    ];
    findings.into_iter().flatten().collect()
}

/// Hermes itself writes `enabled: false` here, so that is no sign of a decision.
fn blocklist(section: &Field) -> Option<Diagnostic> {
    let list = filled(section, "domains").or_else(|| filled(section, "shared_files"))?;
    section.node.get("enabled").is_none_or(|switch| switch.as_bool() == Some(false)).then(|| {
        needing(doubtful(&list, "blocks nothing, because the blocklist is off"), section, "enabled", Value::Bool(true))
    })
}

fn hard_stops(cx: &Context, section: &Field) -> Option<Diagnostic> {
    let limits = filled(section, "hard_stop_after").filter(|_| cx.release.has(Quirk::HardStopsOffByDefault))?;
    let is_tuned = limits.entries().any(|limit| limit.spec.default_value() != Some(limit.node.value()));
    (is_tuned && section.node.entry("hard_stop_enabled").is_none()).then(|| {
        let finding = doubtful(&limits, "stops nothing, because hard stops are off by default");
        needing(finding, section, "hard_stop_enabled", Value::Bool(true))
    })
}

fn reset_times(cx: &Context, policy: &Field) -> Option<Diagnostic> {
    let (time, mode) = match (filled(policy, "idle_minutes"), filled(policy, "at_hour")) {
        (Some(idle), Some(_)) => (idle, "both"),
        (Some(idle), None) => (idle, "idle"),
        (None, hour) => (hour?, "daily"),
    };
    (!is_attempted(policy, "mode")).then(|| {
        let finding = void(cx, &time, "has no `mode` beside it, so sessions are never reset");
        needing(finding, policy, "mode", mode.into())
    })
}

fn transport(cx: &Context, streaming: &Field) -> Option<Diagnostic> {
    let transport = filled(streaming, "transport")?;
    let is_decided = ["enabled", "mode"].iter().any(|name| streaming.node.entry(name).is_some());
    let is_on_somewhere = || {
        let mut platforms = cx.tree.root().at(&["display", "platforms"]).into_iter().flat_map(Node::entries);
        platforms.any(|platform| !text_of(platform.value, "streaming").is_empty())
    };
    let is_off = transport.node.text() == "off" || transport.node.as_bool() == Some(false);
    (!is_decided && !is_off && !is_on_somewhere()).then(|| {
        let finding = doubtful(&transport, "does not turn streaming on, so replies arrive whole");
        needing(finding, streaming, "enabled", Value::Bool(true))
    })
}

fn profile_routes(cx: &Context, routes: &Field) -> Option<Diagnostic> {
    let root = cx.tree.root();
    let is_decided = is_set(root, "multiplex_profiles") || root.at(&["gateway", "multiplex_profiles"]).is_some();
    let holder = routes.parent.filter(|_| {
        routes.items().next().is_some() && !is_decided && cx.release.has(Quirk::MultiplexingOffByDefault)
    })?;
    let finding = doubtful(
        routes,
        "routes nothing, because the gateway serves one profile unless .env sets GATEWAY_MULTIPLEX_PROFILES",
    );
    Some(needing(finding, holder, "multiplex_profiles", Value::Bool(true)))
}

fn guardrail(cx: &Context, section: &Field) -> Option<Diagnostic> {
    let id = filled(section, "guardrail_identifier").filter(|_| !is_attempted(section, "guardrail_version"))?;
    let finding = void(cx, &id, "has no `guardrail_version` beside it, so no guardrail is applied");
    Some(finding.help("add the version in quotes, or `DRAFT`"))
}

/// `/personality` copies the text to `agent.system_prompt`, and only that is read.
fn personality(cx: &Context, display: &Field) -> Option<Diagnostic> {
    let field = filled(display, "personality").filter(|_| cx.release.has(Quirk::PersonalityIsOnlyALabel))?;
    // Earlier releases wrote `kawaii` into every config.
    let is_chosen = !matches!(field.node.as_str()?, "kawaii" | "default" | "none" | "neutral");
    (is_chosen && cx.tree.root().at(&["agent", "system_prompt"]).is_none_or(Node::is_empty)).then(|| {
        let note = cx.release.accepted_note(Quirk::PersonalityIsOnlyALabel.range().until);
        doubtful(&field, format!("is only a label, so the agent answers as before{note}"))
            .help("choose it with /personality, or put its text in `agent.system_prompt`")
    })
}
