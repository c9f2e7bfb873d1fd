//! What Hermes concludes from the address of an API.

use super::{ANTHROPIC_MESSAGES, CHAT_COMPLETIONS};
use crate::catalog::Release;
use crate::catalog::vendors::{self, Vendor};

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

pub fn is_loopback(url: &str) -> bool {
    matches!(host(url).as_str(), "localhost" | "127.0.0.1" | "::1" | "0.0.0.0")
}

/// The built-in provider whose servers these are. On Azure, each customer has a host of their own.
pub fn owner(url: &str, release: Release) -> Option<&'static Vendor> {
    let host = host(url);
    vendors::all(release).find(|vendor| vendor.address.is_some() && vendor.hosts().any(|own| own == host))
}

/// Whether the path is that of a vendor's imitation of Anthropic's API.
pub fn has_anthropic_path(url: &str) -> bool {
    url.to_lowercase().trim_end_matches('/').trim_end_matches("/v1").ends_with("/anthropic")
}

fn is_anthropic_elsewhere(url: &str) -> bool {
    has_anthropic_path(url) || (host(url) == "api.kimi.com" && url.to_lowercase().contains("/coding"))
}

/// The protocol that the address shows (`_detect_api_mode_for_url`).
pub(super) fn shown_api_mode(url: &str, release: Release) -> Option<&'static str> {
    vendors::api_mode_of_host(&host(url), release).or(is_anthropic_elsewhere(url).then_some(ANTHROPIC_MESSAGES))
}

/// The protocol that an endpoint of the user's gets where none is given.
pub fn guessed_api_mode(url: &str, release: Release) -> &'static str {
    shown_api_mode(url, release).unwrap_or(CHAT_COMPLETIONS)
}

/// `_anthropic_base_url_override_ok`
pub(super) fn looks_like_anthropic(url: &str) -> bool {
    let host = host(url);
    [".anthropic.com", ".claude.com", ".azure.com"].iter().any(|domain| host.ends_with(domain))
        || is_anthropic_elsewhere(url)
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
