//! A group's name works wherever a rule's does.

use crate::support::{CONFIG, Sandbox};

const TWO_FAULTS: &str = "toolsets: [file]\nsession_reset:\n  idle_minutes: 60\n";

/// Each finding as `severity[rule]`.
fn reported(sandbox: &Sandbox) -> Vec<String> {
    let output = sandbox.run(&["check", "--format", "short"]).stdout;
    output.lines().map(|line| line.split(": ").nth(1).unwrap().to_owned()).collect()
}

#[test]
fn settings_take_a_group_and_a_rule_wins_over_it() {
    let sandbox = Sandbox::with_config(TWO_FAULTS);
    for (rules, expected) in [
        ("", &["warning[ineffective-toolset]", "error[missing-switch]"][..]),
        ("ineffective-setting = 'off'", &[]),
        ("ineffective-setting = 'error'", &["error[ineffective-toolset]", "error[missing-switch]"]),
        ("ineffective-setting = 'off'\nmissing-switch = 'warning'", &["warning[missing-switch]"]),
        ("missing-switch = 'off'\nineffective-setting = 'error'", &["error[ineffective-toolset]"]),
    ] {
        sandbox.write("asmeant.toml", format!("[rules]\n{rules}\n"));
        assert_eq!(reported(&sandbox), expected, "{rules}");
    }
}

#[test]
fn a_comment_takes_a_group() {
    let sandbox =
        Sandbox::with_config(&format!("# asmeant: ignore[ineffective-setting]\n\n{TWO_FAULTS}timezone: Nowhere\n"));
    assert_eq!(reported(&sandbox), ["error[bad-value]"]);

    sandbox.write(CONFIG, TWO_FAULTS.replace("[file]", "[file]  # asmeant: ignore[ineffective-setting]"));
    assert_eq!(reported(&sandbox), ["error[missing-switch]"]);

    sandbox.write(CONFIG, "model: small\ntimezone: UTC  # asmeant: ignore[ineffective-setting]\n");
    assert_eq!(reported(&sandbox), ["warning[unused-ignore]"]);
}

#[test]
fn explain_lists_a_group_and_its_rules() {
    let sandbox = Sandbox::new();
    sandbox.run(&["explain"]).exits(0).says("ineffective-setting       A group.");
    let group = sandbox.run(&["explain", "ineffective-setting"]).exits(0).says("This is a group");
    group.says("`missing-switch`").says("`inactive-safeguard`");
    sandbox.run(&["explain", "ineffective-settings"]).exits(2).says("did you mean `ineffective-setting`?");
}
