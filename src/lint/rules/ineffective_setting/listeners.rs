//! Settings with which the webhook listener or the API server refuses to start.

use super::{doubtful, filled, is_off, text_of};
use crate::lint::Diagnostic;
use crate::lint::context::{Context, Field};
use crate::lint::rules::plaintext_secret::is_placeholder;
use crate::model::variables;

const LOOPBACK: [&str; 5] = ["127.0.0.1", "localhost", "::1", "ip6-localhost", "ip6-loopback"];
const SHORTEST_KEY: usize = 16;

pub fn check<'t>(_: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let gateway = root.get("gateway");
    for platforms in gateway.iter().chain([root]).filter_map(|holder| holder.get("platforms")) {
        let listener = |name| platforms.get(name).filter(|block| !is_off(block.node));
        findings.extend(listener("api_server").and_then(|server| short_key(&server.get("extra")?)));
        if let Some(webhook) = listener("webhook")
            && let Some(extra) = webhook.get("extra")
        {
            for route in extra.get("routes").iter().flat_map(Field::entries) {
                findings.extend(exposed(&extra, &route));
            }
        }
    }
    findings
}

fn short_key(extra: &Field) -> Option<Diagnostic> {
    let key = filled(extra, "key")?;
    let text = key.node.as_str().filter(|text| !variables::has_reference(text))?;
    (text.trim().len() < SHORTEST_KEY && !is_placeholder(text)).then(|| {
        doubtful(
            &key,
            "has fewer than 16 characters, so the API server refuses to start unless .env sets API_SERVER_KEY",
        )
        .help("remove it, and set API_SERVER_KEY in .env to a long random key")
    })
}

fn exposed(extra: &Field, route: &Field) -> Option<Diagnostic> {
    let secret = route.get("secret").filter(|secret| secret.node.text() == "INSECURE_NO_AUTH")?;
    (!LOOPBACK.contains(&text_of(extra.node, "host"))).then(|| {
        doubtful(&secret, "turns signatures off while other machines can connect, so the listener refuses to start")
            .help("give the route a secret, or write `host: 127.0.0.1` under `extra`")
    })
}
