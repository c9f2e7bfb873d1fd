//! Which release a file is judged for, and finding the installed one.

use serde_json::json;

use crate::support::{CONFIG, Run, Sandbox};

const CHECKOUT: &str = ".hermes/hermes-agent";
const NEWER: &str = r#"
def _task(timeout, **extra):
    return {"provider": "auto", "timeout": timeout, **extra}

DEFAULT_CONFIG = {
    "approvals": {"timeout": 10 * 60},
    "dreams": {"enabled": False, "task": _task(45, depth=2), "folder": find_folder()},
    "_config_version": 900,
}
"#;

/// The files of Hermes's code that tell its release.
fn install(sandbox: &Sandbox, root: &str, version: &str, config_version: u32) {
    let defaults = format!("DEFAULT_CONFIG = {{\n    \"_config_version\": {config_version},  # Bumped by hand.\n}}\n");
    sandbox.write(format!("{root}/hermes_cli/config_defaults.py"), defaults);
    sandbox.write(format!("{root}/hermes_cli/__init__.py"), format!("__version__ = \"{version}\"\n"));
}

fn install_newer(sandbox: &Sandbox, defaults: &str) {
    sandbox.write(format!("{CHECKOUT}/hermes_cli/config_defaults.py"), defaults);
    sandbox.write(format!("{CHECKOUT}/hermes_yaml.py"), "");
}

fn judged_for(run: Run) -> String {
    let text = run.text();
    let line = text.lines().find_map(|line| line.strip_prefix("Judged for "));
    line.unwrap_or_else(|| panic!("no release in:\n{text}")).to_owned()
}

/// Runs `check` with `bin` as the `PATH`.
#[cfg(unix)]
fn check_with_launcher(sandbox: &Sandbox) -> Run {
    let mut command = sandbox.command(&["check"]);
    sandbox.finish(command.env_remove("HERMES_INSTALL_DIR").env("PATH", sandbox.path("bin")), "")
}

