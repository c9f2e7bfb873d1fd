//! What adapters demand of the settings that they get.

use super::Platform;
use crate::catalog::{Quirk, Release};

/// The API server does not start with a shorter key (`_api_key_passes_startup_guard`).
pub const SHORTEST_API_KEY: usize = 16;

/// As a webhook's secret, it turns the check of signatures off.
pub const NO_SIGNATURE: &str = "INSECURE_NO_AUTH";

/// The target of a webhook that sends its answer nowhere.
pub const NO_TARGET: &str = "log";

/// The names in `platform_toolsets` and the like that have no adapter.
pub const ENTRY_POINTS: [&str; 4] = ["cli", "cron", "acp", "tui"];

/// The sections that take a value for each platform or entry point, under any name.
pub const SECTIONS_BY_PLATFORM: [&[&str]; 4] =
    [&["platform_toolsets"], &["platform_hints"], &["display", "platforms"], &["skills", "platform_disabled"]];

/// `_is_loopback_host`
pub fn is_loopback(host: &str) -> bool {
    matches!(host.to_lowercase().as_str(), "127.0.0.1" | "localhost" | "::1" | "ip6-localhost" | "ip6-loopback")
}

/// The variable that has to be true for this one to be read.
pub fn switch_for(variable: &str, release: Release) -> Option<&'static str> {
    let is_webhooks = matches!(variable, "WEBHOOK_SECRET" | "WEBHOOK_PORT");
    (is_webhooks && release.has(Quirk::WebhookVariablesNeedSwitch)).then_some("WEBHOOK_ENABLED")
}

/// The keys that the loader hands to every adapter, each with the platforms that act on it.
#[rustfmt::skip]
const READERS: [(&str, &[&str]); 12] = [
    ("channel_prompts", &["discord", "feishu", "mattermost", "slack", "telegram"]),
    ("dm_policy", &WITH_POLICIES),
    ("exclusive_bot_mentions", &["telegram"]),
    ("free_response_channels", &["discord", "mattermost", "slack"]),
    ("group_policy", &WITH_POLICIES),
    ("mention_patterns", &["bluebubbles", "dingtalk", "photon", "slack", "telegram", "whatsapp", "whatsapp_cloud"]),
    ("reply_in_thread", &["buzz", "slack"]),
    ("reply_prefix", &["whatsapp", "whatsapp_cloud"]),
    ("reply_to_mode", &["buzz", "discord", "telegram"]),
    ("require_mention", &[
        "bluebubbles", "buzz", "dingtalk", "discord", "feishu", "matrix", "mattermost", "photon", "signal", "slack",
        "teams", "telegram", "whatsapp", "whatsapp_cloud",
    ]),
    ("send_read_receipts", &["bluebubbles", "whatsapp"]),
    ("typing_status_text", &["google_chat", "slack"]),
];

const WITH_POLICIES: [&str; 6] = ["qqbot", "wecom", "weixin", "whatsapp", "whatsapp_cloud", "yuanbao"];

impl Platform<'_, '_> {
    /// The keys that this platform takes and does not act on, each with the platforms that do.
    pub fn unused_keys(&self) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        // The relay passes settings on to a connector, and Home Assistant's adapter may be a plugin's.
        let is_known = !matches!(self.name, "relay" | "homeassistant");
        READERS.into_iter().filter(move |(_, readers)| is_known && !readers.contains(&self.name))
    }

    /// Whether `dm_policy` and `group_policy` decide who gets through, and let no group through by default.
    pub fn is_closed_by_policy(&self) -> bool {
        WITH_POLICIES.contains(&self.name) && self.name != "whatsapp_cloud"
    }
}
