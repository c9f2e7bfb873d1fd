//! Slips of the hand are named at their line and put back, and what only looks like one is left alone.

use asmeant::lint::Safety::{self, Safe, Unsafe};
use asmeant::lint::{Dialect, Keep, Options};
use fastrand::Rng;

use crate::fixes::check;
use crate::mistyping;
use crate::support::{data, findings, fixed, hermes, line_of, rounds};

/// The slip is the one finding, and its fix gives the text that was meant.
#[track_caller]
fn slip(safety: Safety, (line, what): (usize, &str), before: &str, meant: &str) {
    let found: Vec<_> =
        findings(before, &hermes()).iter().map(|it| (line_of(before, it), it.message.clone())).collect();
    assert!(matches!(&found[..], [(at, message)] if *at == line && message.contains(what)), "{found:?}");
    check(safety, before, meant);
}

#[test]
fn a_line_that_slid_goes_back_where_the_file_does_not_parse() {
    let meant = "display:\n  compact: true\n  runtime_footer:\n    enabled: true\n  skin: mono\ntimezone: UTC\n";
    for (from, to, found) in [
        ("  compact", "   compact", (2, "1 space too far")),
        ("  compact", "compact", (2, "2 spaces too little")),
        ("  runtime", "    runtime", (3, "2 spaces too far")),
        ("  runtime", "runtime", (3, "2 spaces too little")),
        ("  skin", "   skin", (5, "1 space too far")),
        ("timezone", " timezone", (6, "1 space too far")),
    ] {
        slip(Safe, found, &meant.replace(from, to), meant);
    }
}

#[test]
fn a_line_that_slid_goes_back_where_the_file_parses() {
    let meant = "agent:\n  max_turns: 5\ndisplay:\n  compact: true\n  skin: mono\ntimezone: UTC\n";
    let header = (3, "read as `agent.display` and not as `display`");
    slip(Safe, header, &meant.replace("display", "  display"), meant);
    // One stray key may also be a wish for a setting that does not exist.
    slip(Unsafe, (6, "not as `timezone`"), &meant.replace("timezone", "  timezone"), meant);
    slip(Unsafe, (5, "not as `display.skin`"), &meant.replace("  skin", "skin"), meant);
}

#[test]
fn a_pasted_block_moves_whole() {
    slip(
        Safe,
        (3, "2 spaces too far"),
        "agent:\n  max_turns: 5\n    system_prompt: |\n      # Role\n\n      Be brief.\n    api_max_retries: 2\n",
        "agent:\n  max_turns: 5\n  system_prompt: |\n    # Role\n\n    Be brief.\n  api_max_retries: 2\n",
    );
}

#[test]
fn lost_punctuation_is_put_back() {
    let meant = "agent:\n  max_turns: 5  # few\n  disabled_toolsets:\n    - tts\n    - clarify\n";
    for (from, to, found) in [
        ("agent:", "agent", (1, "lacks its colon")),
        ("toolsets:", "toolsets", (3, "lacks its colon")),
        ("turns: ", "turns ", (2, "lacks its colon")),
        ("turns: ", "turns:", (2, "no space follows this colon")),
        ("turns: ", "turns：", (2, "wants `: `")),
        ("turns: ", "turns = ", (2, "wants `: `")),
        ("turns: ", "turns:\u{a0}", (2, "only looks like a space")),
        ("turns: ", "turns:\n  ", (3, "stands below its key")),
        ("- tts", "  tts", (4, "lacks its dash")),
        ("- clarify", "  clarify", (5, "lacks its dash")),
        ("- tts", "-tts", (4, "no space follows this dash")),
        ("- clarify", "– clarify", (5, "wants `- `")),
        ("  max", "\u{3000}max", (2, "only look like spaces")),
    ] {
        slip(Safe, found, &meant.replace(from, to), meant);
    }
    slip(
        Safe,
        (2, "only look like spaces"),
        &meant.replace("  ", "\u{a0}\u{a0}").replace("5\u{a0}\u{a0}", "5  "),
        meant,
    );
}

