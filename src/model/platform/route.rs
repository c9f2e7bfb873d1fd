//! The ways by which a key gets from the blocks to the adapter.

use super::Block::{Gateway, Platforms, Root, Short};
use super::Slot::{Extra, Own, TopLevel};
use super::{Block, Platform, Slot};
use crate::catalog::{Quirk, Shapes, Traits};
use crate::model::File;

/// The nested blocks and their `extra`, as they are merged: the strongest first.
const NESTED: [Slot; 3] = [Own(Short), Own(Platforms), Own(Gateway)];
pub(super) const NESTED_EXTRAS: [Slot; 3] = [Extra(Short), Extra(Platforms), Extra(Gateway)];

/// The gateway itself looks this up, and only under `gateway.platforms`.
pub(super) const ONLY_UNDER_GATEWAY: &str = "skip_context_files";

/// The fields of `PlatformConfig` that the nested blocks alone can set (`_merge_platform_map`).
const NESTED_FIELDS: [&str; 3] = ["token", "api_key", "home_channel"];

/// Fields too, but `PlatformConfig.from_dict` looks for them in `extra` next.
const FIELDS_OR_EXTRA: [&str; 3] = ["gateway_restart_notification", "typing_indicator", "typing_status_text"];

/// The keys that `load_gateway_config` copies from the chosen block over those in `extra`.
const COPIED: [&str; 23] = [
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
    "send_read_receipts",
    "typing_indicator",
    "typing_status_text",
    "unauthorized_dm_behavior",
    "user_allowed_commands",
];

/// Likewise for Telegram alone.
const COPIED_FOR_TELEGRAM: [&str; 3] = ["allowed_chats", "allowed_topics", "group_allowed_chats"];

/// The keys of the API server that were taken from any nested block before all keys were.
const COPIED_FOR_API_SERVER: [&str; 5] = ["cors_origins", "host", "key", "model_name", "port"];

/// The platforms whose adapter has a hook, `_apply_yaml_config`, that gets the chosen block.
const HAVE_HOOK: [&str; 9] =
    ["buzz", "dingtalk", "discord", "feishu", "matrix", "mattermost", "slack", "telegram", "whatsapp"];

/// Telegram's hook writes the chosen block's `extra` over the copies, but for these keys.
const LEFT_BY_TELEGRAM: [&str; 12] = [
    "allow_admin_from",
    "allow_from",
    "channel_prompts",
    "channel_skill_bindings",
    "dm_policy",
    "gateway_restart_notification",
    "group_policy",
    "notice_delivery",
    "reply_in_thread",
    "reply_prefix",
    "require_mention",
    "unauthorized_dm_behavior",
];

/// Discord's hook looks for these in `platforms.discord.extra` if the chosen block lacks them.
const SOUGHT_BY_DISCORD: [&str; 5] =
    ["allow_all_users", "allow_bots", "allow_from", "allowed_roles", "approval_mentions"];

/// The keys that Telegram's `_apply_yaml_config` writes into `extra` from the chosen block on every release.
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

/// The platform and the key for which a variable is read in that way.
pub fn key_before_variable(name: &str) -> Option<(&'static str, &'static str)> {
    FALLBACK_VARIABLES.iter().find(|row| row.2 == name).map(|row| (row.0, row.1))
}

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
    /// The adapter looks at the variable before `extra`.
    is_variable_first: bool,
}

pub(super) struct Stage<'r> {
    pub slots: &'r [Slot],
    pub is_variable: bool,
}

