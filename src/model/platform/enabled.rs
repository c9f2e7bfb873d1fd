//! Whether the gateway connects to a platform (`_apply_env_overrides`, `_validate_gateway_config`).

use super::Platform;
use super::adapters::SHORTEST_API_KEY;
use crate::catalog::Quirk;
use crate::model::provider::is_usable_secret;
use crate::yaml::Value;

/// Variables that enable a platform once all of them are set, unless the files have an `enabled`.
const ENABLED_BY: [(&str, &[&str]); 16] = [
    ("a2a", &["A2A_PORT"]),
    ("buzz", &["BUZZ_RELAY_URL", "BUZZ_PRIVATE_KEY"]),
    ("discord", &["DISCORD_BOT_TOKEN"]),
    ("irc", &["IRC_SERVER", "IRC_CHANNEL"]),
    ("line", &["LINE_CHANNEL_ACCESS_TOKEN", "LINE_CHANNEL_SECRET"]),
    ("matrix", &["MATRIX_ACCESS_TOKEN"]),
    ("matrix", &["MATRIX_PASSWORD"]),
    ("mattermost", &["MATTERMOST_TOKEN"]),
    ("ntfy", &["NTFY_TOPIC"]),
    ("photon", &["PHOTON_PROJECT_ID", "PHOTON_PROJECT_SECRET"]),
    ("relay", &["GATEWAY_RELAY_URL"]),
    ("signal", &["SIGNAL_HTTP_URL", "SIGNAL_ACCOUNT"]),
    ("simplex", &["SIMPLEX_WS_URL"]),
    ("slack", &["SLACK_BOT_TOKEN"]),
    ("teams", &["TEAMS_CLIENT_ID", "TEAMS_CLIENT_SECRET", "TEAMS_TENANT_ID"]),
    ("telegram", &["TELEGRAM_BOT_TOKEN"]),
];

/// Likewise, but on some releases even against `enabled: false`.
const FORCED_BY: [(&str, &[&str]); 15] = [
    ("bluebubbles", &["BLUEBUBBLES_SERVER_URL", "BLUEBUBBLES_PASSWORD"]),
    ("dingtalk", &["DINGTALK_CLIENT_ID", "DINGTALK_CLIENT_SECRET"]),
    ("email", &["EMAIL_ADDRESS", "EMAIL_PASSWORD", "EMAIL_IMAP_HOST", "EMAIL_SMTP_HOST"]),
    ("feishu", &["FEISHU_APP_ID", "FEISHU_APP_SECRET"]),
    ("homeassistant", &["HASS_TOKEN"]),
    ("qqbot", &["QQ_APP_ID"]),
    ("qqbot", &["QQ_CLIENT_SECRET"]),
    ("sms", &["TWILIO_ACCOUNT_SID"]),
    ("wecom", &["WECOM_BOT_ID", "WECOM_SECRET"]),
    ("wecom_callback", &["WECOM_CALLBACK_CORP_ID", "WECOM_CALLBACK_CORP_SECRET"]),
    ("weixin", &["WEIXIN_ACCOUNT_ID"]),
    ("weixin", &["WEIXIN_TOKEN"]),
    ("whatsapp_cloud", &["WHATSAPP_CLOUD_PHONE_NUMBER_ID", "WHATSAPP_CLOUD_ACCESS_TOKEN"]),
    ("yuanbao", &["YUANBAO_APP_ID", "YUANBAO_APP_SECRET"]),
    ("yuanbao", &["YUANBAO_APP_KEY", "YUANBAO_APP_SECRET"]),
];

/// Variables that do the same when they are true. Only WhatsApp's can also turn it off.
const SWITCHES: [(&str, &str); 4] = [
    ("api_server", "API_SERVER_ENABLED"),
    ("msgraph_webhook", "MSGRAPH_WEBHOOK_ENABLED"),
    ("webhook", "WEBHOOK_ENABLED"),
    ("whatsapp", "WHATSAPP_ENABLED"),
];

/// The platforms that stay off while their token is a placeholder.
const CHECKS_TOKEN: [&str; 6] = ["discord", "matrix", "mattermost", "slack", "telegram", "weixin"];

/// What stays on beside a relay.
const NO_CHATS: [&str; 3] = ["api_server", "relay", "webhook"];

impl Platform<'_, '_> {
    pub fn is_enabled(&self) -> bool {
        self.is_in_release() && self.is_switched_on() && !self.is_replaced_by_relay() && !self.has_placeholder_token()
    }

