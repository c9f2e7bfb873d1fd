//! Prints what the model makes of the active profile on a release, for `tests/real/test_effective.py` to hold against Hermes.

use std::collections::BTreeSet;

use asmeant::catalog::{Release, Status, toolsets};
use asmeant::hermes::Install;
use asmeant::model::provider::{Resolved, Resolver, Route, Source, Variables};
use asmeant::model::toolsets::Selection;
use asmeant::model::{Effective, Setting, variables};
use asmeant::project::{Project, Target};
use serde_json::{Value, json};

fn main() -> anyhow::Result<()> {
    let target = Target::of_profile(Install::from_environment().active()?);
    let bytes = target.read()?;
    let mut loaded = Project::default().load_strictly(&target, &bytes, None)?;
    loaded.options.hermes_version = std::env::args().nth(1).map(|release| release.parse()).transpose()?;
    let effective = loaded.options.effective(loaded.parsed.tree.as_ref().ok());
    let areas = json!({
        "settings": settings(&effective),
        "providers": providers(&effective),
        "toolsets": toolsets(&effective),
        "platforms": platforms(&effective),
    });
    println!("{areas}");
    Ok(())
}

/// The whole config, and those keys one by one that a reader of their own resolves.
fn settings(effective: &Effective) -> Value {
    const SINGLE: [&str; 9] = [
        "tool_loop_guardrails.warn_after.exact_failure",
        "streaming.enabled",
        "streaming.edit_interval",
        "session_reset.mode",
        "session_reset.at_hour",
        "quick_commands",
        "group_sessions_per_user",
        "max_concurrent_sessions",
        "gateway.write_sessions_json",
    ];
    let expanded = |setting: Setting| {
        let Some(mut value) = setting.value() else { return Value::Null };
        variables::expand_all(&mut value, &|name| effective.variable(name));
        value.to_json()
    };
    let single = SINGLE.map(|key| (key.to_owned(), expanded(effective.at(&Vec::from_iter(key.split('.'))))));
    let mut unread = Vec::new();
    collect_unread(&effective.root(), &mut unread);
    json!({"all": expanded(effective.root()), "single": Value::Object(single.into_iter().collect()), "unread": unread})
}

fn collect_unread(section: &Setting, unread: &mut Vec<String>) {
    for (name, key) in section.spec.iter().flat_map(|spec| spec.children) {
        match key.status {
            Status::Read if section.path.len() < 3 => collect_unread(&section.get(name), unread),
            Status::Read | Status::AliasOf(_) => {}
            _ => unread.push(section.path.join(*name).to_string()),
        }
    }
}

/// The route of the main model, and that of a provider which subagents ask for by name. Null is "not known".
fn providers(effective: &Effective) -> Value {
    let value = |resolved: Resolved| match resolved.origin {
        Some(Source::NotKnown) => None,
        _ => Some(resolved.value),
    };
    let describe = |Route { id, address, key, api_mode }| json!({"provider": id, "base_url": value(address), "api_key": value(key), "api_mode": value(api_mode)});
    let delegation = Resolver::new(effective, Variables::All).named_in(&effective.at(&["delegation"]));
    json!({"model": describe(effective.provider().route), "delegation": describe(delegation.route)})
}

fn toolsets(effective: &Effective) -> Value {
    let setup = effective.toolsets();
    let of_platform = |platform: &str| {
        let Selection { tools, servers, has_context_engine } = Selection::of(&setup, platform, &setup.disabled);
        (platform.to_owned(), json!({"tools": tools, "servers": servers, "context_engine": has_context_engine}))
    };
    let platforms = BTreeSet::from_iter(Release::default().each().flat_map(toolsets::platforms).chain(["acp"]));
    Value::Object(platforms.into_iter().map(of_platform).collect())
}

/// The keys that the generator writes, each asked for in every place but those where it is misplaced.
fn platforms(effective: &Effective) -> Value {
    const KEYS: &str = "allow_from allowed_channels allowed_chats approval_mentions auto_thread channel_overrides \
        channel_prompts free_response_channels guest_mode history_backfill ignored_threads key port reactions \
        reply_to_mode require_mention rich_blocks rich_messages routes strict_mention token typing_indicator \
        user_allowed_commands websocket_max_latency_seconds";
    let is_read = |setting: &Setting| setting.spec.is_some_and(|spec| spec.is_read());
    let mut values = json!({});
    for name in ["telegram", "discord", "slack", "mattermost", "webhook", "api_server"] {
        let platform = effective.platform(name).expect("it comes with Hermes");
        for key in KEYS.split(' ').filter(|key| is_read(&platform.get(key))) {
            let variable = platform.variable(key).map(|variable| json!(variable.value));
            for holder in ["", "gateway.platforms.", "platforms.", "gateway."] {
                for place in [format!("{holder}{name}.{key}"), format!("{holder}{name}.extra.{key}")] {
                    let names = Vec::from_iter(place.split('.'));
                    let setting = effective.at(&names);
                    if !(1..=names.len()).all(|depth| is_read(&effective.at(&names[..depth]))) {
                        continue;
                    }
                    let written = setting.written_value();
                    values[name][key][place] = json!(variable.clone().or(written.map(|value| value.to_json())));
                }
            }
        }
    }
    json!({"enabled": Vec::from_iter(effective.enabled_platforms()), "values": values})
}
