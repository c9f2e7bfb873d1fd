//! `--measure`, with a shell script in the place of Hermes.

use std::os::unix::fs::PermissionsExt;

use super::{History, on, on_oldest, row};
use crate::support::{CONFIG, Run, Sandbox};

const SIZES: &str = r#""system_prompt": {"bytes": 1000}, "skills_index": {"bytes": 400},
    "tools": {"count": 3, "json_bytes": 3000}"#;

fn run(script: &str, args: &[&str]) -> (Sandbox, Run) {
    run_on("0.19.0", script, args)
}

fn run_on(release: &str, script: &str, args: &[&str]) -> (Sandbox, Run) {
    let sandbox = on(release, "platform_toolsets:\n  cli: [todo, web, browser, cronjob]\n");
    History::ample(&sandbox, ".hermes", &["todo"]);
    sandbox.write("bin/hermes", format!("#!/bin/sh\n{script}\n"));
    std::fs::set_permissions(sandbox.path("bin/hermes"), std::fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.command(&[&["tools"], args].concat());
    command.env("PATH", format!("{}:/usr/bin:/bin", sandbox.path("bin").display()));
    let run = sandbox.finish(command.env("HERMES_LAZY_INSTALL_TARGET", "packages"), "");
    (sandbox, run)
}

#[test]
fn hermes_runs_only_on_request_and_installs_nothing() {
    let script =
        format!("echo \"$* $HERMES_DISABLE_LAZY_INSTALLS$HERMES_LAZY_INSTALL_TARGET\" > ran; echo '{{{SIZES}}}'");
    assert!(!run(&script, &["--apply"]).0.path("ran").exists());
    let (sandbox, run) = run(&script, &["--measure"]);
    run.exits(0).says("75%").says("Skills index");
    assert_eq!(sandbox.read("ran"), "prompt-size --json --platform=cli 1\n");
}

#[test]
fn a_breakdown_replaces_the_catalogue() {
    let shares = r#"[{"toolset": "browser", "tool_count": 1, "json_bytes": 998},
        {"toolset": "browser-cdp", "tool_count": 1, "json_bytes": 498},
        {"toolset": "(unknown)", "tool_count": 1, "json_bytes": 298}]"#;
    let script = format!("echo a plugin says hello; echo '{{{SIZES}, \"toolsets_breakdown\": {shares}}}'");
    let survey = &run(&script, &["--measure", "--format", "json"]).1.exits(0).json()["profiles"][0];
    let ceilings = ["browser", "web", "(unknown)", "cronjob"].map(|name| &row(survey, name)["ceiling_bytes"]);
    assert_eq!(ceilings, [1500, 0, 300, 7929]);
    assert_eq!(survey["platforms"][0]["saving"]["bytes"], 1500 + 7929);
}

#[test]
fn the_search_tools_of_a_breakdown_are_not_counted_twice() {
    let shares = r#"[{"toolset": "(unknown)", "tool_count": 3, "json_bytes": 4994}]"#;
    let script = format!("echo '{{{SIZES}, \"toolsets_breakdown\": {shares}}}'");
    let survey = &run_on("0.22.2", &script, &["--measure", "--format", "json"]).1.exits(0).json()["profiles"][0];
    let sizes = ["tool_search", "todo", "(unknown)"].map(|name| row(survey, name)["bytes"].as_u64().unwrap());
    assert!(sizes.iter().sum::<u64>() == 5000 && !sizes.contains(&0), "{sizes:?}");
}

#[test]
fn a_size_that_does_not_fall_is_a_failure() {
    let (_, run) = run(&format!("echo '{{{SIZES}}}'"), &["--apply", "--measure", "--format", "json"]);
    let json = run.exits(1).says("did not shrink").says("asmeant undo").json();
    assert_eq!(json["profiles"][0]["platforms"][0]["measured_after"]["schema_bytes"], 3000);
}

#[test]
fn without_a_measurement_nothing_is_edited() {
    for (script, limit, message) in [
        ("echo Could not compute: hunter2", "120", "gave no measurement"),
        ("exec sleep 600", "1", "stopped after 1 s"),
    ] {
        let (sandbox, run) = run(script, &["--apply", "--measure", "--timeout", limit]);
        assert!(!run.exits(2).says(message).text().contains("hunter2"));
        assert!(!sandbox.read(CONFIG).contains("disabled_toolsets"));
    }
    let sandbox = on_oldest("");
    let mut command = sandbox.command(&["tools", "--measure"]);
    sandbox.finish(command.env("PATH", sandbox.path("bin")), "").exits(2).says("not on the PATH");
}