impl Route {
    pub fn stages(&self) -> impl Iterator<Item = Stage<'_>> {
        let value = |slots| Stage { slots, is_variable: false };
        let variable = |slots| Stage { slots, is_variable: true };
        let mut stages = [
            value(&self.overriding),
            value(&self.field),
            value(&self.extra),
            variable(&self.exported),
            variable(&self.exported_last),
        ];
        if self.is_variable_first {
            stages[2..].rotate_left(1);
        }
        stages.into_iter()
    }

    pub fn of(platform: &Platform, key: &str) -> Route {
        let key = PlatformKey { platform, name: key, chosen: platform.chosen().unwrap_or(Root) };
        let mut route = Route::default();
        match key.name {
            "enabled" => route.field = [&[Own(Root)], &NESTED[..]].concat(),
            ONLY_UNDER_GATEWAY => route.field = vec![Own(Gateway)],
            "channel_overrides" => {
                route.overriding = vec![Own(key.chosen)];
                route.field = NESTED.into();
            }
            "reply_to_mode" => {
                if matches!(platform.name, "telegram" | "discord") {
                    route.overriding = key.as_hook_sees(&[Own(key.chosen), Extra(key.chosen)]);
                }
                route.field = NESTED.into();
            }
            name if NESTED_FIELDS.contains(&name) && key.is_read_in(Own(Platforms)) => route.field = NESTED.into(),
            name => {
                if FIELDS_OR_EXTRA.contains(&name) {
                    route.field = NESTED.into();
                }
                route.add_extra(&key);
                route.add_hook(&key);
            }
        }
        if key.has(Quirk::GatewayTakesNoShortBlock) {
            for slots in [&mut route.field, &mut route.extra] {
                slots.retain(|slot| !matches!(slot, Own(Short) | Extra(Short)));
            }
        }
        route
    }

    /// In the reverse of the order in which Hermes writes into `extra`.
    fn add_extra(&mut self, key: &PlatformKey) {
        let PlatformKey { platform, name, chosen } = *key;
        // Such a key reaches the adapter through a variable or not at all.
        if !key.is_read_in(Extra(Platforms)) && !key.is_copied() {
            return;
        }
        let needs_extra = key.has(Quirk::PlatformKeysNeedExtra);
        self.extra = key.preferred_extras();
        if key.is_seeded() {
            self.extra.push(Own(chosen));
        }
        let hook_takes_extra = match platform.name {
            "telegram" => !LEFT_BY_TELEGRAM.contains(&name),
            // Until the loader reads the root block's `extra`, only a hook does, which does the same for any block.
            _ => needs_extra && key.is_read_in(Extra(Root)) && !SEEDED_FOR_DISCORD.contains(&name),
        };
        if hook_takes_extra {
            self.extra.push(Extra(chosen));
        }
        if key.is_copied() {
            self.extra.push(Own(chosen));
        }
        if !needs_extra {
            self.extra.extend([Extra(Root), Own(Root)]);
        }
        self.extra.extend(NESTED_EXTRAS);
        if !needs_extra || (platform.name == "api_server" && COPIED_FOR_API_SERVER.contains(&name)) {
            self.extra.extend(NESTED);
        }
    }

    fn add_hook(&mut self, key: &PlatformKey) {
        let PlatformKey { platform, name, chosen } = *key;
        self.is_variable_first = platform.winning_variable(name).is_some();
        let has_variable = self.is_variable_first || fallback_variable(platform.name, name).is_some();
        match platform.name {
            "discord" if SEEDED_FOR_DISCORD.contains(&name) => {
                let with_extra = key.is_read_in(Extra(Root)).then_some(Extra(chosen));
                self.overriding = key.as_hook_sees(&Vec::from_iter([Own(chosen)].into_iter().chain(with_extra)));
            }
            "discord" if SOUGHT_BY_DISCORD.contains(&name) => {
                self.exported = key.as_hook_sees(&[Own(chosen), Extra(Platforms)]);
                // At first the adapter read this one from the variable alone.
                if name == "approval_mentions" && key.has(Quirk::PlatformKeysNeedExtra) {
                    self.extra.clear();
                }
            }
            _ if key.is_hooked() && (has_variable || !key.is_copied()) => {
                self.exported = key.as_hook_sees(&[Own(chosen)]);
            }
            _ => {}
        }
        // The root `require_mention` is Telegram's too, unless its root block has one.
        if (platform.name, name) == ("telegram", "require_mention") && key.file_of(Own(Root)).is_none() {
            self.extra.push(TopLevel);
            self.exported_last.push(TopLevel);
        }
    }
}

