//! The ways by which a key gets from the blocks to the adapter.

use super::Block::{Gateway, Platforms, Root};
use super::Slot::{Extra, Own, TopLevel};
use super::{Block, Platform, Slot};
use crate::catalog::Quirk;

/// The fields of `PlatformConfig` that the nested blocks alone can set (`_merge_platform_map`).
const NESTED_FIELDS: [&str; 3] = ["token", "api_key", "home_channel"];

/// Fields too, but `PlatformConfig.from_dict` looks for them in `extra` next.
const FIELDS_OR_EXTRA: [&str; 3] = ["gateway_restart_notification", "typing_indicator", "typing_status_text"];

/// The keys that `load_gateway_config` copies from the chosen block over those in `extra`.
const COPIED: [&str; 22] = [
    "allow_admin_from",
    "allow_from",
    "channel_prompts",
    "channel_skill_bindings",
    "cron_continuable_surface",
    "dm_policy",
    "exclusive_bot_mentions",
    "free_response_channels",
    "gateway_restart_notification",
    "group_allow_admin_from",
    "group_allow_from",
    "group_policy",
    "group_user_allowed_commands",
    "mention_patterns",
    "notice_delivery",
    "reply_in_thread",
    "reply_prefix",
    "require_mention",
    "typing_indicator",
    "typing_status_text",
    "unauthorized_dm_behavior",
    "user_allowed_commands",
];

/// The keys that get the same order of places on one platform.
const COPIED_FOR: [(&str, &str); 4] = [
    ("discord", "approval_mentions"),
    ("telegram", "allowed_chats"),
    ("telegram", "allowed_topics"),
    ("telegram", "group_allowed_chats"),
];

/// The keys that Telegram's `_apply_yaml_config` writes into `extra` from the chosen block, after those copies.
const SEEDED_FOR_TELEGRAM: [&str; 5] = [
    "disable_link_previews",
    "disable_topic_auto_rename",
    "free_response_topics",
    "guest_mode",
    "observe_unmentioned_group_messages",
];

/// Likewise for Discord, whose hook passes over null.
const SEEDED_FOR_DISCORD: [&str; 7] = [
    "liveness_failure_threshold",
    "liveness_interval_seconds",
    "missed_message_backfill",
    "websocket_heartbeat_ack_max_age_seconds",
    "websocket_liveness_failure_threshold",
    "websocket_liveness_interval_seconds",
    "websocket_max_latency_seconds",
];

/// The keys for which an adapter reads a variable if `extra` has no value. The catalogue's `env` marks are the
/// variables that always win.
const FALLBACK_VARIABLES: [(&str, &str, &str); 28] = [
    ("discord", "bots_require_inline_mention", "DISCORD_BOTS_REQUIRE_INLINE_MENTION"),
    ("discord", "free_response_channels", "DISCORD_FREE_RESPONSE_CHANNELS"),
    ("discord", "history_backfill", "DISCORD_HISTORY_BACKFILL"),
    ("discord", "history_backfill_limit", "DISCORD_HISTORY_BACKFILL_LIMIT"),
    ("discord", "require_mention", "DISCORD_REQUIRE_MENTION"),
    ("discord", "thread_require_mention", "DISCORD_THREAD_REQUIRE_MENTION"),
    ("mattermost", "allowed_channels", "MATTERMOST_ALLOWED_CHANNELS"),
    ("slack", "allow_bots", "SLACK_ALLOW_BOTS"),
    ("slack", "allowed_channels", "SLACK_ALLOWED_CHANNELS"),
    ("slack", "free_response_channels", "SLACK_FREE_RESPONSE_CHANNELS"),
    ("slack", "require_mention", "SLACK_REQUIRE_MENTION"),
    ("slack", "strict_mention", "SLACK_STRICT_MENTION"),
    ("telegram", "allowed_chats", "TELEGRAM_ALLOWED_CHATS"),
    ("telegram", "allowed_topics", "TELEGRAM_ALLOWED_TOPICS"),
    ("telegram", "exclusive_bot_mentions", "TELEGRAM_EXCLUSIVE_BOT_MENTIONS"),
    ("telegram", "free_response_chats", "TELEGRAM_FREE_RESPONSE_CHATS"),
    ("telegram", "free_response_topics", "TELEGRAM_FREE_RESPONSE_TOPICS"),
    ("telegram", "group_allowed_chats", "TELEGRAM_GROUP_ALLOWED_CHATS"),
    ("telegram", "guest_mode", "TELEGRAM_GUEST_MODE"),
    ("telegram", "ignored_threads", "TELEGRAM_IGNORED_THREADS"),
    ("telegram", "mention_patterns", "TELEGRAM_MENTION_PATTERNS"),
    ("telegram", "observe_unmentioned_group_messages", "TELEGRAM_OBSERVE_UNMENTIONED_GROUP_MESSAGES"),
    ("telegram", "require_mention", "TELEGRAM_REQUIRE_MENTION"),
    ("wecom", "group_policy", "WECOM_GROUP_POLICY"),
    ("weixin", "group_policy", "WEIXIN_GROUP_POLICY"),
    ("whatsapp", "dm_policy", "WHATSAPP_DM_POLICY"),
    ("whatsapp", "group_policy", "WHATSAPP_GROUP_POLICY"),
    ("yuanbao", "group_policy", "YUANBAO_GROUP_POLICY"),
];