#[test]
fn each_source_of_the_release_wins_over_the_next() {
    let sandbox = Sandbox::with_config("agent:\n  max_turns: 5\n");
    let check = |args: &[&str]| judged_for(sandbox.run(&[&["check"], args].concat()));
    assert_eq!(check(&[]), "every known Hermes; `--hermes-version` names the one that you run.");
    sandbox.write(CONFIG, "_config_version: 39\n");
    assert_eq!(check(&[]), "Hermes 0.20.6 to 0.21.0, going by `_config_version`.");
    sandbox.write(".hermes/gateway_state.json", r#"{"code_version": "0.21.3"}"#);
    assert_eq!(check(&[]), "Hermes 0.21.3, which the gateway last ran.");
    install(&sandbox, CHECKOUT, "0.21.4", 45);
    assert_eq!(check(&[]), "Hermes 0.21.4, installed in ~/.hermes/hermes-agent.");
    sandbox.write("asmeant.toml", "hermes-version = \"0.21.2\"\n");
    assert_eq!(check(&[]), "Hermes 0.21.0, in place of 0.21.2, named in asmeant.toml.");
    let with_variable =
        |args| judged_for(sandbox.finish(sandbox.command(args).env("ASMEANT_HERMES_VERSION", "0.20.4"), ""));
    assert_eq!(with_variable(&["check"]), "Hermes 0.20.4, named by ASMEANT_HERMES_VERSION.");
    assert_eq!(with_variable(&["check", "--hermes-version", "0.19.0"]), "Hermes 0.19.0, named by `--hermes-version`.");
}

#[test]
fn the_stamp_counts_in_a_file_that_does_not_parse() {
    let sandbox = Sandbox::with_config("agent: [\n_config_version: 50  # Current.\n");
    assert_eq!(judged_for(sandbox.run(&["check"]).exits(1)), "Hermes 0.22.2, going by `_config_version`.");
}

#[test]
fn the_installed_hermes_has_no_say_in_a_repository() {
    let sandbox = Sandbox::with_config("_config_version: 33\n");
    install(&sandbox, CHECKOUT, "0.21.4", 45);
    sandbox.write("repo/profiles/a/config.yaml", "model: small\n_config_version: 50\n");
    let report = sandbox.run(&["check", "--format", "json", CONFIG, "repo"]).json();
    let one = |release, reason| json!({"oldest": release, "newest": release, "reason": reason, "newer_than_known": false, "files": 1});
    assert_eq!(report["releases"], json!([one("0.21.4", "installed"), one("0.22.2", "stamp")]));
}

#[test]
fn the_installed_release_gives_the_defaults_whatever_the_stamp_says() {
    let sandbox = Sandbox::with_config("_config_version: 33\n");
    install(&sandbox, CHECKOUT, "0.19.0", 33);
    assert_eq!(sandbox.run(&["get", "delegation.max_iterations"]).stdout, "50\n");
    install(&sandbox, CHECKOUT, "0.21.5", 46);
    assert_eq!(sandbox.run(&["get", "delegation.max_iterations"]).stdout, "250\n");
}

#[test]
#[cfg(unix)]
fn a_launcher_is_followed_and_never_run() {
    let packages = "my env/lib/python3.11/site-packages";
    let root = |sandbox: &Sandbox| format!("{}/", sandbox.path("").display());
    let by_pip = "#!/bin/sh\n'''exec' \"ROOTmy env/bin/python3\" \"$0\" \"$@\"\n' '''\n";
    let by_installer = "#!/usr/bin/env bash\nexec \"ROOTsrc/venv/bin/hermes\" \"$@\"\n";
    for (launcher, code) in [(by_pip, packages), (by_installer, "src")] {
        let sandbox = Sandbox::with_config("model: small\n");
        install(&sandbox, code, "0.21.3", 44);
        sandbox.write("src/venv/bin/hermes", "#!/bin/sh\ntouch ran\n");
        sandbox.write("bin/hermes", launcher.replace("ROOT", &root(&sandbox)) + "touch ran\n");
        assert_eq!(judged_for(check_with_launcher(&sandbox)), format!("Hermes 0.21.3, installed in ~/{code}."));
        assert!(!sandbox.path("ran").exists());
    }
}

#[test]
#[cfg(unix)]
fn an_editable_install_leads_to_its_checkout() {
    let sandbox = Sandbox::with_config("model: small\n");
    install(&sandbox, "work/agent", "0.0.0", 50);
    sandbox.write("work/agent/install-stamp.json", r#"{"baseVersion": "0.22.2"}"#);
    let record = json!({"url": format!("file://{}", sandbox.path("work/agent").display())});
    sandbox.write("lib/python3.12/site-packages/hermes_agent-0.0.0.dist-info/direct_url.json", record.to_string());
    sandbox.write("bin/hermes", format!("#!{}\n", sandbox.path("bin/python").display()));
    assert_eq!(judged_for(check_with_launcher(&sandbox)), "Hermes 0.22.2, installed in ~/work/agent.");
}

#[test]
#[cfg(unix)]
fn a_hermes_on_the_path_that_is_older_than_the_file_does_not_run_it() {
    let sandbox = Sandbox::with_config("_config_version: 50\n");
    install(&sandbox, "lib/python3.11/site-packages", "0.19.0", 33);
    sandbox.write("bin/hermes", format!("#!{}\n", sandbox.path("bin/python").display()));
    assert_eq!(judged_for(check_with_launcher(&sandbox)), "Hermes 0.22.2, going by `_config_version`.");
}

#[test]
fn a_newer_hermes_lends_its_keys_and_defaults() {
    let sandbox = Sandbox::with_config("dreams:\n  enabled: true\n  colour: blue\n  enabeld: true\n");
    install_newer(&sandbox, NEWER);
    let run = sandbox.run(&["check", "--format", "short"]).exits(0).says("2 warnings");
    let run = run.says("`dreams.colour` is not a key").says("did you mean `enabled`?");
    assert!(
        judged_for(run).ends_with(
            "config version 900, installed in ~/.hermes/hermes-agent, with the keys and defaults found there."
        )
    );
    let get = |key| sandbox.run(&["get", key, "--format", "json"]).exits(0).json();
    assert_eq!(get("dreams.task"), json!({"depth": 2, "provider": "auto", "timeout": 45}));
    assert_eq!([get("approvals.timeout"), get("dreams.folder")], [json!(600), json!(null)]);
    sandbox.run(&["set", "dreams.task.depth", "3"]).exits(0).says("+    depth: 3");
    // No check is off because the release is newer.
    sandbox.write(CONFIG, "approvals:\n  timeout: soon\n");
    sandbox.run(&["check"]).exits(1).says("wrong-type");
}

#[test]
fn defaults_that_cannot_be_read_give_a_note() {
    for (defaults, reason) in [
        (NEWER.replace("10 * 60}", "10 * 60"), "it is not valid Python"),
        (NEWER.replace("DEFAULT_CONFIG = {", "DEFAULT_CONFIG = load()\nOTHER = {"), "only running it would show"),
    ] {
        let sandbox = Sandbox::with_config("dreams:\n  enabled: true\nagent:\n  max_turn: 5\n");
        install_newer(&sandbox, &defaults);
        let run = sandbox.run(&["check"]).exits(0).says("1 warning").says("did you mean `max_turns`?");
        assert!(run.stderr.starts_with("note: ") && run.stderr.contains(reason), "{}", run.stderr);
    }
}

#[test]
fn the_defaults_of_a_known_release_are_not_parsed() {
    let sandbox = Sandbox::with_config("model: small\n");
    install(&sandbox, CHECKOUT, "0.21.4", 45);
    sandbox.write(format!("{CHECKOUT}/hermes_cli/config_defaults.py"), "no python {\n\"_config_version\": 45,\n");
    assert_eq!(sandbox.run(&["check"]).exits(0).says("Hermes 0.21.4").stderr, "");
}

#[test]
fn a_duplicate_is_explained_as_the_installed_parser_takes_it() {
    let sandbox = Sandbox::with_config("agent:\n  max_turns: 5\n  max_turns: 6\n");
    install(&sandbox, CHECKOUT, "0.21.5", 46);
    sandbox.run(&["check"]).exits(1).says("Hermes gets 6 and loses 5");
    sandbox.write(format!("{CHECKOUT}/hermes_yaml.py"), "");
    sandbox.run(&["check"]).exits(1).says("Hermes refuses the whole file");
}

#[test]
fn an_edit_is_judged_by_the_release() {
    let sandbox = Sandbox::with_config("model: small\n");
    let set = |release, key, value| sandbox.run(&["set", key, value, "--dry-run", "--hermes-version", release]);
    set("0.19.0", "web.keyless_fallback", "false").exits(1).says("is read only from 0.20.5 on");
    set("0.22.2", "web.keyless_fallback", "false").exits(0);
    set("0.19.0", "security.tirith_timeout", "9").exits(0);
    set("0.22.2", "security.tirith_fail_open", "false").exits(1).says("dropped-setting");
    set("0.19.0", "agent.max_turns", "unlimited").exits(1);
    set("0.22.2", "agent.max_turns", "unlimited").exits(0);
}

#[test]
fn explain_gives_the_facts_of_the_release_and_those_of_others() {
    let explain = |key, release| Sandbox::new().run(&["explain", key, "--hermes-version", release]).exits(0);
    explain("approvals.timeout", "0.22.2").says("Default:       300").says("before 0.20.0 has the default 60");
    explain("approvals.timeout", "0.19.0").says("Default:       60").says("from 0.20.0 on has the default 300");
    explain("web.keyless_fallback", "0.19.0").says("Read by:       Hermes from 0.20.5 on");
    explain("security.tirith_enabled", "0.22.2").says("no longer read").says("Hermes before 0.22.2");
}

#[test]
fn a_variable_takes_the_words_that_its_key_takes_on_the_release() {
    let sandbox = Sandbox::with_config("model: x\n");
    sandbox.write(".hermes/.env", "TERMINAL_ENV=vercel_sandbox\n");
    let check = |release| sandbox.run(&["check", "--hermes-version", release]).text();
    assert!(check("0.19.0").contains("bad-value"));
    assert!(!check("0.20.0").contains("bad-value") && !check("0.22.2").contains("bad-value"));
    assert!(sandbox.run(&["explain", "TERMINAL_ENV", "--hermes-version", "0.22.2"]).stdout.contains("vercel_sandbox"));
}

#[test]
fn on_later_releases_a_terminal_variable_counts_only_where_the_key_is_left_out() {
    let sandbox = Sandbox::with_config("terminal:\n  timeout: 60\n");
    sandbox.write(".hermes/.env", "TERMINAL_ENV=ssh\nTERMINAL_TIMEOUT=5\n");
    let run = |args: &[&str], release| sandbox.run(&[args, &["--hermes-version", release]].concat()).text();
    for (release, overrides) in [("0.19.0", true), ("0.22.2", false)] {
        assert!(run(&["get", "terminal.backend"], release).contains("TERMINAL_ENV"));
        assert_eq!(run(&["get", "terminal.timeout"], release).contains("TERMINAL_TIMEOUT"), overrides);
        assert_eq!(run(&["explain", "terminal.backend"], release).contains("Overridden by"), overrides);
    }
    sandbox.write(".hermes/asmeant.toml", "[[require]]\nkey = 'terminal.backend'\none-of = ['local']\n");
    assert!(run(&["check"], "0.22.2").contains("error[policy]"));
}

#[test]
fn a_key_of_a_retired_section_is_explained_as_retired_and_is_not_set() {
    let sandbox = Sandbox::with_config("model: x\n");
    let run = |args: &[&str], release| sandbox.run(&[args, &["--hermes-version", release]].concat());
    run(&["explain", "session_reset.idle_minutes"], "0.22.2").says("retired").says("before 0.21.3");
    run(&["set", "session_reset.notify", "false"], "0.22.2").exits(1).says("no longer read");
    run(&["set", "session_reset.notify", "false"], "0.19.0").exits(0);
}

#[test]
fn an_empty_terminal_key_wins_over_its_variable_and_a_backend_is_shown_and_judged() {
    let sandbox = Sandbox::with_config("terminal:\n  ssh_host: \"\"\n");
    sandbox.write(".hermes/.env", "TERMINAL_SSH_HOST=h\nTERMINAL_ENV=dokcer\n");
    let run = |args: &[&str]| sandbox.run(&[args, &["--hermes-version", "0.22.2"]].concat());
    assert!(!run(&["get", "terminal.ssh_host"]).text().contains("overrides"));
    run(&["check"]).says("warning[bad-value]");
    sandbox.write(".hermes/.env", "TERMINAL_ENV=docker\n");
    run(&["show"]).says("docker");
}