/// A key of one platform, with the questions that decide its route.
struct PlatformKey<'a, 'e, 't> {
    platform: &'a Platform<'e, 't>,
    name: &'a str,
    chosen: Block,
}

impl PlatformKey<'_, '_, '_> {
    fn has(&self, quirk: Quirk) -> bool {
        self.platform.effective.release.has(quirk)
    }

    fn is_read_in(&self, slot: Slot) -> bool {
        self.platform.spec(slot, self.name).is_some()
    }

    /// The file that writes the key in this slot.
    fn file_of(&self, slot: Slot) -> Option<File> {
        Some(self.platform.mapping(slot).plain_child(self.name).origin()?.file)
    }

    /// Whether the loader copies it from the chosen block.
    fn is_copied(&self) -> bool {
        let is_copied_here = match self.platform.name {
            "telegram" => COPIED_FOR_TELEGRAM.contains(&self.name),
            "api_server" | "msgraph_webhook" | "webhook" => {
                matches!(self.name, "host" | "port" | "secret")
                    && self.has(Quirk::PlatformKeysNeedExtra)
                    && self.file_of(Extra(self.chosen)).is_none()
            }
            _ => false,
        };
        is_copied_here || COPIED.contains(&self.name)
    }

    /// Whether the adapter's hook takes it from the chosen block. The catalogue has a line in the block for those keys.
    fn is_hooked(&self) -> bool {
        let own = self.platform.spec(Own(Platforms), self.name);
        HAVE_HOOK.contains(&self.platform.name) && own.is_some_and(|own| !own.traits.contains(Traits::LIFTED))
    }

    /// Whether the hook writes it into `extra` too, and that is more than the loader does.
    fn is_seeded(&self) -> bool {
        let platform = self.platform;
        if platform.name == "telegram" && SEEDED_FOR_TELEGRAM.contains(&self.name) {
            return true;
        }
        if !self.is_hooked() || self.is_copied() || SEEDED_FOR_DISCORD.contains(&self.name) {
            return false;
        }
        let is_list = platform.spec(Own(Platforms), self.name).is_some_and(|own| own.shapes.contains(Shapes::LIST));
        // A hook passes over a null list, but not over most null switches.
        let skips_null = is_list || (platform.name == "discord" && SOUGHT_BY_DISCORD.contains(&self.name));
        if skips_null && super::is_null(&platform.mapping(Own(self.chosen)).plain_child(self.name)) {
            return false;
        }
        let seeds_lists = matches!(platform.name, "telegram" | "discord") && !self.has(Quirk::HooksOnlyExportLists);
        (is_list && seeds_lists) || !self.has(Quirk::PlatformKeysNeedExtra)
    }

    /// The `extra` slots that win over the chosen block (`_authored_wins`). Those of the profile do not win over
    /// anything that the overlay pins.
    fn preferred_extras(&self) -> Vec<Slot> {
        if self.has(Quirk::PlatformBlockBeatsExtra) {
            return Vec::new();
        }
        // A null pins the key too, although it leaves a mapping in the profile as it is.
        let overlay = self.platform.effective.home.overlay().and_then(|overlay| overlay.tree.as_ref().ok());
        let is_pinned = |slot: &Slot| {
            overlay.is_some_and(|overlay| overlay.root().find(&self.platform.path(*slot).join(self.name)).is_some())
        };
        let has_pin = Slot::all().any(|slot| is_pinned(&slot));
        NESTED_EXTRAS.into_iter().filter(|slot| !has_pin || is_pinned(slot)).collect()
    }

    /// A hook gets the chosen block with the preferred values in place of its own, and with those that are pinned.
    fn as_hook_sees(&self, slots: &[Slot]) -> Vec<Slot> {
        let mut preferred = self.preferred_extras();
        if self.file_of(Own(self.chosen)).or(self.file_of(Extra(self.chosen))).is_none() {
            let is_typed = self.name == "reply_to_mode";
            preferred.retain(|&slot| !is_typed && self.file_of(slot) == Some(File::Overlay));
        }
        [&preferred, slots].concat()
    }
}
