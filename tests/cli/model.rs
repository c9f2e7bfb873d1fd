//! Every command is a view of one model: aliases, short forms, the managed overlay and the release.

use crate::support::{Run, Sandbox};

fn with_overlay(sandbox: &Sandbox, overlay: &str, args: &[&str]) -> Run {
    sandbox.write("managed/config.yaml", overlay);
    sandbox.run(args)
}

#[test]
fn get_follows_aliases_and_short_forms() {
    for (config, key, value) in [
        ("gateway:\n  streaming: {enabled: true}\n", "streaming.enabled", "true"),
        ("gateway:\n  session_reset: {at_hour: 7}\n", "session_reset.at_hour", "7"),
        ("checkpoints: true\n", "checkpoints.enabled", "true"),
        ("model: {provider: ''}\nprovider: zai\n", "model.provider", "\"zai\""),
        ("model: {name: second, model: first}\n", "model.default", "\"first\""),
        ("model: small\nprovider: zai\n", "model.default", "\"small\""),
        ("agent: {max_turns: null}\nmax_turns: 7\n", "agent.max_turns", "7"),
    ] {
        let run = Sandbox::with_config(config).run(&["get", key, "--format", "json"]).exits(0);
        assert_eq!(run.json().to_string(), value, "{config}");
    }
}

#[test]
fn a_star_stands_for_each_name_that_the_file_has() {
    let sandbox =
        Sandbox::with_config("mcp_servers:\n  a: {command: x, env: {TOKEN: hunter22}}\n  b.c: {url: 'http://h'}\n");
    let get = |key| sandbox.run(&["get", key, "--format", "json"]).exits(0).json().to_string();
    assert_eq!(get("mcp_servers.*.command"), r#"{"a":"x","b.c":null}"#);
    assert_eq!(get("mcp_servers.*.env.*"), r#"{"a":{"TOKEN":"********"},"b.c":{}}"#);
    sandbox.write(".hermes/config.yaml", "quick_commands:\n  '*': {type: alias}\n  other: {type: exec}\n");
    assert_eq!(get("quick_commands.*.type"), r#""alias""#);
}

#[test]
fn a_null_section_at_the_root_hides_its_alias_from_the_gateway() {
    let sandbox = Sandbox::with_config("session_reset:\ngateway:\n  session_reset: {at_hour: 7}\n");
    assert_eq!(sandbox.run(&["get", "session_reset.at_hour", "--format", "json"]).exits(0).json(), 4);
}

#[test]
fn check_names_the_line_of_the_overlay_that_wins_and_no_secret_in_it() {
    let sandbox =
        Sandbox::with_config("agent:\n  max_turns: 7\n  api_max_retries: 2\nterminal:\n  sudo_password: ${MINE}\n");
    let overlay = "terminal:\n  sudo_password: bluehorse\nagent:\n  max_turns: 9\n  api_max_retries: 2\n";
    let report = with_overlay(&sandbox, overlay, &["check", "--format", "short"]).exits(0).text();
    assert!(
        report.contains("2:3: warning[overridden-setting]") && report.contains("to 9 (~/managed/config.yaml:4)"),
        "{report}"
    );
    assert!(report.contains("2 warnings") && !report.contains("bluehorse"), "{report}");
    let sarif = with_overlay(&sandbox, overlay, &["check", "--format", "sarif"]).json();
    let place = &sarif["runs"][0]["results"][0]["relatedLocations"][0]["physicalLocation"];
    assert_eq!(place["region"]["startLine"], 4);
}

#[test]
fn an_overlay_that_hermes_cannot_parse_has_no_say() {
    let sandbox = Sandbox::with_config("agent:\n  max_turns: 7\n");
    let args = ["get", "agent.max_turns", "--format", "json"];
    assert_eq!(with_overlay(&sandbox, "agent:\n  max_turns: 9\n", &args).json(), 9);
    for broken in ["agent:\n  max_turns: 9\t\n", "agent: [\n", "- agent\n"] {
        assert_eq!(with_overlay(&sandbox, broken, &args).json(), 7, "{broken}");
    }
}

#[test]
fn this_machines_overlay_has_no_say_in_a_repository() {
    let sandbox = Sandbox::new();
    sandbox.write("repo/config.yaml", "_config_version: 33\nagent:\n  max_turns: 7\n");
    with_overlay(&sandbox, "agent:\n  max_turns: 9\n", &["check", "--strict", "repo"]).exits(0);
}

#[test]
fn the_option_wins_over_the_variable_and_that_over_the_settings() {
    let sandbox = Sandbox::with_config("agent:\n  disabled_toolsets: '[\"tts\"]'\n");
    let check = |variable: Option<&str>, args: &[&str]| {
        let mut command = sandbox.command(&[&["check"], args].concat());
        sandbox.finish(command.envs(variable.map(|version| ("ASMEANT_HERMES_VERSION", version))), "")
    };
    // The newest release decodes the string, so there it is only a warning.
    check(None, &[]).exits(1);
    sandbox.write("asmeant.toml", "hermes-version = \"0.22.2\"\n");
    check(None, &[]).exits(0);
    check(Some(""), &[]).exits(0);
    check(Some("0.19.0"), &[]).exits(1);
    check(Some("0.19.0"), &["--hermes-version", "0.22.2"]).exits(0);
    check(None, &["--hermes-version", "latest"]).exits(2);
}
