//! `skills`. `tests/real/test_skills.py` holds its sizes against Hermes itself.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::{History, START, on_oldest, request};
use crate::support::Sandbox;

const CONFIG: &str = "discord:\n  channel_skill_bindings:\n    - id: \"1\"\n      skill: bound\n";
const OLD: [&str; 8] = ["bound", "hermes-agent", "idle", "idle-too", "pinned", "recorded", "scheduled", "viewed"];

fn home() -> Sandbox {
    let sandbox = on_oldest(CONFIG);
    for name in OLD.into_iter().chain(["fresh"]) {
        let path = format!(".hermes/skills/work/{name}/SKILL.md");
        sandbox.write(&path, format!("---\nname: {name}\ndescription: Do the work.\n---\nSteps.\n"));
        if OLD.contains(&name) {
            let file = std::fs::File::options().write(true).open(sandbox.path(&path)).unwrap();
            file.set_modified(UNIX_EPOCH + Duration::from_secs_f64(START)).unwrap();
        }
    }
    let usage = json!({
        "pinned": {"pinned": true},
        "recorded": {"use_count": 3, "last_used_at": "2025-06-01T10:00:00.5+00:00"},
    });
    sandbox.write(".hermes/skills/.usage.json", usage.to_string());
    sandbox.write(".hermes/cron/jobs.json", json!({"jobs": [{"skills": ["scheduled"]}]}).to_string());
    sandbox
}

fn with_history() -> Sandbox {
    let sandbox = home();
    let history = History::ample(&sandbox, ".hermes", &["terminal"]);
    history.request(&request("view", "skill_view", json!({"name": "work/viewed"})), 8.0);
    sandbox
}

fn survey(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[&["skills", "--format", "json"], args].concat()).exits(0).json()["profiles"][0].take()
}

#[test]
fn only_what_nothing_speaks_for_is_disabled() {
    let sandbox = with_history();
    let before = survey(&sandbox, &["--apply"]);
    assert_eq!(before["recommended"], json!(["idle", "idle-too"]));
    let row = |name: &str| before["skills"].as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    let kept = ["bound", "hermes-agent", "pinned", "scheduled", "fresh"].map(|name| row(name)["kept"].clone());
    assert_eq!(kept, ["config", "essential", "pinned", "job", "new"]);
    assert_eq!([&row("recorded")["uses"], &row("viewed")["uses"]], [3, 1]);

    let after = survey(&sandbox, &[]);
    assert_eq!(after["recommended"], json!([]));
    let bytes = |value: &Value| value["bytes"].as_u64().unwrap();
    assert_eq!(bytes(&after), bytes(&before) - bytes(&before["saving"]));
    sandbox.run(&["undo"]).exits(0);
    sandbox.run(&["skills"]).exits(0).says("Never used in 201 calls over 8 days: 2 skills");
}

#[test]
fn use_before_the_chosen_time_does_not_count() {
    assert_eq!(
        survey(&with_history(), &["--since", "2025-12-01"])["recommended"],
        json!(["idle", "idle-too", "recorded"])
    );
}

#[test]
fn nothing_is_recommended_on_too_little_or_unreadable_evidence() {
    assert_eq!(survey(&home(), &[])["recommended"], json!([]));
    let sandbox = with_history();
    sandbox.write(".hermes/skills/.usage.json", "{");
    sandbox.run(&["skills", "--apply"]).exits(0).says("cannot be read").says("nothing to apply");
}

#[test]
fn a_pool_has_the_calls_and_the_uses_of_all() {
    let sandbox = home();
    History::new(&sandbox, ".hermes").calls(&["terminal"], 100, 9.0);
    History::new(&sandbox, ".hermes/profiles/work").calls(&["terminal"], 100, 9.0);
    sandbox.write(".hermes/profiles/work/config.yaml", "");
    let usage = ".hermes/profiles/work/skills/.usage.json";
    sandbox.write(usage, json!({"idle": {"use_count": 1}, "idle-too": {"pinned": true}}).to_string());
    let recommended = |args: &[&str]| survey(&sandbox, args)["recommended"].take();
    assert_eq!(recommended(&["--all-profiles"]), json!([]));
    assert_eq!(recommended(&["--min-calls", "100"]), json!(["idle", "idle-too", "viewed"]));
    assert_eq!(recommended(&["--all-profiles", "--pool"]), json!(["idle-too", "viewed"]));
    sandbox.write(usage, "{");
    assert_eq!(recommended(&["--all-profiles", "--pool"]), json!([]));
}

