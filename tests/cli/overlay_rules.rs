//! Rules judge a profile together with the managed overlay.

use crate::support::Sandbox;

const OVERLAY: &str = "managed/config.yaml";

fn check(sandbox: &Sandbox) -> String {
    sandbox.run(&["check", "--format", "short"]).stdout
}

#[test]
fn what_the_overlay_supplies_is_not_missing() {
    for (rule, config, overlay) in [
        ("missing-key", "model_aliases:\n  fast:\n    provider: openrouter\n", "model_aliases: {fast: {model: small}}"),
        ("missing-key", "mcp_servers:\n  notes:\n    timeout: 30\n", "mcp_servers: {notes: {command: notes}}"),
        ("missing-key", "quick_commands:\n  load:\n    type: exec\n", "quick_commands: {load: {command: uptime}}"),
        ("missing-key", "quick_commands:\n  load:\n    command: uptime\n", "quick_commands: {load: {type: exec}}"),
        ("unknown-toolset", "platform_toolsets:\n  cli: [web, ledger]\n", "mcp_servers: {ledger: {command: ledger}}"),
        ("unknown-toolset", "platform_toolsets:\n  cli: [web, ledger]\n", "plugins: {enabled: [ledger]}"),
        ("missing-switch", "session_reset:\n  idle_minutes: 60\n", "session_reset: {mode: idle}"),
        ("inactive-safeguard", "terminal:\n  ssh_host: lab\n", "terminal: {backend: ssh}"),
    ] {
        let sandbox = Sandbox::with_config(config);
        assert!(check(&sandbox).contains(rule), "{config}");
        sandbox.write(OVERLAY, overlay);
        assert_eq!(check(&sandbox), "", "{config}");
    }
}

#[test]
fn a_key_that_neither_file_has_is_still_missing() {
    let sandbox = Sandbox::with_config("platforms:\n  telegram:\n    home_channel:\n      name: Home\n");
    sandbox.write(OVERLAY, "platforms: {telegram: {home_channel: {chat_id: '1'}}}");
    assert!(check(&sandbox).contains("lacks `platform`, so"));

    // Hermes passes over an overlay that it cannot parse.
    sandbox.write(OVERLAY, "platforms: {telegram: {home_channel: {chat_id: '1'}");
    assert!(check(&sandbox).contains("lacks `chat_id` and `platform`, so"));
}

#[test]
fn a_list_that_the_overlay_replaces_lacks_nothing() {
    let sandbox = Sandbox::with_config("fallback_providers:\n  - provider: openrouter\n");
    sandbox.write(OVERLAY, "fallback_providers: [{provider: openrouter, model: vendor/small}]");
    let output = check(&sandbox);
    assert!(output.contains("overridden-setting") && !output.contains("missing-key"), "{output}");
}

#[test]
fn a_finding_names_the_line_of_the_overlay_that_causes_it() {
    for (config, overlay, message) in [
        (
            "security:\n  website_blocklist:\n    domains: [example.com]\n",
            "security: {website_blocklist: {enabled: false}}",
            "the blocklist is off (~/managed/config.yaml:1); write `enabled: true` in the managed overlay",
        ),
        (
            "mcp_servers:\n  notes:\n    command: notes\n",
            "mcp_servers: {notes: {url: 'https://notes.example.com/mcp'}}",
            "is not started by Hermes (~/managed/config.yaml:1)",
        ),
        ("plugins:\n  enabled: [ledger]\n", "plugins: {disabled: [ledger]}", "is not loaded (~/managed/config.yaml:1)"),
    ] {
        let sandbox = Sandbox::with_config(config);
        sandbox.write(OVERLAY, overlay);
        sandbox.run(&["check", "--format", "short"]).says(message);
    }
}

#[test]
fn a_variable_in_dotenv_can_make_a_setting_work() {
    for (config, variable) in [
        ("profile_routes:\n  - {platform: telegram, profile: work}\n", "GATEWAY_MULTIPLEX_PROFILES=true"),
        (
            "stt:\n  provider: openai\n  openai:\n    base_url: https://stt.example.com/v1\n",
            "STT_OPENAI_BASE_URL=https://stt.example.com/v1",
        ),
    ] {
        let sandbox = Sandbox::with_config(config);
        assert!(check(&sandbox).contains("warning"), "{config}");
        sandbox.write(".hermes/.env", variable);
        assert_eq!(check(&sandbox), "", "{config}");
    }
}

#[test]
fn an_overlay_that_hermes_ignores_is_reported() {
    let sandbox = Sandbox::with_config("model: small\n");
    for broken in [&b"approvals: {mode: manual\n"[..], b"- approvals\n", b"# caf\xe9\napprovals: {mode: manual}\n"] {
        sandbox.write(OVERLAY, broken);
        assert!(check(&sandbox).contains("none of its settings hold"), "{broken:?}");
        sandbox.run(&["check", "--as", "hermes", OVERLAY]).exits(1);
    }
    for sound in ["", "# Nothing yet.\n", "approvals: {mode: manual}\n"] {
        sandbox.write(OVERLAY, sound);
        assert_eq!(check(&sandbox), "", "{sound}");
    }
}

#[test]
fn get_says_once_that_the_overlay_wins() {
    let sandbox = Sandbox::with_config("agent: {max_turns: 5}\n");
    sandbox.write(OVERLAY, "agent: {max_turns: 7}");
    assert_eq!(sandbox.run(&["get", "agent.max_turns"]).exits(0).text().matches("note:").count(), 1);
}
