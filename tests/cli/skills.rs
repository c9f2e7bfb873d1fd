//! Skills that are checked apart from their home. Those in one are in `testdata/homes/skills.json`.

use crate::support::Sandbox;

#[test]
fn a_lone_skill_is_reported_only_if_it_is_unusable() {
    let sandbox = Sandbox::new();
    let usable = format!("---\nname: debug\ndescription: {}\nrequires_tools: [Bash]\n---\n", "Long. ".repeat(20));
    sandbox.write("SKILL.md", &usable);
    sandbox.run(&["check", "--strict", "SKILL.md"]).exits(0);
    sandbox.write("SKILL.md", format!("\n{usable}"));
    sandbox.run(&["check", "SKILL.md"]).exits(1).says("not at the very top");
}

#[test]
fn a_config_given_by_its_path_is_not_held_against_the_skills() {
    let sandbox = Sandbox::with_config("skills:\n  disabled: [ledgr]\n");
    sandbox.write(".hermes/state.db", "");
    sandbox.write(".hermes/skills/ledger/SKILL.md", "---\ndescription: Reconcile the ledger.\n---\n");
    sandbox.run(&["check", "--strict", ".hermes/config.yaml"]).exits(0);
    sandbox.run(&["check", "--strict"]).exits(1).says("did you mean `ledger`?");
}
