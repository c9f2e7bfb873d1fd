//! MCP servers that need to be told how to connect.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{
    is_set_or_misnamed, mcp_servers_where, mcp_servers_with, suggest_switch, written,
};
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::yaml::{Kind, Node};

pub fn check(cx: &mut Context) {
    for server in mcp_servers_where(cx, |server| server.get("url").is_some_and(is_event_stream)) {
        cx.report(event_stream(cx, &server));
    }
    for server in mcp_servers_with(cx, "oauth") {
        cx.report(oauth(cx, &server));
    }
}

fn is_event_stream(url: Node) -> bool {
    url.text().trim_end_matches('/').ends_with("/sse")
}

/// Other clients fall back to SSE by themselves, as later releases do unless headers must not follow a redirect.
fn event_stream<'t>(cx: &Context<'t>, server: &Setting<'_, 't>) -> Option<Diagnostic> {
    let url = written(cx, &server.get("url"))?;
    let is_strict = server.get("strict_redirect_headers").flag() == Some(true);
    let falls_back = !cx.release.has(Quirk::McpNeverTriesSse) && !is_strict;
    if falls_back || !is_event_stream(url.node) || is_set_or_misnamed(server, "transport") {
        return None;
    }
    let finding = url.finding(&RULE, Severity::Warning, "ends in `/sse`, but Hermes speaks Streamable HTTP to it");
    Some(suggest_switch(cx, finding, &url, &server.get("transport"), "sse".into()))
}

fn oauth<'t>(cx: &Context<'t>, server: &Setting<'_, 't>) -> Option<Diagnostic> {
    let oauth = written(cx, &server.get("oauth"))?;
    if oauth.node.kind() != Kind::Map || is_set_or_misnamed(server, "auth") {
        return None;
    }
    let finding = oauth.finding_at_key(&RULE, Severity::Error, "is not used, so the server gets no token");
    Some(suggest_switch(cx, finding, &oauth, &server.get("auth"), "oauth".into()))
}