#[test]
fn keys_that_repeat_because_of_a_slip_are_never_merged() {
    let lost_dash = "hosts:\n  - name: a\n    port: 80\n    name: b\n    port: 80\n";
    let slid_header = "a:\n  port: 80\n  b:\n  port: 80\n";
    let no_dashes = "custom_providers:\n  name: a\n  key_env: KEY\n  name: b\n  key_env: KEY\n";
    let plain = Options::new(Dialect::Yaml);
    for keep in [None, Some(Keep::Last)] {
        for (text, options) in [(lost_dash, &plain), (slid_header, &plain), (no_dashes, &hermes())] {
            assert_eq!(fixed(text, &Options { keep, ..options.clone() }, Safe), text);
        }
    }
    assert_eq!(fixed(lost_dash, &plain, Unsafe), lost_dash.replace("  name: b", "- name: b"));
    // One `enabled` may be that of the section around it.
    let either = "curator:\n  backup:\n    enabled: false\n    enabled: false\n";
    check(Unsafe, either, "curator:\n  backup:\n    enabled: false\n");
}

#[test]
fn stray_characters_go_from_names_commands_and_patterns() {
    for (safety, before, after) in [
        (Safe, "display:\n  skin: “mono”\n", "display:\n  skin: mono\n"),
        (Safe, "display:\n  compact: ‘true’\n", "display:\n  compact: true\n"),
        (Safe, "display:\n  sk\u{200b}in: mono\u{a0}\n", "display:\n  skin: mono\n"),
        (Safe, "agent:\n  max_turns: ６０\n", "agent:\n  max_turns: 60\n"),
        (Safe, "agent:\n  disabled_toolsets: [“tts”，“todo”]\n", "agent:\n  disabled_toolsets: [tts, todo]\n"),
        (Safe, "timezone: Europe／Lisbon\n", "timezone: Europe/Lisbon\n"),
        (Unsafe, "skills:\n  disabled:\n  - a、b\n", "skills:\n  disabled:\n  - a\n  - b\n"),
        (Unsafe, "model:\n  base_url: http：//lab：8080/v1\n", "model:\n  base_url: http://lab:8080/v1\n"),
        (
            Unsafe,
            "mcp_servers:\n  a:\n    command: npx\n    args: [–y, —port]\n",
            "mcp_servers:\n  a:\n    command: npx\n    args: [-y, --port]\n",
        ),
    ] {
        check(safety, before, after);
    }
}

#[test]
fn prose_and_other_scripts_are_left_alone() {
    for text in [
        "agent:\n  system_prompt: “Hi”\n",
        "agent:\n  system_prompt: Be\n    brief\n",
        "agent:\n  system_prompt:\n    note:brief\n",
        "agent:\n  system_prompt: |\n    \u{3000}\u{3000}注意: 简短。\n    -one\n",
        "agent:\n  personalities:\n    kawaii: (◕‿◕) ～ desu～\n    verbose: Say much\n",
        "terminal:\n  cwd: /home/li/报告（旧）\n",
        "terminal:\n  cwd: /Users/kim/Kim’s Notes — 2026\n",
        "terminal:\n  cwd: \"/srv/a\\u00a0b\"\n",
        "model:\n  qwen3:8b\n",
        "command_allowlist:\n- a very long description of a command that PyYAML wrapped at the end of its\n  line\n",
    ] {
        assert_eq!(findings(text, &hermes()).iter().map(|it| &it.message).next(), None, "{text}");
    }
}

#[test]
fn nearly_every_random_slip_is_put_back() {
    let (mut tried, mut restored) = (0, 0);
    for seed in 0..rounds(500) {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = mistyping::config(rng);
        let meant = mistyping::joined(&lines);
        mistyping::slip(rng, &mut lines);
        let before = mistyping::joined(&lines);
        if before != meant && findings(&meant, &hermes()).is_empty() {
            let after = fixed(&before, &hermes(), Unsafe);
            tried += 1;
            restored += usize::from(asmeant::yaml::parse(&after).is_ok() && data(&after) == data(&meant));
        }
    }
    // Some slips give another valid config, as when `timeout` slides into a section that has one too.
    assert!(tried > 200 && restored * 100 >= tried * 97, "{restored} of {tried}");
}

#[test]
fn a_repair_is_not_written_while_hermes_still_refuses_the_file() {
    // With the first slip mended the text is valid YAML 1.2, but PyYAML wants a key before each colon.
    let text = "agent:\n  max_turns: 5\n   api_max_retries: 3\n: 1\n";
    assert_eq!(fixed(text, &hermes(), Unsafe), text);
}
