//! By which lists the gateway admits a sender (`_is_user_authorized`).

use super::Platform;
use crate::catalog::Quirk;

/// Users who are admitted on every platform.
pub const COMMON_USERS: &str = "GATEWAY_ALLOWED_USERS";

/// Admits everyone on every platform that has no list.
pub const COMMON_OPENER: &str = "GATEWAY_ALLOW_ALL_USERS";

/// In a list, it stands for everyone.
pub const EVERYONE: &str = "*";

/// The names of a platform's list of users.
pub const USER_LISTS: [&str; 2] = ["allow_from", "allowed_users"];

/// Telegram's lists, each with the variable that its hook fills, and by which alone the first release admits.
pub const TELEGRAM_LISTS: [(&str, &str); 3] = [
    ("allow_from", "TELEGRAM_ALLOWED_USERS"),
    ("group_allow_from", "TELEGRAM_GROUP_ALLOWED_USERS"),
    ("group_allowed_chats", "TELEGRAM_GROUP_ALLOWED_CHATS"),
];

/// Telegram's groups have negative IDs, and WhatsApp's are longer than any phone number.
pub fn is_id_of_user(id: &str) -> bool {
    id.len() <= 15 && id.bytes().all(|byte| byte.is_ascii_digit())
}

impl Platform<'_, '_> {
    /// Whether the gateway asks who sent a message. A listener has a secret instead.
    pub fn checks_senders(&self) -> bool {
        !matches!(self.name, "a2a" | "api_server" | "homeassistant" | "msgraph_webhook" | "raft" | "relay" | "webhook")
    }

    /// The variable that lists its users. Once it is set, no list in the config admits anyone.
    pub fn users_variable(&self) -> String {
        format!("{}_ALLOWED_USERS", self.variable_prefix())
    }

    /// The variable that admits everyone to it.
    pub fn opener_variable(&self) -> String {
        format!("{}_ALLOW_ALL_USERS", self.variable_prefix())
    }

    fn variable_prefix(&self) -> String {
        if self.name == "qqbot" { "QQ".to_owned() } else { self.name.to_uppercase() }
    }

    /// Whether its hook puts this list into [`Platform::users_variable`], if that is empty.
    pub fn exports(&self, list: &str) -> bool {
        match (self.name, list) {
            ("telegram" | "whatsapp", "allow_from") | ("matrix", "allowed_users") => self.is_in_chosen_block(list),
            ("discord", "allow_from") | ("buzz" | "dingtalk", "allowed_users") => true,
            _ => false,
        }
    }

    /// The names of the list that the policy `allowlist` needs, unless the adapter falls back on a variable.
    pub fn lists_needed_by(&self, policy: &str) -> Option<[&'static str; 2]> {
        let has = |quirk| self.effective.release.has(quirk);
        let for_groups = ["group_allow_from", "groupAllowFrom"];
        match (self.name, policy) {
            ("whatsapp", "dm_policy") if has(Quirk::WhatsappDmPolicyNeedsList) => Some(["allow_from", "allowFrom"]),
            ("whatsapp", "group_policy") if has(Quirk::WhatsappGroupPolicyNeedsList) => Some(for_groups),
            ("wecom", "group_policy") => Some(for_groups),
            _ => None,
        }
    }

    /// The list of the only groups in which it answers, and the lists that do nothing for a group outside of it.
    pub fn group_gate(&self) -> Option<(&'static str, &'static [&'static str])> {
        match self.name {
            "dingtalk" => Some(("allowed_chats", &["free_response_chats"])),
            "matrix" => Some(("allowed_rooms", &["free_response_rooms"])),
            "mattermost" | "slack" => Some(("allowed_channels", &["free_response_channels"])),
            "telegram" => Some(("allowed_chats", &["free_response_chats", "group_allowed_chats"])),
            _ => None,
        }
    }

    /// The list that takes groups and is easily taken for one of users.
    pub fn list_of_groups(&self) -> Option<&'static str> {
        match self.name {
            "telegram" => Some("group_allowed_chats"),
            "whatsapp" => Some("group_allow_from"),
            _ => None,
        }
    }

    /// The part of an ID that is compared. WhatsApp has several spellings of one number.
    pub fn plain_id<'i>(&self, id: &'i str) -> &'i str {
        let id = id.trim();
        if !self.name.starts_with("whatsapp") {
            return id;
        }
        id.trim_start_matches('+').split(['@', ':']).next().unwrap_or(id)
    }
}
