//! Several profiles at once: `show`, `diff`, batch edits and a policy.

use std::process::Command;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::support::{CONFIG, Run, Sandbox};

const WORK: &str = ".hermes/profiles/work/config.yaml";
const BASE: &str = "\
model:
  default: big
  provider: openrouter
agent:
  max_turns: 90
  disabled_toolsets: [tts, clarify]
platform_toolsets:
  telegram: [web]
_config_version: 33
";
const SERVER: &str = "mcp_servers:\n  notes:\n    command: notes\n    env: {TOKEN: madeup-0001}\n";
const POLICY: &str =
    "[[require]]\nkey = \"approvals.mode\"\none-of = [\"manual\", \"smart\"]\nreason = \"Shared host.\"\n";

fn fleet(work: &str) -> Sandbox {
    let sandbox = Sandbox::with_config(BASE);
    sandbox.write(WORK, work);
    sandbox.write("asmeant.toml", "hermes-version = \"0.19.0\"\n");
    sandbox
}

fn changed_keys(run: Run) -> Vec<String> {
    let changes = run.json()["comparisons"][0]["changes"].as_array().unwrap().clone();
    changes.iter().map(|change| change["key"].as_str().unwrap().to_owned()).collect()
}

fn json_of(sandbox: &Sandbox, args: &[&str]) -> Run {
    sandbox.run(&[args, &["--format", "json"]].concat())
}

