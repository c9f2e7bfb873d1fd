//! Keys that name something which is built in or comes from a plugin.

use crate::yaml::Step;

pub struct Slot {
    pub path: [&'static str; 2],
    /// A plugin can fill it only once it is in `plugins.enabled`.
    pub needs_enabling: bool,
    /// What follows from a boolean, where that is not taken for a name.
    pub if_false: Option<&'static str>,
    /// What does the job of a word for "off" in this place.
    pub to_turn_off: &'static str,
}

const fn web(key: &'static str) -> Slot {
    Slot {
        path: ["web", key],
        needs_enabling: true,
        if_false: Some("a backend is picked as if none were named"),
        to_turn_off: "remove the key, and add `web` to `agent.disabled_toolsets`",
    }
}

pub static SLOTS: [Slot; 7] = [
    Slot {
        path: ["browser", "cloud_provider"],
        needs_enabling: true,
        if_false: Some("the browser runs on this machine"),
        to_turn_off: "write `local`, for a browser on this machine",
    },
    Slot {
        path: ["context", "engine"],
        needs_enabling: false,
        if_false: None,
        to_turn_off: "write `enabled: false` under `compression`",
    },
    Slot {
        path: ["cron", "provider"],
        needs_enabling: false,
        if_false: None,
        to_turn_off: "pause the jobs with `hermes cron pause`",
    },
    Slot {
        path: ["terminal", "backend"],
        needs_enabling: true,
        if_false: None,
        to_turn_off: "remove the key, and add `terminal` to `agent.disabled_toolsets`",
    },
    web("backend"),
    web("extract_backend"),
    web("search_backend"),
];

pub fn slot_at(path: &[Step]) -> Option<&'static Slot> {
    SLOTS.iter().find(|slot| path.iter().map(Step::name).eq(slot.path.map(Some)))
}

/// What people write to leave the choice to Hermes. It takes each for the name of a plugin.
pub fn means_any(name: &str) -> bool {
    ["auto", "default", "native", "builtin", "built-in"].iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether an item of `plugins.disabled` names the bundled plugin of this web backend.
pub fn is_web_plugin(item: &str, backend: &str) -> bool {
    let name = item.strip_prefix("web/").or_else(|| item.strip_prefix("web-"));
    name.is_some_and(|name| name.replace('_', "-") == backend)
}

/// The names of the plugin that exported traces through NeMo Relay (`LEGACY_RELAY_PLUGIN_KEYS`).
pub const RELAY_PLUGIN: [&str; 2] = ["nemo_relay", "observability/nemo_relay"];