#[test]
fn several_profiles_end_in_one_table() {
    let sandbox = with_history();
    sandbox.write(".hermes/profiles/work/config.yaml", "");
    let short = sandbox.run(&["skills", "--all-profiles"]).exits(0).says("Never used, so disable: idle, idle-too");
    let last_lines = Vec::from_iter(short.stdout.lines().rev().take(3).map(|line| line.split_whitespace().next()));
    assert_eq!(last_lines, [Some("work"), Some("default"), Some("Profile")]);
    assert!(!short.stdout.contains("Last used"));
    sandbox.run(&["skills", "--all-profiles", "--details"]).says("Last used").says("The skills index on cli");
}

#[test]
fn no_part_of_a_credential_in_a_description_is_shown() {
    let sandbox = home();
    let description = format!("{} sk-or-v1-madeup0123456789abcdef0123456789", "x".repeat(40));
    sandbox.write(".hermes/skills/keyed/SKILL.md", format!("---\ndescription: {description}\n---\n"));
    assert!(!survey(&sandbox, &[]).to_string().contains("madeup"));
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_lists_each_skill_once() {
    let sandbox = home();
    std::os::unix::fs::symlink("..", sandbox.path(".hermes/skills/work/again")).unwrap();
    assert_eq!(survey(&sandbox, &[])["skills"].as_array().unwrap().len(), OLD.len() + 1);
}

#[test]
fn a_nameless_skill_is_passed_over_and_a_field_of_a_job_names_none() {
    let sandbox = with_history();
    for (folder, name) in [("blank", "\"\""), ("skills", "skills")] {
        let path = format!(".hermes/skills/work/{folder}/SKILL.md");
        sandbox.write(&path, format!("---\nname: {name}\ndescription: Do the work.\n---\nSteps.\n"));
        let file = std::fs::File::options().write(true).open(sandbox.path(&path)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs_f64(START)).unwrap();
    }
    assert_eq!(survey(&sandbox, &["--apply"])["recommended"], json!(["idle", "idle-too", "skills"]));
}

#[test]
fn a_route_the_persona_a_batch_of_operations_and_a_script_each_speak_for_a_skill() {
    let kept_by = |sandbox: Sandbox| assert_eq!(survey(&sandbox, &[])["recommended"], json!(["idle-too"]));
    for (path, text) in [
        ("webhook_subscriptions.json", r#"{"deploys": {"skills": ["idle"]}}"#),
        ("SOUL.md", "Answer with the skill idle.\n"),
    ] {
        let sandbox = with_history();
        sandbox.write(format!(".hermes/{path}"), text);
        kept_by(sandbox);
    }
    for (tool, arguments) in [
        ("skill_manage", json!({"operations": [{"action": "patch", "name": "idle"}]})),
        ("terminal", json!({"command": "python ~/.hermes/skills/work/idle/scripts/run.py"})),
    ] {
        let sandbox = home();
        let history = History::ample(&sandbox, ".hermes", &["terminal"]);
        history.request(&request("view", "skill_view", json!({"name": "viewed"})), 8.0);
        history.request(&request("use", tool, arguments), 8.0);
        drop(history);
        kept_by(sandbox);
    }
}

#[test]
fn tools_keeps_what_a_used_skill_a_route_or_the_prompt_of_a_job_needs() {
    let sandbox = home();
    History::ample(&sandbox, ".hermes", &["terminal"]);
    let unused = || {
        let names = sandbox.run(&["tools", "--format", "json"]).exits(0).json()["profiles"][0]["recommended"].take();
        ["skills", "todo", "clarify", "delegation"].map(|name| names.as_array().unwrap().contains(&json!(name)))
    };
    assert_eq!(unused(), [false, true, true, true]);
    let front = "name: recorded\ndescription: Plans.\nmetadata:\n  hermes:\n    requires_toolsets: [todo]";
    sandbox.write(".hermes/skills/work/recorded/SKILL.md", format!("---\n{front}\n---\nSteps.\n"));
    sandbox.write(".hermes/webhook_subscriptions.json", r#"{"deploys": {"toolsets": ["clarify"]}}"#);
    sandbox.write(".hermes/cron/jobs.json", r#"{"jobs": [{"prompt": "Call delegate_task for each."}]}"#);
    assert_eq!(unused(), [false; 4]);
    sandbox.run(&["tools"]).says("Kept, since a skill that is in use needs them");
}
