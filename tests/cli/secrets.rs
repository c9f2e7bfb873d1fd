//! No planted secret shows in any output. Each is a plain word, so that only its place gives it away.

use crate::support::Sandbox;

const SECRET: &str = "hunter";

/// In each, `@` stands for a line that is reported, and that `fix` changes.
const PLANTED: &[&str] = &[
    "model:\n  api_key: {hunterA}\n",
    "mcp_servers:\n  a:\n    args: {0: --token, 1: hunterA}\n",
    "mcp_servers:\n  a:\n    env:\n    DB: hunterAgain\n",
    "model:\n  api_key: hunterA\n  @\n  api_kye: hunterB\n",
    "model:\n  api_key: hunterA\n  api_key: hunterB\n",
    "model: {api_key: hunterA, api_key: hunterB}\n",
    "model: {api_key:hunterA}\n",
    "model:\n  api_key: hunterA\nmodel:\n  api_key: hunterB\n",
    "model:\n  api_key: |\n    hunterA\n    hunterB\n  @\n",
    "model:\n  api_key:\n    \"hunterA\n    hunterB\"\n  @\n",
    "model:\n  api_key: [hunterA]\n",
    "model:\n  api_key: 7777777\n",
    "model:\n  api_key: ${KEY}  # was hunterA\n  @\n  # api_key: hunterB\n",
    "model:\n  base_url: me:hunterA@host/v1?key=hunterB\n",
    "model:\n  base_url: https://me:hunterA@host/v1?key=hunterB\n  @\n",
    "model:\n  key_env: sk-hunterA-1234\n",
    "x-key: &k hunterA\n@\nmodel:\n  api_key: *k\n",
    "x-copy: hunter-again\n@\nmodel:\n  api_key: hunter-again\n",
    "MY_BOT_TOKEN: hunterA\n@\nTOKEN_2: hunterB\n",
    "mcp_servers:\n  a:\n    env:\n      ANY: hunterA\n      @\n      # OLD: hunterB\n",
    "mcp_servers:\n  a:\n    headers: {X-Any: hunterA}\n    @\n    header: {X: hunterB}\n",
    "mcp_servers:\n  a:\n    env: '{\"ANY\": \"hunterA\"}'\n",
    "mcp_servers:\n  a:\n    env:\n      - ANY=hunterA\n",
    "mcp_servers:\n  a:\n    env:\n    MY_VAR: hunterA\n",
    "mcp_servers:\n  a:\n    args: [--token, hunterA, --api-key=hunterB, -e, MY_VAR=hunterC]\n    @\n",
    "mcp_servers:\n  a:\n    args:\n      - --header\n      - 'X-Any: hunterA'\n    @\n",
    "mcp_servers:\n  a:\n    args: '[\"--password\", \"hunterA\"]'\n",
    "mcp_servers:\n  a:\n    args: [-p, hunterA, -phunterB]\n    @\n",
    "model:\n  api_key: a  # asmeant: ignore[unknown-key] was hunterA\n  @\n  # asmeant: api_key=hunterB\n",
    "terminal:\n  sudo_pw: hunterA\n  # 密码：hunterB\n  @\n  # Старый пароль: hunterC\n",
    "custom_providers: \"[{'name': 'a', 'api_key': 'hunterA'}]\"\n",
    "terminal:\n  sudo_password: hunterA\n  @\n  docker_env: {ANY: hunterB}\n",
    "quick_commands:\n  a: 'curl -u me:hunterA -H \"Authorization: Bearer hunterB\" x'\n",
];

const BROKEN: &[&str] = &[
    "model:\n  api_key: \"hunterA\n  default: a\n",
    "model:\n  default: a\n  api_key hunterA\n",
    "model:\n  default: a\n  api_key:hunterA\n",
    "model:\n  api_key: @hunterA\n",
    "model:\n  api_key: *hunterA\n",
    "model:\n  api_key: !hunterA\n",
    "model:\n  api_key: &hunterA!\n",
    "model:\n  api_key: |\n  hunterA\n  default: a\n",
    "mcp_servers:\n  a:\n    env:\n   any: hunterA\n",
];

fn assert_hidden(text: &str, commands: &[&[&str]]) {
    let sandbox = Sandbox::with_config(text);
    for command in commands {
        let output = sandbox.run(command).text();
        assert!(!output.contains(SECRET) && !output.contains("7777777"), "{command:?} on\n{text}\nprints\n{output}");
    }
}

#[test]
fn no_command_shows_one_in_any_format() {
    let formats = ["rich", "short", "json", "sarif", "github"].map(|format| ["check", "--format", format]);
    let others: [&[&str]; 9] = [
        &["get", "model"],
        &["get", "mcp_servers", "--format", "json"],
        &["fix", "--unsafe", "--keep", "first"],
        &["set", "model.api_key", "hunterNew"],
        &["unset", "mcp_servers"],
        &["history"],
        &["undo"],
        &["undo"],
        &["undo"],
    ];
    let commands: Vec<&[&str]> = formats.iter().map(|command| &command[..]).chain(others).collect();
    for text in PLANTED {
        assert_hidden(&text.replace("@\n", "k: 1\t\n"), &commands);
        assert_hidden(&text.replace("@\n", "@oops\n"), &commands[..1]);
    }
    BROKEN.iter().for_each(|text| assert_hidden(text, &commands));
}

#[test]
fn a_comment_that_a_fix_moves_away_from_its_secret_stays_hidden_in_the_diff() {
    assert_hidden(&"model:\n  api_key: x # old: hunterA\n".repeat(2), &[&["fix"], &["undo"]]);
}

#[test]
fn a_diff_shows_that_a_secret_changed_and_get_shows_it_on_request() {
    let sandbox = Sandbox::with_config("model:\n  api_key: hunterA\n");
    sandbox.run(&["set", "model.api_key", "hunterB"]).says("-  api_key: ********\n+  api_key: ********\n");
    assert_eq!(sandbox.run(&["get", "model.api_key", "--show-secrets"]).stdout, "hunterB\n");
    sandbox.run(&["set", "model.api_key", "${KEY}"]).says("+  api_key: ${KEY}\n");
}

#[test]
fn what_get_has_masked_is_never_written() {
    let prompt = "agent:\n  system_prompt: Call it with sk-0a1b2c3d4e5f6a7b8c9d.\n";
    let sandbox = Sandbox::with_config(&format!("model:\n  api_key: hunterA\n{prompt}"));
    let other = "# asmeant: ignore[masked-value]\nmodel: {}\n";
    sandbox.write("other.yaml", other);
    for key in ["model", "agent.system_prompt"] {
        let masked = sandbox.run(&["get", key, "--format", "json"]).stdout;
        for kind in ["hermes", "yaml"] {
            let set = ["set", key, masked.trim(), "--force", "-f", "other.yaml", "--as", kind];
            sandbox.run(&set).exits(1).says("get --show-secrets");
        }
    }
    sandbox.run(&["add", "list", "https://me:********@db", "--force", "-f", "other.yaml"]).exits(1).says("mask");
    assert_eq!(sandbox.read("other.yaml"), other);
    sandbox.run(&["set", "agent.system_prompt", "Print passwords as ********."]).exits(0);
}
