//! What adapters demand of the settings that they get.

use super::Platform;

/// The API server does not start with a shorter key (`_api_key_passes_startup_guard`).
pub const SHORTEST_API_KEY: usize = 16;

/// As a webhook's secret, it turns the check of signatures off.
pub const NO_SIGNATURE: &str = "INSECURE_NO_AUTH";

/// The target of a webhook that sends its answer nowhere.
pub const NO_TARGET: &str = "log";

/// The names in `platform_toolsets` and the like that have no adapter.
pub const ENTRY_POINTS: [&str; 4] = ["cli", "cron", "acp", "tui"];

/// `_is_loopback_host`
pub fn is_loopback(host: &str) -> bool {
    matches!(host.to_lowercase().as_str(), "127.0.0.1" | "localhost" | "::1" | "ip6-localhost" | "ip6-loopback")
}

impl Platform<'_, '_> {
    /// Whether the adapter drops every group message until `group_policy` says otherwise.
    pub fn is_closed_to_groups(&self) -> bool {
        matches!(self.name, "qqbot" | "wecom" | "weixin" | "whatsapp" | "yuanbao")
    }
}