pub(super) fn fallback_variable(platform: &str, key: &str) -> Option<&'static str> {
    FALLBACK_VARIABLES.iter().find(|row| row.0 == platform && row.1 == key).map(|row| row.2)
}

/// Whether `PlatformConfig` holds the key outside `extra`, and never looks for it inside.
pub(super) fn is_field(key: &str) -> bool {
    NESTED_FIELDS.contains(&key) || matches!(key, "enabled" | "channel_overrides")
}

/// The slots that a key is read from, the strongest first. In each stage, the first slot that has the key decides.
#[derive(Default)]
pub(super) struct Route {
    /// Over a field or a key of `extra`, once the blocks are merged.
    overriding: Vec<Slot>,
    /// Into a field of `PlatformConfig`.
    field: Vec<Slot>,
    /// Into the `extra` that the adapter gets.
    pub extra: Vec<Slot>,
    /// Into a variable that the adapter reads.
    exported: Vec<Slot>,
    /// Into that variable, if it is still empty.
    exported_last: Vec<Slot>,
}

impl Route {
    pub fn stages(&self) -> impl Iterator<Item = &[Slot]> {
        [&self.overriding, &self.field, &self.extra, &self.exported, &self.exported_last].into_iter().map(Vec::as_slice)
    }

    pub fn of(platform: &Platform, key: &str) -> Route {
        let chosen = platform.chosen().unwrap_or(Root);
        let nested = vec![Own(Platforms), Own(Gateway)];
        let is_field_here = platform.spec(Own(Platforms), key).is_some();
        let mut route = Route::default();
        match key {
            "enabled" => route.field = [vec![Own(Root)], nested].concat(),
            "channel_overrides" => {
                route.overriding = vec![Own(chosen)];
                route.field = nested;
            }
            "reply_to_mode" => {
                if matches!(platform.name, "telegram" | "discord") {
                    route.overriding = vec![Own(chosen), Extra(chosen)];
                }
                route.field = nested;
            }
            _ if NESTED_FIELDS.contains(&key) && is_field_here => route.field = nested,
            _ => {
                if FIELDS_OR_EXTRA.contains(&key) {
                    route.field = nested;
                }
                route.add_extra(platform, chosen, key);
            }
        }
        route
    }

    fn add_extra(&mut self, platform: &Platform, chosen: Block, key: &str) {
        // Later releases copy every key of every block. Which of two they prefer is not known.
        if !platform.effective.release.has(Quirk::OnePlatformBlockWins) {
            self.extra = vec![Own(Root), Own(Gateway), Own(Platforms), Extra(Root), Extra(Platforms), Extra(Gateway)];
            return;
        }
        let is_copied = COPIED.contains(&key) || COPIED_FOR.contains(&(platform.name, key));
        // The root block's `extra` is read only by a hook, which does the same for any chosen block.
        let hooked_extra = platform.spec(Extra(Root), key).map(|_| Extra(chosen));
        match platform.name {
            "discord" if SEEDED_FOR_DISCORD.contains(&key) => {
                self.overriding.push(Own(chosen));
                self.overriding.extend(hooked_extra);
            }
            "telegram" if SEEDED_FOR_TELEGRAM.contains(&key) => self.extra.extend([Own(chosen), Extra(chosen)]),
            _ => self.extra.extend(hooked_extra),
        }
        if is_copied {
            self.extra.push(Own(chosen));
        }
        self.extra.extend([Extra(Platforms), Extra(Gateway)]);
        if !is_copied || fallback_variable(platform.name, key).is_some() {
            self.exported.push(Own(chosen));
        }
        // The root `require_mention` is Telegram's too, unless its root block has one.
        if (platform.name, key) == ("telegram", "require_mention")
            && platform.mapping(Own(Root)).plain_child(key).origin().is_none()
        {
            self.extra.push(TopLevel);
            self.exported_last.push(TopLevel);
        }
    }
}
