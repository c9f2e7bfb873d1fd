//! A platform's blocks, as each command sees them.

use crate::support::Sandbox;

const NESTED: &str = "platforms:\n  discord:\n    require_mention: false\n";

fn get(config: &str, key: &str) -> serde_json::Value {
    Sandbox::with_config(config).run(&["get", key, "--format", "json"]).exits(0).json()
}

#[test]
fn get_gives_one_answer_in_every_place() {
    let hidden = format!("discord:\n  reactions: false\n{NESTED}");
    let outranked = "discord:\n  require_mention: false\nplatforms:\n  discord:\n    require_mention: true\n";
    for (config, value) in [("", true), (NESTED, false), (&hidden, true), (outranked, false)] {
        for section in ["discord", "platforms.discord", "platforms.discord.extra", "gateway.platforms.discord"] {
            assert_eq!(get(config, &format!("{section}.require_mention")), value, "{section} in {config}");
        }
    }
}

#[test]
fn a_section_agrees_with_its_keys() {
    assert_eq!(get(NESTED, "discord")["require_mention"], false);
    let hidden = format!("discord:\n  reactions: false\n{NESTED}");
    let block = &get(&hidden, "platforms")["discord"];
    assert_eq!(block["reactions"], false);
    assert_ne!(block["require_mention"], false);
}

#[test]
fn gateway_platforms_is_read_beside_a_null_platforms() {
    let config = "platforms:\ngateway:\n  platforms:\n    mine:\n      enabled: true\n";
    assert_eq!(get(config, "platforms.mine.enabled"), true);
}

#[test]
fn a_fallback_variable_overrides_only_what_is_not_in_extra() {
    for (config, is_overridden) in [
        ("slack:\n  strict_mention: true\n", true),
        ("platforms:\n  slack:\n    extra:\n      strict_mention: true\n", false),
    ] {
        let sandbox = Sandbox::with_config(config);
        sandbox.write(".hermes/.env", "SLACK_STRICT_MENTION=false\n");
        let notes = sandbox.run(&["get", "slack.strict_mention"]).exits(0).stderr;
        assert_eq!(notes.contains("SLACK_STRICT_MENTION"), is_overridden, "{notes}");
    }
}

#[test]
fn check_is_silent_where_dotenv_supplies_what_is_missing() {
    for (config, dotenv) in [
        ("whatsapp:\n  group_allow_from: [sales]\n", "WHATSAPP_GROUP_POLICY=allowlist\n"),
        ("telegram:\n  observe_unmentioned_group_messages: true\n", "TELEGRAM_GROUP_ALLOWED_CHATS=-100\n"),
    ] {
        let sandbox = Sandbox::with_config(config);
        sandbox.run(&["check", "--strict"]).exits(1);
        sandbox.write(".hermes/.env", dotenv);
        sandbox.run(&["check", "--strict"]).exits(0);
    }
}

#[test]
fn a_block_in_the_overlay_hides_the_profiles_nested_one() {
    let sandbox = Sandbox::with_config(NESTED);
    sandbox.write("managed/config.yaml", "discord:\n  reactions: false\n");
    let report = sandbox.run(&["check", "--format", "short"]).exits(1).text();
    assert!(report.contains("3:5: error[overridden-setting]") && report.contains("config.yaml:1)"), "{report}");
}
