//! Input, fix, exact output.

use asmeant::lint::{Dialect, Keep, Options, Safety};

use crate::support::{findings, fixed, hermes, other_savings};

/// The fix needs just this safety, and gives this text however the file was saved.
#[track_caller]
pub fn check(safety: Safety, before: &str, after: &str) {
    assert_eq!(fixed(before, &hermes(), safety), after);
    for (before, after) in other_savings(before).iter().zip(other_savings(after)) {
        assert_eq!(fixed(before, &hermes(), safety), after);
    }
    if safety == Safety::Unsafe {
        assert_eq!(fixed(before, &hermes(), Safety::Safe), before);
    }
}

#[test]
fn duplicates_merge_with_their_comments() {
    check(
        Safety::Safe,
        "agent:\n  max_turns: 5\n  disabled_toolsets: []\ntimezone: UTC\n# Later\nagent:  # again\n    # why\n    disabled_toolsets:\n    - tts  # loud\n    max_turns: 5\n",
        "agent:\n  max_turns: 5\n  # why\n  disabled_toolsets:\n  - tts  # loud\ntimezone: UTC\n# Later\n# again\n",
    );
    check(Safety::Safe, "timezone: UTC\ntimezone: 'UTC'\ntimezone:\n", "timezone: UTC\n");
    check(Safety::Safe, "agent: {max_turns: 5, max_turns: 5}\n", "agent: {max_turns: 5}\n");
    check(
        Safety::Unsafe,
        "agent:\n  disabled_toolsets: [tts]\n  disabled_toolsets: [web, tts]\n",
        "agent:\n  disabled_toolsets: [tts, web]\n",
    );
}

#[test]
fn a_fix_that_grants_something_is_unsafe() {
    check(Safety::Unsafe, "command_allowlist: [rm]\ncommand_allowlist: []\n", "command_allowlist: [rm]\n");
    check(Safety::Safe, "command_allowlist: []\ncommand_allowlist: [rm]\n", "command_allowlist: [rm]\n");
    check(
        Safety::Unsafe,
        "approvals:\n  mode: 'off'\napprovals:\n  timeout: 5\n",
        "approvals:\n  mode: 'off'\n  timeout: 5\n",
    );
    check(Safety::Unsafe, "command_allowlist: '[\"rm\"]'\n", "command_allowlist:\n  - rm\n");
    check(Safety::Unsafe, "approvals:\n\tmode: 'off'\n", "approvals:\n  mode: 'off'\n");
}

#[test]
fn a_conflict_waits_for_a_choice_and_blocks_nothing_else() {
    let text = "agent:\n  max_turns: 5\n  disabled_toolsets: '[\"tts\"]'\n  max_turns: 6\n";
    let rest = "  disabled_toolsets:\n    - tts\n";
    assert_eq!(fixed(text, &hermes(), Safety::Unsafe), format!("agent:\n  max_turns: 5\n{rest}  max_turns: 6\n"));
    let keeping = |keep| fixed(text, &Options { keep: Some(keep), ..hermes() }, Safety::Safe);
    assert_eq!(keeping(Keep::First), format!("agent:\n  max_turns: 5\n{rest}"));
    assert_eq!(keeping(Keep::Last), format!("agent:\n{rest}  max_turns: 6\n"));
    let help = findings("a: {b: 1}\na: {b: 2}\n", &Options::new(Dialect::Yaml)).remove(0).help.unwrap();
    assert!(help.starts_with("`a.b` is first 1 and last 2; choose with"), "{help}");
}

