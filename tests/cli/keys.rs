//! `get`, `set`, `unset`, `add` and `remove`: the files that they choose, what they refuse and what they point out.

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{CONFIG, Sandbox};

const WORK: &str = ".hermes/profiles/work/config.yaml";

fn two_profiles() -> Sandbox {
    let sandbox = Sandbox::with_config("agent:\n  max_turns: 1\n");
    sandbox.write(WORK, "agent:\n  max_turns: 2\n");
    sandbox
}

#[test]
fn set_prints_its_diff() {
    let sandbox = Sandbox::with_config("# Mine\nagent:\n  max_turns: 1  # few\n");
    assert_snapshot!(sandbox.run(&["set", "agent.disabled_toolsets", "browser,tts"]).exits(0).text(), @r#"
    --- ~/.hermes/config.yaml
    +++ ~/.hermes/config.yaml
    @@ -2,2 +2,5 @@
     agent:
       max_turns: 1  # few
    +  disabled_toolsets:
    +    - browser
    +    - tts
    note: on Hermes 0.19.0, disabling `browser` also removes `web_search`; to keep it in the CLI and the gateway, disable `browser_tools`, `browser-cdp` and `browser-use` instead
    "#);
    sandbox.run(&["add", "agent.disabled_toolsets", "tts"]).exits(0).says("already");
}

#[test]
fn an_edit_that_lifts_a_restriction_is_made_and_says_so() {
    let sandbox = Sandbox::with_config("agent:\n  disabled_toolsets: [tts, terminal]\n");
    let note = "may now let the agent do or reach more";
    sandbox.run(&["remove", "agent.disabled_toolsets", "terminal"]).exits(0).says(note);
    sandbox.run(&["set", "approvals.mode", "off"]).exits(0).says(note);
    for restricting in [["set", "approvals.mode", "manual"], ["add", "agent.disabled_toolsets", "web"]] {
        assert!(!sandbox.run(&restricting).exits(0).text().contains(note));
    }
}

#[test]
fn keys_that_repeat_because_of_a_slip_block_an_edit() {
    let sandbox = Sandbox::with_config("auxiliary:\n  vision:\n    timeout: 5\n    compression:\n    timeout: 6\n");
    sandbox.run(&["set", "auxiliary.vision.timeout", "7"]).exits(1).says("2 spaces too far");
}

#[test]
fn the_active_profile_is_the_one_that_hermes_would_use() {
    let sandbox = two_profiles();
    let turns = |home: &str, args: &[&str]| {
        sandbox
            .finish(
                sandbox.command(&[&["get", "agent.max_turns"], args].concat()).env("HERMES_HOME", sandbox.path(home)),
                "",
            )
            .stdout
    };
    assert_eq!(
        [
            turns(".hermes", &[]),
            turns(".hermes/profiles/work", &[]),
            turns(".hermes/profiles/work", &["-p", "default"])
        ],
        ["1\n", "2\n", "1\n"]
    );
    sandbox.write(".hermes/active_profile", "work\n");
    assert_eq!([turns(".hermes", &[]), turns(".hermes", &["--all-profiles"])], ["2\n", "default: 1\nwork: 2\n"]);
}

#[test]
fn get_gives_the_value_as_it_is_read() {
    let sandbox = Sandbox::with_config(
        "model: big\nmax_turns: 010\ndisplay:\n  tool_progress: off\ncompression:\nterminal: {timeout: 5}\n",
    );
    let get = |key| sandbox.run(&["get", key, "--format", "json"]).exits(0);
    assert_eq!([get("model.default").json(), get("display.tool_progress").json()], [json!("big"), json!(false)]);
    assert_eq!(get("agent.max_turns").says("sets this as `max_turns`").json(), 8);
    assert_eq!(get("compression.enabled").says("this is the default").json(), true);
    assert_eq!([&get("terminal").json()["timeout"], &get("terminal").json()["backend"]], [&json!(5), &json!("local")]);
    sandbox.run(&["get", "agent.max_turn"]).exits(1).says("did you mean `agent.max_turns`?");
    sandbox.write("managed/config.yaml", "terminal: {timeout: 9}\n");
    assert_eq!(get("terminal.timeout").says("wins over the profile").json(), 9);
}

#[test]
fn an_edit_that_the_agent_would_not_read_is_refused_unless_forced() {
    let sandbox = Sandbox::with_config("timezone: Nowhere\n");
    for (key, value, advice) in [
        ("agent.max_turn", "5", "did you mean `max_turns`?"),
        ("agent.max_turns", "many", "a whole number"),
        ("agent.disabled_toolsets", "execute_code", "code_execution"),
        ("timezone", "Europe/Lisboa", "Europe/Lisbon"),
        ("colour", "blue", "not a key"),
    ] {
        sandbox.run(&["set", key, value]).exits(1).says(advice).says("--force");
    }
    sandbox.run(&["set", "agent.disabled_toolsets", "[\"tts\""]).exits(2).says("bracket");
    assert_eq!(sandbox.read(CONFIG), "timezone: Nowhere\n");
    sandbox.run(&["set", "agent.max_turns", "5"]).exits(0);
    sandbox.run(&["set", "colour", "-1", "--force", "--type", "string"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "timezone: Nowhere\nagent:\n  max_turns: 5\ncolour: \"-1\"\n");
}

#[test]
fn a_file_in_doubt_is_refused_but_for_its_duplicate_key() {
    let sandbox = Sandbox::with_config("timezone: UTC\ntimezone: Asia/Tokyo\n");
    for command in
        [&["set", "model", "a"][..], &["get", "model"], &["add", "toolsets", "kanban"], &["unset", "model", "--force"]]
    {
        sandbox.run(command).exits(1).says("asmeant fix -p default");
    }
    sandbox.run(&["set", "timezone", "UTC"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "timezone: UTC\n");
}

#[test]
fn profiles_change_together_or_not_at_all() {
    let sandbox = two_profiles();
    sandbox.write(".hermes/profiles/z/config.yaml", "a: [\n");
    sandbox.run(&["set", "agent.max_turns", "7", "--all-profiles"]).exits(1);
    assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), ["agent:\n  max_turns: 1\n", "agent:\n  max_turns: 2\n"]);
    sandbox.run(&["set", "agent.max_turns", "7", "-p", "default,work"]).exits(0);
    assert_eq!([CONFIG, WORK].map(|path| sandbox.read(path)), ["agent:\n  max_turns: 7\n"; 2]);
}

#[test]
fn an_edit_says_what_would_surprise() {
    let sandbox = Sandbox::new();
    sandbox.write(".hermes/.env", "export TERMINAL_ENV=\"local\"\n");
    sandbox.write("managed/config.yaml", "approvals:\n  mode: manual\n");
    sandbox.run(&["set", "terminal.backend", "docker"]).exits(0).says("TERMINAL_ENV in ~/.hermes/.env overrides");
    sandbox.run(&["set", "approvals.mode", "smart"]).exits(0).says("wins over every profile");
    sandbox.run(&["set", "streaming.enabled", "true"]).exits(0).says("hermes gateway restart");
    assert_eq!(sandbox.run(&["set", "terminal.backend", "local"]).exits(0).stderr.matches(".env").count(), 0);
}

#[test]
fn a_nix_install_is_refused() {
    let sandbox = Sandbox::with_config("model: a\n");
    sandbox.finish(sandbox.command(&["set", "model", "b"]).env("HERMES_MANAGED", "true"), "").exits(1).says("Nix");
    sandbox.write(".hermes/.managed", "");
    sandbox.run(&["set", "model", "b", "-f", CONFIG]).exits(1).says("Nix");
    assert_eq!(sandbox.read(CONFIG), "model: a\n");
}
