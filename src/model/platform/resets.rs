//! Keys that `_apply_env_overrides` overwrites once a platform's credentials are in variables, even where the key's
//! own variable is not set.

use super::Platform;
use crate::catalog::Quirk;

#[derive(Clone, Copy)]
pub struct Reset {
    pub key: &'static str,
    pub variable: &'static str,
    /// What the key becomes without the variable.
    pub value: &'static str,
}

const fn reset(key: &'static str, variable: &'static str, value: &'static str) -> Reset {
    Reset { key, variable, value }
}

const BLUEBUBBLES: [Reset; 5] = [
    reset("require_mention", "BLUEBUBBLES_REQUIRE_MENTION", "false"),
    reset("send_read_receipts", "BLUEBUBBLES_SEND_READ_RECEIPTS", "true"),
    reset("webhook_host", "BLUEBUBBLES_WEBHOOK_HOST", "127.0.0.1"),
    reset("webhook_path", "BLUEBUBBLES_WEBHOOK_PATH", "/bluebubbles-webhook"),
    reset("webhook_port", "BLUEBUBBLES_WEBHOOK_PORT", "8645"),
];
const FEISHU: [Reset; 2] =
    [reset("connection_mode", "FEISHU_CONNECTION_MODE", "websocket"), reset("domain", "FEISHU_DOMAIN", "feishu")];
const MATRIX: [Reset; 2] =
    [reset("encryption", "MATRIX_ENCRYPTION", "false"), reset("homeserver", "MATRIX_HOMESERVER", "")];
const MATTERMOST: [Reset; 1] = [reset("url", "MATTERMOST_URL", "")];
const SIGNAL: [Reset; 1] = [reset("ignore_stories", "SIGNAL_IGNORE_STORIES", "true")];
const WECOM_CALLBACK: [Reset; 4] = [
    reset("agent_id", "WECOM_CALLBACK_AGENT_ID", ""),
    reset("encoding_aes_key", "WECOM_CALLBACK_ENCODING_AES_KEY", ""),
    reset("host", "WECOM_CALLBACK_HOST", "0.0.0.0"),
    reset("port", "WECOM_CALLBACK_PORT", "8645"),
];

impl Platform<'_, '_> {
    /// The keys that are overwritten, and those that hold the credentials where the config has them instead.
    pub fn resets(&self) -> (&'static [Reset], &'static [&'static str]) {
        let resets_mentions = self.effective.release.has(Quirk::BluebubblesResetsMentions);
        match self.name {
            "bluebubbles" if resets_mentions => (&BLUEBUBBLES, &["password"]),
            "bluebubbles" => (&BLUEBUBBLES[1..], &["password"]),
            "feishu" => (&FEISHU, &["app_id", "app_secret"]),
            "matrix" => (&MATRIX, &["token", "password"]),
            "mattermost" => (&MATTERMOST, &["token"]),
            "signal" => (&SIGNAL, &["http_url", "account"]),
            "wecom_callback" => (&WECOM_CALLBACK, &["corp_id", "corp_secret", "apps"]),
            _ => (&[], &[]),
        }
    }
}
