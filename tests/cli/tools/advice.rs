//! The recommendation, and `--apply`.

use serde_json::{Value, json};

use super::{History, on, on_oldest, row, survey};
use crate::support::CONFIG;

const WORK: &str = ".hermes/profiles/work/config.yaml";
const THREE: &str = "# Mine.\nplatform_toolsets:\n  cli: [terminal, todo, clarify]\n";

fn recommended(config: &str, called: &[&str]) -> Value {
    let sandbox = on_oldest(config);
    History::ample(&sandbox, ".hermes", called);
    survey(&sandbox, &[])["recommended"].take()
}

#[test]
fn a_short_history_is_no_evidence() {
    for (calls, days) in [(199, 30.0), (500, 6.9)] {
        let sandbox = on_oldest(THREE);
        History::new(&sandbox, ".hermes").calls(&["terminal"], calls, days);
        sandbox.run(&["tools", "--apply"]).exits(0).says("no evidence").says("nothing to apply");
        assert_eq!(sandbox.read(CONFIG), THREE);
    }
    assert_eq!(recommended(THREE, &["terminal"]), json!(["clarify", "todo"]));
}

#[test]
fn the_browser_goes_without_taking_search_along() {
    let config = "platform_toolsets:\n  cli: [terminal, browser, web]\n";
    assert_eq!(recommended(config, &["terminal"]), json!(["browser", "web"]));
    assert_eq!(recommended(config, &["terminal", "web_search"]), json!(["browser_tools", "browser-cdp"]));
    for (release, names) in
        [("0.21.0", json!(["browser_tools", "browser-cdp", "browser-use"])), ("0.21.3", json!(["browser"]))]
    {
        let sandbox = on(release, config);
        History::ample(&sandbox, ".hermes", &["terminal", "web_search"]);
        assert_eq!(survey(&sandbox, &[])["recommended"], names);
    }
}

#[test]
fn what_an_enabled_job_names_stays() {
    let config =
        "platform_toolsets:\n  cli: [terminal, todo, clarify, file, browser]\nmcp_servers: {notes: {command: x}}\n";
    let with_jobs = |jobs: &str| {
        let sandbox = on_oldest(config);
        History::ample(&sandbox, ".hermes", &["terminal"]);
        sandbox.write(".hermes/cron/jobs.json", jobs);
        survey(&sandbox, &[])
    };
    let jobs = json!([
        {"enabled_toolsets": ["todo", "debugging", "mcp-notes"]},
        {"enabled_toolsets": ["clarify"], "enabled": false},
        {"enabled_toolsets": null},
    ]);
    for text in [json!({"jobs": jobs}).to_string(), format!("\u{feff}{jobs:#}")] {
        assert_eq!(with_jobs(&text)["recommended"], json!(["clarify", "browser_tools", "browser-cdp"]));
    }
    let unreadable = with_jobs("{\"jobs\": [");
    assert_eq!(unreadable["recommended"], json!([]));
    assert!(unreadable["notes"].to_string().contains("cron/jobs.json"));
}

#[test]
fn the_calls_of_the_codex_runtime_count() {
    let config =
        "platform_toolsets:\n  cli: [terminal, file, web, todo]\nmcp_servers: {a-b: {command: x}, c: {command: x}}\n";
    let called = ["exec_command", "apply_patch", "mcp.hermes-tools.web_extract", "mcp.a-b.find"];
    assert_eq!(recommended(config, &called), json!(["todo", "c"]));
}

#[test]
fn calls_to_an_unknown_server_keep_every_server() {
    let config = "platform_toolsets: {cli: [todo]}\nmcp_servers: {notes: {command: x}}\n";
    assert_eq!(recommended(config, &["mcp__old_notes__find"]), json!(["todo"]));
}

