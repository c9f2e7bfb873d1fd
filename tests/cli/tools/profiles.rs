//! Several profiles at once: `--pool`, the floor, and the closing table.

use serde_json::{Value, json};

use super::{History, on, on_oldest, survey};
use crate::support::{CONFIG, Sandbox};

const FOUR: &str = "platform_toolsets:\n  cli: [terminal, todo, clarify, skills]\n";
const PROFILES: [(&str, u32); 6] = [
    (".hermes", 280),
    (".hermes/profiles/a-name-that-is-too-long-for-the-table", 200),
    (".hermes/profiles/code", 100),
    (".hermes/profiles/mail", 100),
    (".hermes/profiles/news", 40),
    (".hermes/profiles/shop", 40),
];

/// Only the last calls `todo`.
fn six() -> Sandbox {
    let sandbox = on_oldest(FOUR);
    for (home, calls) in PROFILES {
        sandbox.write(format!("{home}/config.yaml"), FOUR);
        History::new(&sandbox, home).calls(&[if home.ends_with("shop") { "todo" } else { "terminal" }], calls, 9.0);
    }
    sandbox.write(".hermes/SOUL.md", "Be brief.\n");
    sandbox.write(".hermes/memories/MEMORY.md", "The user likes tea.\n");
    sandbox.write(".hermes/skills/work/plan/SKILL.md", "---\nname: plan\ndescription: Plan the work.\n---\nSteps.\n");
    sandbox
}

fn recommended(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let mut report = sandbox.run(&[&["tools", "--all-profiles", "--format", "json"], args].concat()).exits(0).json();
    report["profiles"].as_array_mut().unwrap().iter_mut().map(|profile| profile["recommended"].take()).collect()
}

#[test]
fn a_pool_prunes_all_and_keeps_what_any_of_them_calls() {
    let sandbox = six();
    assert_eq!(recommended(&sandbox, &[])[2..], vec![json!([]); 4]);
    assert_eq!(recommended(&sandbox, &["--pool", "--apply"]), vec![json!(["skills", "clarify"]); 6]);
    assert_eq!(recommended(&sandbox, &["--pool"]), vec![json!([]); 6]);
    assert_eq!(survey(&sandbox, &["--pool", "-p", "code,news,code"])["history"]["calls"], 140);
}

#[test]
fn the_floor_can_be_set() {
    let sandbox = six();
    let advised = |args: &[&str]| recommended(&sandbox, args).iter().filter(|names| **names != json!([])).count();
    assert_eq!(advised(&["--min-calls", "100"]), 4);
    assert_eq!(advised(&["--min-calls", "40", "--min-days", "9"]), 6);
    assert_eq!(advised(&["--pool", "--min-days", "10"]), 0);
    assert_eq!(advised(&["--pool", "--min-calls", "761"]), 0);
    sandbox.run(&["tools", "--min-calls", "0"]).exits(2);
}

#[test]
fn several_profiles_end_in_one_table() {
    let sandbox = six();
    let print = |args: &[&str]| {
        let mut command = sandbox.command(&[&["tools", "--all-profiles"], args].concat());
        sandbox.finish(command.env("TZ", "UTC"), "").exits(0).stdout
    };
    let (apart, pooled, details) = (print(&[]), print(&["--pool"]), print(&["--pool", "--details"]));
    assert!([&apart, &pooled, &details].iter().flat_map(|text| text.lines()).all(|line| line.chars().count() <= 80));
    assert_eq!(details.matches("Last used").count(), 6);
    assert_eq!(details.split_once("The fixed prompt").unwrap().1, pooled.split_once("The fixed prompt").unwrap().1);
    insta::assert_snapshot!(format!("{apart}\n{pooled}"));
}

#[test]
fn the_fixed_prompt_after_is_what_the_next_run_finds() {
    let sandbox = six();
    sandbox.write("project/AGENTS.md", "Run the tests.\n");
    sandbox.write(CONFIG, format!("{FOUR}terminal:\n  cwd: {}\n", sandbox.path("project").display()));
    let fixed = survey(&sandbox, &["--apply"])["fixed_prompt"].take();
    assert!(fixed["before"].as_object().unwrap().values().all(|part| part != 0), "{fixed}");
    assert_eq!([&fixed["before"]["tools"], &fixed["after"]["tools"], &fixed["after"]["skills_index_bytes"]], [7, 2, 0]);
    assert_eq!(survey(&sandbox, &[])["fixed_prompt"]["before"], fixed["after"]);
}

#[test]
fn a_note_keeps_the_name_of_the_profile() {
    let sandbox = on("0.22.2", "");
    sandbox.write(".hermes/profiles/team42/config.yaml", "agent:\n  disabled_toolsets: [todoo]\n");
    let notes = survey(&sandbox, &["-p", "team42"])["notes"].to_string();
    assert!(notes.contains("check -p team42"), "{notes}");
}
