//! Edits that look harmless and would do more than was meant, and keys past the limit.

use crate::support::{CONFIG, Sandbox};

#[test]
fn remove_takes_one_run_of_arguments() {
    let server = |args: &str| format!("mcp_servers:\n  x:\n    command: docker\n    args:{args}\n");
    for (old, run, new) in [
        (" [run, -i, -e, TOKEN, -e, DEBUG, img]", "-e DEBUG", " [run, -i, -e, TOKEN, img]"),
        (" [-v, a, -v, a]", "-v a", " [-v, a]"),
        (" [-e, A, -e, B]", "A B", " [-e, A, -e, B]"),
        (" [run, --port, 80]", "--port 80", " [run]"),
        (" [-e, A]", "-e A", " []"),
        (" '[\"-e\", \"A\", \"-e\", \"B\"]'", "-e A", "\n      - -e\n      - B"),
        ("\n    - -e  # first\n    - A\n    - -e  # second\n    - B", "-e A", "\n    - -e  # second\n    - B"),
    ] {
        let sandbox = Sandbox::with_config(&server(old));
        let mut command = vec!["remove", "mcp_servers.x.args", "--"];
        command.extend(run.split(' '));
        sandbox.run(&command).exits(0);
        assert_eq!(sandbox.read(CONFIG).replace('"', ""), server(new), "{old}");
    }
}

#[test]
fn an_empty_argument_is_a_value_only_for_free_text() {
    let old = "agent:\n  max_turns: 5\n  disabled_toolsets: [tts]\nmcp_servers:\n  x: {command: a}\n";
    let sandbox = Sandbox::with_config(old);
    for key in ["agent.max_turns", "compression.enabled", "approvals.mode", "agent.disabled_toolsets", "agent"] {
        for blank in ["", " "] {
            sandbox.run(&["set", key, blank]).exits(1).says("is empty");
        }
    }
    sandbox.run(&["add", "command_allowlist", ""]).exits(1).says("is empty");
    assert_eq!(sandbox.read(CONFIG), old);
    sandbox.run(&["set", "model.base_url", ""]).exits(0);
    sandbox.run(&["add", "mcp_servers.x.args", "--", "--prefix", ""]).exits(0);
    sandbox.run(&["set", "agent.max_turns", "", "--force"]).exits(0).says("+  max_turns: \"\"");
}

#[test]
fn the_last_item_of_an_allowlist_is_not_removed_without_force() {
    for (section, list) in [("telegram", "allowed_chats"), ("discord", "allowed_channels")] {
        let key = format!("{section}.{list}");
        for items in ["[5]", "['5', 5]", "'5'"] {
            let old = format!("{section}:\n  {list}: {items}\n");
            let sandbox = Sandbox::with_config(&old);
            sandbox.run(&["remove", &key, "5"]).exits(1).says("admits all").says("--force");
            assert_eq!(sandbox.read(CONFIG), old);
            sandbox.run(&["remove", &key, "5", "--force"]).exits(0).says("no longer restricts");
        }
        let sandbox = Sandbox::with_config(&format!("{section}:\n  {list}: [5, 6]\n"));
        assert!(!sandbox.run(&["remove", &key, "6"]).exits(0).text().contains("admits"));
        sandbox.run(&["set", &key, ""]).exits(1).says("is empty");
        sandbox.run(&["unset", &format!("{key}[0]")]).exits(1).says("admits all");
        for lifts in [&["unset", &key][..], &["unset", section], &["set", &key, "[]"]] {
            sandbox.run(lifts).exits(0).says(&format!("`{key}` no longer restricts"));
            sandbox.run(&["undo"]).exits(0);
        }
    }
}

#[test]
fn removing_a_server_lifts_no_restriction() {
    let sandbox = Sandbox::with_config("mcp_servers:\n  x:\n    command: a\n    tools: {include: [read]}\n");
    sandbox.run(&["remove", "mcp_servers.x.tools.include", "read"]).exits(1).says("admits all");
    assert!(!sandbox.run(&["unset", "mcp_servers.x"]).exits(0).text().contains("admits"));
}

#[test]
fn a_folder_that_only_holds_profiles_has_no_default_one() {
    let sandbox = Sandbox::new();
    sandbox.write(".hermes/README.md", "");
    sandbox.write(".hermes/profiles/work/config.yaml", "model: a\n");
    sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0);
    assert_eq!(sandbox.run(&["get", "model.default", "--all-profiles"]).exits(0).stdout, "work: b\n");
    sandbox.run(&["set", "model", "b", "-p", "default"]).exits(2).says("no profile `default`");
    sandbox.run(&["set", "model", "b"]).exits(2).says("the profiles are work");
    assert!(!sandbox.path(CONFIG).exists());
    sandbox.write(".hermes/.env", "");
    sandbox.run(&["set", "model", "b", "--all-profiles"]).exits(0);
    assert_eq!(sandbox.read(CONFIG), "model: b\n");
}

#[test]
fn a_key_is_held_to_the_limit_on_nesting() {
    for step in [".a", "[0]"] {
        let key = format!("agent{}", step.repeat(6000));
        let old = format!("? {key}\n: 1\n");
        let sandbox = Sandbox::with_config(&old);
        sandbox.run(&["fix", "--unsafe", "--format", "json"]).exits(1).says("limit of 256 levels");
        for command in [&["set", &key, "1", "--force"][..], &["get", &key], &["unset", &key], &["explain", &key]] {
            sandbox.run(command).exits(2).says("limit of 256 levels");
        }
        assert_eq!(sandbox.read(CONFIG), old);
    }
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", "");
    let deepest = vec!["a"; 256].join(".");
    sandbox.run(&["set", &deepest, "1", "-f", "a.yaml"]).exits(0);
    assert_eq!(sandbox.run(&["get", &deepest, "-f", "a.yaml"]).stdout, "1\n");
}

#[test]
fn plain_yaml_with_a_tab_after_a_colon_checks_clean_and_can_be_edited() {
    let rest = "a:\t1\nc: {d:\t-1}\ne:\t\tf # g:\th\ni: \"j:\tk\"\nl: |\n  m:\tn\n'o':\tp\nq::\tr\n";
    let sandbox = Sandbox::new();
    sandbox.write("a.yaml", format!("b:\t2\n{rest}"));
    sandbox.run(&["check", "a.yaml"]).exits(0);
    sandbox.run(&["set", "b", "3", "-f", "a.yaml"]).exits(0);
    assert_eq!(sandbox.read("a.yaml"), format!("b:\t3\n{rest}"));
}

#[test]
fn adding_an_empty_name_does_not_pass_for_done() {
    let sandbox = Sandbox::with_config("model: x\n");
    for key in ["agent.disabled_toolsets", "telegram.allow_from"] {
        sandbox.run(&["add", key, ""]).exits(1).says("is empty");
    }
}