#[test]
fn a_gateway_holds_the_calls_of_the_profiles_that_it_serves() {
    let sandbox = on_oldest(THREE);
    sandbox.write(WORK, THREE);
    History::ample(&sandbox, ".hermes/profiles/work", &["terminal"]);
    let gateway = History::ample(&sandbox, ".hermes", &["todo"]);
    let served = "INSERT INTO sessions VALUES ('first', 'cli', NULL, 'work'); UPDATE sessions SET parent_session_id = 'first' WHERE id = 'one'";
    gateway.0.execute_batch(served).unwrap();
    assert_eq!(survey(&sandbox, &["-p", "work"])["recommended"], json!(["clarify"]));
    assert_eq!(survey(&sandbox, &[])["history"]["calls"], 0);

    drop(gateway);
    sandbox.write(".hermes/state.db", "no database, but long enough to have had a header");
    sandbox.run(&["tools", "-p", "work"]).exits(0).says("Nothing is recommended");
}

#[test]
fn memory_stays_for_the_tools_of_its_plugin() {
    let config = "platform_toolsets:\n  cli: [memory]\nmemory:\n  provider: honcho\n";
    assert_eq!(recommended(config, &["honcho_search"]), json!([]));
    assert_eq!(recommended(config, &["terminal"]), json!(["memory"]));
    on_oldest(config).run(&["tools"]).says("plugin `honcho` injects tools");
}

#[test]
fn servers_are_disabled_by_their_bare_name() {
    let config = "platform_toolsets: {cli: []}\nmcp_servers: {a-b: {command: x}, c: {command: x}, d: {command: x}}\n";
    assert_eq!(recommended(config, &["mcp__a_b__find", "mcp_d_find"]), json!(["c"]));
}

#[test]
fn a_call_on_any_platform_keeps_a_toolset() {
    let sandbox = on_oldest(&format!("{THREE}  telegram: [todo, memory]\n"));
    History::ample(&sandbox, ".hermes", &["todo"]).0.execute_batch("UPDATE sessions SET source = 'telegram'").unwrap();
    assert_eq!(survey(&sandbox, &["--platform", "cli"])["recommended"], json!(["terminal", "clarify", "memory"]));
}

#[test]
fn the_saving_follows_the_rates() {
    let sandbox = on_oldest(THREE);
    History::ample(&sandbox, ".hermes", &["terminal", "todo"]);
    let args = ["--bytes-per-token", "4", "--prefill-rate", "100", "--requests", "11", "--cached-price", "0.1"];
    let saving =
        json!({"bytes": 1948, "tokens": 487, "seconds": 4.87, "conversation_tokens": 974, "ceiling_bytes": 1948});
    assert_eq!(survey(&sandbox, &args)["platforms"][0]["saving"], saving);
}

#[test]
fn apply_is_one_edit_over_all_profiles() {
    let sandbox = on_oldest(THREE);
    sandbox.write(WORK, THREE);
    History::ample(&sandbox, ".hermes", &["terminal", "todo"]);
    History::ample(&sandbox, ".hermes/profiles/work", &["terminal", "clarify"]);
    sandbox.run(&["tools", "--apply", "--all-profiles", "--dry-run"]).exits(0).says("+  disabled_toolsets: [todo]");
    assert_eq!([sandbox.read(CONFIG), sandbox.read(WORK)], [THREE, THREE]);

    assert_eq!(survey(&sandbox, &["--apply", "--all-profiles"])["applied"], true);
    let with = |name| format!("{THREE}agent:\n  disabled_toolsets: [{name}]\n");
    assert_eq!([sandbox.read(CONFIG), sandbox.read(WORK)], [with("clarify"), with("todo")]);
    assert_eq!(row(&survey(&sandbox, &["-p", "work"]), "todo")["state"], "disabled");
    sandbox.run(&["tools", "--apply", "--all-profiles"]).exits(0).says("nothing to apply");

    sandbox.run(&["undo"]).exits(0);
    assert_eq!([sandbox.read(CONFIG), sandbox.read(WORK)], [THREE, THREE]);
}

#[cfg(unix)]
#[test]
fn profiles_that_share_a_config_share_their_calls() {
    let sandbox = on_oldest(THREE);
    History::ample(&sandbox, ".hermes", &["terminal"]);
    History::ample(&sandbox, ".hermes/profiles/work", &["clarify"]);
    std::os::unix::fs::symlink(sandbox.path(CONFIG), sandbox.path(WORK)).unwrap();
    assert_eq!(survey(&sandbox, &[])["recommended"], json!(["todo"]));
}
