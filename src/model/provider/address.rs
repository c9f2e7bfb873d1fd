//! What Hermes concludes from the address of an API.

use super::{ANTHROPIC_MESSAGES, CHAT_COMPLETIONS, CODEX_RESPONSES};

pub fn is_same(left: &str, right: &str) -> bool {
    left.trim_end_matches('/') == right.trim_end_matches('/')
}

/// In lower case and without the port (`base_url_hostname`).
pub fn host(url: &str) -> String {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let with_port = authority.rsplit('@').next().unwrap_or_default();
    let host = match with_port.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next(),
        None => with_port.split(':').next(),
    };
    host.unwrap_or_default().trim_end_matches('.').to_lowercase()
}

/// Whether the host is this domain or lies under it (`base_url_host_matches`).
pub fn is_under(url: &str, domain: &str) -> bool {
    host(url).strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

pub fn is_openrouter(url: &str) -> bool {
    is_under(url, "openrouter.ai")
}

pub(super) fn is_loopback(url: &str) -> bool {
    matches!(host(url).as_str(), "localhost" | "127.0.0.1" | "::1" | "0.0.0.0")
}

/// The protocol that is used where none is given (`_detect_api_mode_for_url`).
pub fn guessed_api_mode(url: &str) -> &'static str {
    let url = url.to_lowercase();
    match host(&url).as_str() {
        "api.x.ai" | "api.openai.com" => CODEX_RESPONSES,
        "api.anthropic.com" => ANTHROPIC_MESSAGES,
        "api.kimi.com" if url.contains("/coding") => ANTHROPIC_MESSAGES,
        _ if url.trim_end_matches('/').trim_end_matches("/v1").ends_with("/anthropic") => ANTHROPIC_MESSAGES,
        _ => CHAT_COMPLETIONS,
    }
}

/// `_anthropic_base_url_override_ok`
pub(super) fn looks_like_anthropic(url: &str) -> bool {
    let host = host(url);
    [".anthropic.com", ".claude.com", ".azure.com"].iter().any(|domain| host.ends_with(domain))
        || guessed_api_mode(url) == ANTHROPIC_MESSAGES
}

/// The variable that is tried last for a key: ACME_API_KEY for a host under acme.com (`_host_derived_api_key`).
pub(super) fn key_variable(url: &str) -> Option<String> {
    if is_under(url, "openai.com") || is_under(url, "openai.azure.com") {
        return Some("OPENAI_API_KEY".to_owned());
    }
    if is_openrouter(url) {
        return Some("OPENROUTER_API_KEY".to_owned());
    }
    let host = host(url);
    let labels: Vec<&str> = host.split('.').skip_while(|label| matches!(*label, "api" | "www")).collect();
    let [.., company, top_level] = labels[..] else { return None };
    let is_name = company.starts_with(char::is_alphabetic) && !top_level.contains(|it: char| it.is_ascii_digit());
    // The keys of these go to their own domains only.
    if !is_name || matches!(company, "openai" | "openrouter" | "ollama") {
        return None;
    }
    Some(format!("{}_API_KEY", company.replace('-', "_").to_uppercase()))
}