#[test]
fn moved_entries_take_their_comments_and_leave_no_empty_parent() {
    check(
        Safety::Unsafe,
        "timezone: UTC\ncompression:\n  # cheap\n  summary_model: small  # really\n  summary_provider: zai\n",
        "timezone: UTC\nauxiliary:\n  compression:\n    # cheap\n    model: small  # really\n    provider: zai\n",
    );
    check(
        Safety::Safe,
        "agent:\n  disabled_toolsets: []\ndisabled_toolsets:\n- tts\n",
        "agent:\n  disabled_toolsets:\n  - tts\n",
    );
    check(
        Safety::Safe,
        "display:  # looks\n  # compact: true\ntimezone: UTC\n",
        "# looks\n  # compact: true\ntimezone: UTC\n",
    );
}

#[test]
fn what_hermes_config_set_left_becomes_what_was_meant() {
    check(
        Safety::Unsafe,
        "custom_providers:\n  '1':\n    name: b\n    base_url: http://b\n  # main\n  '0':\n    name: a  # A\n    base_url: http://a\n",
        "custom_providers:\n  # main\n  - name: a  # A\n    base_url: http://a\n  - name: b\n    base_url: http://b\n",
    );
    check(
        Safety::Safe,
        "agent:\n  disabled_toolsets: [tts]\n  disabled_toolsets[1]: web\n",
        "agent:\n  disabled_toolsets: [tts, web]\n",
    );
    check(
        Safety::Safe,
        "agent:\n  reasoning_overrides:\n    gpt-5:\n      '5': high\n",
        "agent:\n  reasoning_overrides:\n    gpt-5.5: high\n",
    );
}

#[test]
fn keys_that_lost_their_indentation_go_back_under_their_section() {
    check(
        Safety::Safe,
        "display:\ncompact: true\nskin: mono\ntimezone: UTC\n",
        "display:\n  compact: true\n  skin: mono\ntimezone: UTC\n",
    );
    check(Safety::Unsafe, "memory:\nprovider: honcho\n", "memory:\n  provider: honcho\n");
    check(Safety::Unsafe, "approvals:\nmode: smart\n", "approvals:\n  mode: smart\n");
    check(
        Safety::Safe,
        "agent:\n  disabled_toolsets:\n  - tts, todo\n  - web  # W\n",
        "agent:\n  disabled_toolsets:\n  - tts\n  - todo\n  - web  # W\n",
    );
}

#[test]
fn no_fix_leaks_through_an_anchor() {
    let text = "voice: &v\n  beep_enabled: 'false'\nx-copy: *v\n";
    assert!(findings(text, &hermes()).iter().map(|finding| finding.fix.is_none()).eq([true]));
    check(
        Safety::Safe,
        "x-off: &v 'false'\nvoice:\n  beep_enabled: *v\n",
        "x-off: &v 'false'\nvoice:\n  beep_enabled: false\n",
    );
}

#[test]
fn overriding_a_merged_key_is_no_duplicate_and_equal_keys_are() {
    let rules = |text, dialect| {
        findings(text, &Options::new(dialect)).iter().filter(|found| found.rule.name == "duplicate-key").count()
    };
    assert_eq!(rules("a: &x {k: 1}\nb: {<<: *x, k: 2}\n", Dialect::hermes()), 0);
    assert_eq!(rules("m: {1: a, true: b, x: 1, \"x\": 2, '1': c}\n", Dialect::hermes()), 2);
    assert_eq!(rules("on: 1\nyes: 2\n---\non: 3\n", Dialect::Yaml), 0);
}

#[test]
fn a_bare_model_merges_with_a_section() {
    check(Safety::Unsafe, "model: a\nmodel:\n  provider: zai\n", "model:\n  provider: zai\n  default: a\n");
    let before = "model: a\nmodel:\n  default: b\n  provider: zai\n";
    let keeping = |keep| fixed(before, &Options { keep, ..hermes() }, Safety::Safe);
    assert_eq!(keeping(Some(Keep::First)), "model:\n  provider: zai\n  default: a\n");
    assert_eq!(keeping(Some(Keep::Last)), "model:\n  default: b\n  provider: zai\n");
    assert_eq!(fixed(before, &hermes(), Safety::Unsafe), before);
}