    /// Whether the files say `enabled: false`. A variable may still force the platform on.
    pub fn is_disabled_in_files(&self) -> bool {
        self.get("enabled").flag() == Some(false)
    }

    /// Whether variables enable it, as far as the files let them.
    pub(super) fn has_credentials(&self) -> bool {
        if self.name != "api_server" {
            return is_true(&self.switch()) || self.has_variables(&FORCED_BY) || self.has_variables(&ENABLED_BY);
        }
        let key = self.effective.variable("API_SERVER_KEY").unwrap_or_default();
        match self.effective.release.has(Quirk::ApiServerHasSwitch) {
            true => is_true(&self.switch()) || !key.is_empty(),
            false => key.trim().len() >= SHORTEST_API_KEY && is_usable_secret(&key),
        }
    }

    pub(super) fn lacks_switch_for_variables(&self) -> bool {
        self.effective.release.has(Quirk::WebhookVariablesNeedSwitch) && !is_true(&self.switch())
    }

    /// Each set of variables that enables the platform.
    pub fn credential_variables(&self) -> impl Iterator<Item = &'static [&'static str]> {
        ENABLED_BY.iter().chain(&FORCED_BY).filter(|(platform, _)| *platform == self.name).map(|&(_, names)| names)
    }

    fn is_in_release(&self) -> bool {
        let spec = self.effective.root_spec.and_then(|root| root.child("platforms")?.child(self.name));
        let is_plugin =
            self.name == "homeassistant" && self.effective.release.only_newest().has(Quirk::HomeassistantIsAPlugin);
        let has_plugin = || self.effective.at(&["plugins", "enabled"]).items().any(|it| it.text().ends_with(self.name));
        spec.is_some_and(|spec| spec.on_newest().is_in_every_candidate()) && (!is_plugin || has_plugin())
    }

    /// Whether its variables enable it even against `enabled: false`.
    pub fn can_be_forced_on(&self) -> bool {
        self.effective.release.has(self.forcing_quirk())
            && ENABLED_BY.iter().all(|&(platform, _)| platform != self.name)
    }

    pub fn forcing_quirk(&self) -> Quirk {
        if self.name == "api_server" { Quirk::ApiServerHasSwitch } else { Quirk::CredentialsForcePlatformOn }
    }

    /// The variable that enables it when it is true.
    pub fn switch_variable(&self) -> Option<&'static str> {
        SWITCHES.iter().find(|&&(platform, _)| platform == self.name).map(|&(_, name)| name)
    }

    fn switch(&self) -> String {
        self.switch_variable().and_then(|name| self.effective.variable(name)).unwrap_or_default().to_lowercase()
    }

    fn is_switched_on(&self) -> bool {
        if self.can_be_forced_on() && self.has_credentials() {
            return true;
        }
        if self.name == "whatsapp" && matches!(self.switch().as_str(), "false" | "0" | "no") {
            return false;
        }
        let written = if self.writes("enabled") { self.get("enabled").written_value() } else { None };
        match written {
            Some(Value::Int(number)) => number != 0,
            Some(value) => is_true(&value.to_python_text()),
            None => self.has_credentials() || (self.name == "relay" && self.get("relay_url").is_set()),
        }
    }

    fn is_replaced_by_relay(&self) -> bool {
        let effective = self.effective;
        let variable = |name| effective.variable(name).unwrap_or_default();
        if NO_CHATS.contains(&self.name) || effective.release.has(Quirk::RelayLeavesPlatformsOn) {
            return false;
        }
        !variable("GATEWAY_RELAY_URL").is_empty()
            && !is_true(&variable("GATEWAY_RELAY_ALLOW_DIRECT_PLATFORMS"))
            && (effective.release.has(Quirk::CredentialsForcePlatformOn)
                || effective.platform("relay").is_some_and(|relay| relay.is_switched_on()))
    }

    fn has_variables(&self, table: &[(&str, &[&str])]) -> bool {
        let is_set = |name: &&str| self.effective.variable(name).is_some_and(|value| !value.is_empty());
        table.iter().any(|(platform, names)| *platform == self.name && names.iter().all(is_set))
    }

    fn has_placeholder_token(&self) -> bool {
        if !CHECKS_TOKEN.contains(&self.name) {
            return false;
        }
        let token = match self.variable("token") {
            Some(variable) => variable.value.trim().to_owned(),
            None => self.get("token").text().into_owned(),
        };
        !token.is_empty() && !is_usable_secret(&token)
    }
}

pub fn is_true(word: &str) -> bool {
    matches!(word.trim().to_lowercase().as_str(), "true" | "1" | "yes" | "on")
}