#[test]
fn show_lists_what_differs_from_the_defaults_with_its_origin() {
    let sandbox = fleet(&format!("{BASE}{SERVER}approvals: {{mode: 'off'}}\ndiscord: {{reply_to_mode: first}}\n"));
    sandbox.write("managed/config.yaml", "approvals:\n  mode: manual\n");
    sandbox.write(".hermes/profiles/work/.env", "DISCORD_REPLY_TO_MODE=all\n");
    assert_snapshot!(sandbox.run_wide(&["show", "-p", "work"]).exits(0).stdout, @r#"
    work  ~/.hermes/profiles/work/config.yaml, Hermes 0.19.0
      model.default                big             line 2
      model.provider               openrouter      line 3, default auto
      agent.disabled_toolsets      [tts, clarify]  line 6
      platform_toolsets.telegram   [web]           line 8, default [hermes-telegram]
      mcp_servers.notes.command    notes           line 12
      mcp_servers.notes.env.TOKEN  "********"      line 13
      approvals.mode               manual          ~/managed/config.yaml:2, over line 14, default smart
      discord.reply_to_mode        all             .env:1, over line 15
    "#);
    let shown = json_of(&sandbox, &["show", "approvals.mode", "-p", "work"]).json();
    let setting = json!({"key": "approvals.mode", "value": "manual", "default": "smart",
        "origin": {"file": "~/managed/config.yaml", "line": 2}, "shadows": [{"file": format!("~/{WORK}"), "line": 14}]});
    assert_eq!(
        shown,
        json!({"version": 1, "profiles": [{"name": "work", "release": "0.19.0", "settings": [setting]}]})
    );
    sandbox.run(&["show", "agent", "--all"]).exits(0).says("agent.max_turns");
    sandbox.run(&["show", "agent.max_turn"]).exits(1).says("did you mean `agent.max_turns`?");
}

#[test]
fn diff_puts_what_grants_first_and_lists_the_tools() {
    let work = BASE.replace("[web]", "[web, terminal]").replace("big", "small").replace("tts, ", "tts, todo, ");
    let sandbox = fleet(&format!("{work}{SERVER}"));
    assert_snapshot!(sandbox.run(&["diff", "-p", "default,work"]).exits(0).stdout, @r#"
    default → work

    May let the agent do or reach more
      platform_toolsets.telegram   +terminal
      mcp_servers.notes.command    none → notes
      mcp_servers.notes.env.TOKEN  none → "********"

    Tools gained
      cli       mcp-notes
      telegram  close_terminal, mcp-notes, process, read_terminal, terminal

    Tools lost
      cli       todo

    Other settings
      model.default            big → small
      agent.disabled_toolsets  +todo
    "#);
    let comparison = json_of(&sandbox, &["diff", CONFIG, WORK, "--exit-code"]).exits(1).json()["comparisons"][0].take();
    assert!(
        ["mcp-notes", "terminal"]
            .iter()
            .all(|tool| comparison["tools_gained"].as_array().unwrap().contains(&json!(tool)))
    );
    assert_eq!(comparison["tools_lost"], json!(["todo"]));
    assert!(!comparison.to_string().contains("madeup"));
    let back = json_of(&sandbox, &["diff", WORK, CONFIG]).json()["comparisons"][0]["changes"].take();
    let granting = back.as_array().unwrap().iter().filter(|change| change["grants"] == true);
    assert_eq!(Vec::from_iter(granting.map(|change| &change["key"])), ["agent.disabled_toolsets"]);
}

#[test]
fn spelling_is_no_difference() {
    let respelt = "\
# Another hand.
_config_version: 33
x-names: &off [clarify, tts]
provider: openrouter
model: big
platform_toolsets: {telegram: [web]}
agent: {disabled_toolsets: *off}
approvals: {timeout: '60', mode: Smart}
platforms: {telegram: {extra: {require_mention: true}}}
";
    let sandbox = fleet(respelt);
    sandbox.write(CONFIG, format!("{BASE}telegram:\n  require_mention: yes\n"));
    sandbox.run(&["diff", "-p", "default,work", "--exit-code"]).exits(0).says("Nothing differs");
}

#[test]
fn a_secret_that_differs_is_a_change_and_is_not_shown() {
    let sandbox = fleet(&format!("{BASE}{SERVER}"));
    sandbox.write(CONFIG, format!("{BASE}{}", SERVER.replace("0001", "0002")));
    let run = sandbox.run(&["diff", "-p", "default,work"]).says("mcp_servers.notes.env.TOKEN").says("masked differs");
    assert!(!run.text().contains("madeup"));
}

#[test]
fn an_upgrade_lists_defaults_and_what_stops_or_starts_working() {
    let sandbox =
        fleet("session_reset: {mode: idle}\nplatform_toolsets:\n  cli: '[\"web\"]'\napprovals: {timeout: 60}\n");
    let run = json_of(&sandbox, &["diff", "--to", "0.22.2", "-p", "work"]).exits(0);
    let changes = run.json()["comparisons"][0]["changes"].as_array().unwrap().clone();
    let change = |key: &str| changes.iter().find(|change| change["key"] == key).cloned().unwrap_or_default();
    assert_eq!([&change("delegation.max_iterations")["old"], &change("delegation.max_iterations")["new"]], [50, 250]);
    assert_eq!(change("approvals.timeout"), Value::Null);
    assert_eq!(change("security.tirith_enabled")["grants"], true);
    assert!(change("session_reset.mode")["note"].as_str().unwrap().starts_with("no longer read"));
    assert!(change("platform_toolsets.cli")["note"].as_str().unwrap().starts_with("starts working"));
    let both = sandbox.run(&["diff", "--to", "0.22.2", "--all-profiles"]).says("In all 2").stdout;
    assert_eq!(both.matches("delegation.max_iterations").count(), 1);
    sandbox.write(WORK, "agent:\n  max_turns: 5\n  max_turns: 5\n");
    sandbox.run(&["diff", "--to", "0.22.2", "-p", "work"]).says("stops working").says("refuses");
    let first =
        json_of(&sandbox, &["diff", "--to", "0.22.2", "-p", "work"]).json()["comparisons"][0]["changes"][0].take();
    assert!(first["note"].as_str().unwrap().contains("refuses the whole file"), "{first}");
}

#[test]
fn a_revision_is_compared_with_the_working_tree() {
    let sandbox = fleet(BASE);
    let path = std::env::var_os("PATH").unwrap();
    let diff = |args: &[&str]| {
        let mut command = sandbox.command(&[&["diff", "--rev"], args].concat());
        sandbox.finish(command.env("PATH", &path).env("GIT_CEILING_DIRECTORIES", sandbox.path("..")), "")
    };
    sandbox
        .finish(sandbox.command(&["diff", "--rev", "HEAD"]).env("PATH", sandbox.path("none")), "")
        .exits(2)
        .says("needs git");
    if Command::new("git").arg("--version").output().is_err() {
        return;
    }
    diff(&["HEAD"]).exits(2).says("not in a git repository");
    sandbox.write("base.txt", "_config_version: 33\napprovals:\n  mode: manual\n");
    sandbox.write("linked/SOUL.md", "");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../base.txt", sandbox.path("linked/config.yaml")).unwrap();
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    let git = |args: &[&str]| {
        let status = Command::new("git").current_dir(sandbox.path("")).args(identity).args(args).status();
        assert!(status.unwrap().success());
    };
    for args in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
        git(args);
    }
    diff(&["HEAD", "--exit-code"]).exits(0).says("No Hermes config has changed");
    diff(&["nowhere"]).exits(2).says("no revision `nowhere`");
    sandbox.write(WORK, BASE.replace("[web]", "[web, terminal]"));
    sandbox.write("other.yaml", "a: 1\n");
    for args in [&["HEAD"][..], &["HEAD", "-p", "work"], &["HEAD", ".hermes/profiles"]] {
        assert_eq!(changed_keys(diff(&[args, &["--format", "json"]].concat())), ["platform_toolsets.telegram"]);
    }
    diff(&["HEAD", "--exit-code"]).exits(1).says("Tools gained").says("+terminal");
    diff(&["HEAD", "nowhere"]).exits(2).says("there is no nowhere");
    if cfg!(unix) {
        sandbox.write("base.txt", "_config_version: 33\napprovals:\n  mode: 'off'\n");
        diff(&["HEAD", "linked", "--exit-code"]).exits(1).says("approvals.mode").says("manual");
    }
    let profiles = || diff(&["HEAD", ".hermes/profiles", "--exit-code", "--format", "json"]).exits(1);
    git(&["mv", ".hermes/profiles/work", ".hermes/profiles/office"]);
    assert_eq!(changed_keys(profiles().says("office")), ["platform_toolsets.telegram"]);
    // A new profile under the old name is not overlooked, although git does not track it yet.
    sandbox.write(WORK, format!("{BASE}{SERVER}"));
    profiles().says("mcp_servers.notes.command");
    std::fs::remove_dir_all(sandbox.path(".hermes/profiles/work")).unwrap();
    git(&["mv", ".hermes/profiles/office", ".hermes/profiles/work"]);
    // The profile is still there, and now runs on the defaults.
    git(&["mv", WORK, ".hermes/profiles/work/config.yaml.old"]);
    assert!(changed_keys(profiles().says("(no file)")).contains(&"agent.disabled_toolsets".to_owned()));
    std::fs::remove_dir_all(sandbox.path(".hermes/profiles/work")).unwrap();
    let gone = profiles().json()["comparisons"][0].take();
    assert_eq!([&gone["gone"], &gone["changes"], &gone["tools_gained"]], [&json!(true), &json!([]), &json!([])]);
}

#[test]
fn several_keys_change_as_one_edit_where_the_condition_holds() {
    let sandbox = fleet(&BASE.replace("big", "small"));
    sandbox.write(CONFIG, format!("{BASE}delegation: {{model: big}}\n"));
    let args = ["set", "model.default=glm-5", "model.provider=zai", "--if", "big", "--all-profiles"];
    let run = json_of(&sandbox, &args).exits(0).says("still stands in `delegation.model`").says("another value");
    let change = |key, old, new| json!({"file": format!("~/{CONFIG}"), "key": key, "old": old, "new": new});
    assert_eq!(
        run.json()["changes"],
        json!([change("model.default", "big", "glm-5"), change("model.provider", "openrouter", "zai")])
    );
    assert_eq!(run.json()["edit"], 1);
    assert_eq!(sandbox.read(WORK), BASE.replace("big", "small"));
    let undone = json_of(&sandbox, &["undo"]).exits(0).json();
    assert_eq!(
        [&undone["edit"], &undone["undone"], &undone["changes"][0]["new"]],
        [&json!(2), &json!(1), &json!("big")]
    );
    sandbox.run(&["set", "agent.max_turns", "7", "--if", "model=small", "-f", CONFIG, "-f", WORK]).exits(0);
    assert_eq!(
        json_of(&sandbox, &["get", "agent.max_turns", "--all-profiles"]).json(),
        json!({"default": 90, "work": 7})
    );
    // One pair that is refused holds up the others.
    sandbox.run(&["set", "agent.max_turns=5", "approvals.mode=never"]).exits(1);
    assert!(sandbox.read(CONFIG).contains("max_turns: 90"));
}

#[test]
fn a_value_is_copied_with_its_secret_which_is_never_shown() {
    let sandbox = fleet(&format!("{BASE}{SERVER}"));
    let run = json_of(&sandbox, &["set", "mcp_servers.notes", "--from", "work"]).exits(0);
    assert!(!run.text().contains("madeup") && sandbox.read(CONFIG).contains("TOKEN: madeup-0001"));
    sandbox.run(&["set", "mcp_servers.other", "--from", "work"]).exits(1).says("does not set");
}

#[test]
fn set_takes_what_get_prints_raw() {
    let prompt = "  system_prompt: |-\n    Be \"brief\".\n\n    # Really\n  max_turns";
    let sandbox =
        fleet(&(BASE.replace("  max_turns", prompt) + "stt: {local: {language: 'no'}}\ndisplay: {compact: on}\n"));
    sandbox.write(CONFIG, "_config_version: 33\n");
    for key in [
        "model",
        "agent.system_prompt",
        "agent.disabled_toolsets",
        "platform_toolsets",
        "stt.local.language",
        "display.compact",
    ] {
        let raw = sandbox.run(&["get", key, "--raw", "-p", "work"]).exits(0).stdout;
        sandbox.run(&["set", key, raw.strip_suffix('\n').unwrap()]).exits(0);
    }
    sandbox.run(&["diff", "-p", "default,work", "--exit-code"]).exits(0);
    sandbox.run(&["get", "approvals.timeout", "--raw"]).exits(1).says("is not set");
}

#[test]
fn home_names_a_repository_of_profiles() {
    let sandbox = Sandbox::new();
    sandbox.write("team/profiles/a/config.yaml", "model: one\n");
    sandbox.write("team/profiles/b/config.yaml", "model: two\n");
    let models = json_of(&sandbox, &["get", "model.default", "--all-profiles", "--home", "team"]).json();
    assert_eq!(models, json!({"a": "one", "b": "two"}));
}

#[test]
fn a_policy_is_judged_on_the_value_in_effect_and_no_edit_breaks_it() {
    let sandbox = fleet("# asmeant: ignore[policy, unused-ignore]\napprovals: {mode: off}\n");
    sandbox.write("asmeant.toml", POLICY);
    sandbox
        .run(&["check", "--format", "short"])
        .exits(1)
        .says("2:19: error[policy]")
        .says("Shared host.")
        .says("1 error");
    sandbox.run(&["set", "approvals.mode", "off", "--force"]).exits(1).says("the policy in asmeant.toml forbids");
    sandbox.run(&["set", "agent.max_turns", "5", "-p", "work"]).exits(0);
    sandbox.write(CONFIG, "approval:\n  mode: 'off'\n_config_version: 33\n");
    sandbox.run(&["fix", "--unsafe", "-p", "default"]).says("Nothing was changed");

    let of_lists = "[[require]]\nkey = \"agent.disabled_toolsets\"\ncontains = \"browser\"\nfiles = [\"work/\"]\n\
                    [[require]]\nkey = \"platform_toolsets.*\"\nnone-of = [\"terminal\"]\n";
    sandbox.write("asmeant.toml", of_lists);
    sandbox.write(CONFIG, BASE.replace("[web]", "[web, terminal]"));
    let found = json_of(&sandbox, &["check", "--quiet"]).json()["diagnostics"].take();
    let keys = Vec::from_iter(found.as_array().unwrap().iter().map(|finding| &finding["key"]));
    assert_eq!(keys, ["platform_toolsets.telegram", "agent.disabled_toolsets"]);
}

#[test]
fn a_policy_that_could_never_fail_is_a_mistake() {
    let sandbox = fleet(BASE);
    for (policy, message) in [
        (POLICY.replace("approvals.mode", "approvals.mdoe"), "did you mean `approvals.mode`?"),
        (POLICY.replace("one-of = [\"manual\",", "none-of = [\"of\","), "never `of`"),
        ("[[require]]\nkey = \"approvals.mode\"\n".to_owned(), "needs `one-of`"),
    ] {
        sandbox.write("asmeant.toml", policy);
        sandbox.run(&["check"]).exits(1).says("error[settings]").says(message);
    }
}

#[test]
fn json_is_one_document_also_when_a_command_cannot_run() {
    let sandbox = fleet(BASE);
    for args in [
        &["get", "model", "-p", "nobody"][..],
        &["undo"],
        &["diff"],
        &["set", "a"],
        &["check", "--no-such-option"],
        &["show", "-f", "none.yaml"],
    ] {
        let document = json_of(&sandbox, args).json();
        assert!(document["version"] == 1 && document["error"].is_string(), "{args:?}: {document}");
    }
    let refused = json_of(&sandbox, &["set", "agent.max_turns", "many"]).exits(1).json();
    assert!(
        refused["error"].is_string() && refused["edit"].is_null() && refused["diagnostics"][0]["rule"] == "wrong-type"
    );
    sandbox.write(CONFIG, "display: {compact: 'false'}\n");
    let fixed = json_of(&sandbox, &["fix", "-p", "default"]).exits(0).json();
    assert_eq!(
        fixed["changes"],
        json!([{"file": format!("~/{CONFIG}"), "key": "display.compact", "old": "false", "new": false}])
    );
    assert_eq!(fixed["edit"], 1);
}

#[test]
fn no_help_text_or_table_is_wider_than_the_terminal() {
    let sandbox = fleet(&format!("{BASE}{SERVER}"));
    let help = sandbox.run(&["--help"]).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
    let mut runs = Vec::from_iter(commands.filter(|name| *name != "help").map(|name| vec![name, "--help"]));
    assert!(runs.len() > 12);
    runs.extend([
        vec!["--help"],
        vec!["show", "-p", "work"],
        vec!["diff", "-p", "default,work"],
        vec!["diff", "--to", "0.22.2"],
    ]);
    for args in runs {
        let narrow = sandbox.finish(sandbox.command(&args).env("COLUMNS", "80"), "").stdout;
        assert!(narrow.lines().all(|line| line.chars().count() <= 80), "{narrow}");
        let wide = sandbox.finish(sandbox.command(&args).env("COLUMNS", "200"), "").stdout;
        let examples = |help: &str| help.split_once("\nExample").map(|(_, examples)| examples.lines().count());
        assert_eq!(examples(&narrow), examples(&wide), "an example wraps in:\n{narrow}");
    }
}

fn with_policy(requirement: &str, config: &str) -> Sandbox {
    let sandbox = Sandbox::with_config(config);
    sandbox.write(".hermes/asmeant.toml", format!("[[require]]\n{requirement}\n"));
    sandbox
}

#[test]
fn a_policy_is_not_passed_by_a_silenced_syntax_error_or_a_variable() {
    let approvals = "key = 'approvals.mode'\nnone-of = ['off']";
    let silenced = "# asmeant: ignore[syntax]\n\napprovals:\n  mode: \"off\"\nagent:\n  system_prompt: \"a\nb\"\n";
    with_policy(approvals, silenced).run(&["check"]).exits(1).says("cannot be judged");
    let redaction = "key = 'security.redact_secrets'\none-of = [true]";
    for (requirement, line) in [(approvals, "HERMES_YOLO_MODE=1"), (redaction, "HERMES_REDACT_SECRETS=false")] {
        let sandbox = with_policy(requirement, "model: x\n");
        sandbox.run(&["check"]).exits(0);
        sandbox.write(".hermes/.env", line);
        sandbox.run(&["check"]).exits(1).says("error[policy]").says("1 error and 1 warning");
    }
}

#[test]
fn a_policy_with_a_typo_or_without_values_is_a_mistake() {
    for (requirement, says) in [
        ("key = 'terminal.backend'\nnone-of = ['locall']", "`local`"),
        ("key = 'platform_toolsets.telegram'\nnone-of = ['termnal']", "`terminal`"),
        ("key = 'security.redact_secrets'\nnone-of = ['flase']", "`false`"),
        ("key = 'platform_toolsets.telegarm'\nnone-of = ['terminal']", "`telegram`"),
        ("key = 'platforms.discrod.enabled'\nnone-of = [true]", "discord"),
        ("key = 'approvals.mode'\none-of = []", "needs a value"),
    ] {
        with_policy(requirement, "model: x\n").run(&["check"]).says("error[settings]").says(says);
    }
}

#[test]
fn a_policy_on_each_item_takes_a_single_entry_for_the_list() {
    for key in ["fallback_providers", "fallback_model"] {
        let requirement = format!("key = '{key}.*.provider'\none-of = ['anthropic']");
        let check = |provider| breaches(&requirement, &format!("{key}: {{provider: {provider}, model: x}}\n"));
        assert_eq!([check("anthropic"), check("zai"), breaches(&requirement, "model: x\n")], [0, 1, 0], "{key}");
    }
}

fn breaches(requirement: &str, config: &str) -> usize {
    let run = with_policy(requirement, config).run(&["check"]);
    assert!(!run.text().contains("error[settings]"), "{}", run.text());
    run.text().matches("error[policy]").count()
}

#[test]
fn a_policy_knows_a_provider_by_each_of_its_names() {
    let model = |provider| format!("model: {{default: x, provider: {provider}}}\n");
    let (forbids, allows) =
        ("key = 'model.provider'\nnone-of = ['anthropic']", "key = 'model.provider'\none-of = ['claude']");
    for (provider, expected) in [("anthropic", [1, 0]), ("Claude", [1, 0]), ("zai", [0, 1])] {
        assert_eq!([forbids, allows].map(|requirement| breaches(requirement, &model(provider))), expected);
    }
    // An entry of that name wins, and leads elsewhere.
    let own = model("claude") + "providers: {claude: {base_url: 'https://example.com/v1'}}\n";
    assert_eq!(breaches("key = 'model.provider'\none-of = ['anthropic']", &own), 1);
}

#[test]
fn a_step_down_from_the_loosest_word_grants_nothing() {
    for (old, new, grants) in [("'off'", "smart", false), ("false", "smart", false), ("manual", "smart", true)] {
        let sandbox = fleet(&format!("{BASE}approvals: {{mode: {new}}}\n"));
        sandbox.write(CONFIG, format!("{BASE}approvals: {{mode: {old}}}\n"));
        let changes = json_of(&sandbox, &["diff", CONFIG, WORK]).json()["comparisons"][0]["changes"].take();
        assert_eq!(changes[0]["grants"], grants, "{old}");
        assert_eq!(sandbox.run(&["set", "approvals.mode", new]).text().contains("reach more"), grants, "{old}");
    }
}

#[test]
fn advice_names_the_same_install_and_release() {
    let sandbox = Sandbox::new();
    sandbox.write("team/profiles/a/config.yaml", "disabled_toolsets: [terminal]\n");
    let run = sandbox.run_wide(&["check", "--home", "team", "--hermes-version", "0.22.2"]);
    run.says("`asmeant fix --home team --hermes-version 0.22.2` repairs 1");
}

#[test]
fn a_star_is_not_written_as_a_name_and_a_typo_in_a_condition_is_named() {
    let sandbox = Sandbox::with_config("model: old\nmcp_servers:\n  a: {command: x}\n");
    sandbox.run(&["set", "mcp_servers.*.enabled", "false"]).exits(1).says("would become a name");
    sandbox.run(&["set", "agent.max_turns", "7", "--if", "model.defualt=old"]).says("--if model.default=");
}
