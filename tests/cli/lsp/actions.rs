//! Quick fixes and fix-all.

use serde_json::{Value, json};

use super::editor::{Editor, apply, range};
use crate::support::CONFIG;

/// The title of each action of a kind, and the text that it leaves.
fn outcomes(editor: &mut Editor, marked: &str, kind: &str) -> Vec<(String, String)> {
    let (text, actions) = editor.ask("codeAction", marked, json!({"diagnostics": [], "only": [kind]}));
    let outcome = |action: &Value| {
        let edits = action["edit"]["changes"][editor.uri(CONFIG)].as_array().unwrap();
        (action["title"].as_str().unwrap().to_owned(), apply(&text, edits))
    };
    actions.as_array().unwrap().iter().map(outcome).collect()
}

#[test]
fn a_quick_fix_is_a_small_versioned_edit_and_no_file_is_written() {
    let mut editor = Editor::with(json!({"workspace": {"workspaceEdit": {"documentChanges": true}}}));
    let marked = "# 名\nsecurity:\n  allow_lazy_installs: ‸\"false\"  # 😀\n";
    let (_, actions) = editor.ask("codeAction", marked, json!({"diagnostics": []}));
    assert_eq!((&actions[0]["kind"], &actions[1]["kind"]), (&json!("quickfix"), &json!("source.fixAll")));
    assert_eq!(actions[0]["isPreferred"], true);
    let edit = &actions[0]["edit"]["documentChanges"][0];
    assert_eq!(edit["textDocument"]["version"], 1);
    assert_eq!(edit["edits"], json!([{"range": range((2, 23), (2, 30)), "newText": "false"}]));
    assert!(!editor.sandbox.path(CONFIG).exists() && !editor.sandbox.path("state").exists());
}

#[test]
fn a_key_is_not_taken_out_of_the_config_without_its_dotenv() {
    let marked = "model:\n  api_key: ‸sk-0a1b2c3d4e5f6a7b8c9d\n";
    assert_eq!(outcomes(&mut Editor::new(), marked, "quickfix"), []);
}

#[test]
fn a_conflict_offers_both_sides_from_either_place() {
    let expected = [("first", 5), ("last", 6)].map(|(which, value)| {
        (format!("Keep the {which} value of `agent.max_turns`"), format!("agent:\n  max_turns: {value}\n"))
    });
    for marked in ["agent:\n  max_‸turns: 5\n  max_turns: 6\n", "agent:\n  max_turns: 5\n  max_turns: 6‸\n"] {
        assert_eq!(outcomes(&mut Editor::new(), marked, "quickfix"), expected);
        assert_eq!(outcomes(&mut Editor::new(), marked, "source.fixAll"), []);
    }
}

#[test]
fn an_unsafe_fix_is_labelled_and_left_out_of_fix_all() {
    let mut editor = Editor::new();
    let marked = "agent:\n  disabled_toolsets: [tts]\n  ‸disabled_toolsets: [web]\n";
    let offered = outcomes(&mut editor, marked, "quickfix");
    let joined = "agent:\n  disabled_toolsets: [tts, web]\n";
    assert_eq!((offered.len(), &offered[0]), (3, &("Join the lists in one entry (unsafe)".into(), joined.into())));
    assert_eq!(outcomes(&mut editor, marked, "source"), []);
}

#[test]
fn a_fix_that_grants_something_is_neither_preferred_nor_part_of_fix_all() {
    let mut editor = Editor::new();
    let marked = "platform_toolsets:\n  webhook: [terminal]\n‸platform_toolsets:\n  cli: [web]\n";
    let (_, actions) = editor.ask("codeAction", marked, json!({"diagnostics": []}));
    for action in actions.as_array().unwrap() {
        assert!(action["title"].as_str().unwrap().ends_with("(unsafe)") && action["isPreferred"] == false, "{action}");
    }
    assert_eq!(actions[0]["kind"], "quickfix");
}

#[test]
fn fix_all_gives_what_the_command_gives_however_the_file_is_saved() {
    let mut editor = Editor::new();
    let plain = "‸timezone: UTC\ntimezone: UTC\nagent: {system_prompt: 名😀, disabled_toolsets: '[\"tts\"]'}\nmodel: a";
    for marked in [plain.into(), plain.replace('\n', "\r\n"), plain.replace('\n', "\r"), format!("\u{feff}{plain}")] {
        let [(_, fixed)] = &outcomes(&mut editor, &marked, "source.fixAll")[..] else { panic!("{marked:?}") };
        editor.sandbox.write(CONFIG, marked.replace('‸', ""));
        editor.sandbox.run(&["fix"]).exits(0);
        assert_eq!(*fixed, editor.sandbox.read(CONFIG));
    }
}

#[test]
fn a_syntax_error_has_its_repair() {
    let offered = outcomes(&mut Editor::new(), "agent:\n\t‸max_turns: 5\n", "quickfix");
    assert_eq!(offered[0].1, "agent:\n  max_turns: 5\n");
}

#[test]
fn fix_all_waits_for_sound_settings() {
    let mut editor = Editor::new();
    let marked = "timezone: UTC\n‸timezone: UTC\n";
    assert_eq!(outcomes(&mut editor, marked, "source.fixAll").len(), 1);
    editor.sandbox.write("asmeant.toml", "excludes = [\".hermes\"]\n");
    assert_eq!(outcomes(&mut editor, marked, "source.fixAll"), []);
}

#[test]
fn sections_that_conflict_keep_all_their_other_keys() {
    let marked = "agent:\n  max_turns: 5\n‸agent:\n  max_turns: 6\n  api_max_retries: 2\n";
    let (title, text) = &outcomes(&mut Editor::new(), marked, "quickfix")[0];
    assert_eq!(title, "Merge the `agent` sections, and keep the first value where they conflict");
    assert_eq!(text, "agent:\n  max_turns: 5\n  api_max_retries: 2\n");
}

#[test]
fn a_dotted_key_gets_no_fix_that_would_nest_past_the_limit() {
    let mut editor = Editor::new();
    let mut fixes = |steps| outcomes(&mut editor, &format!("? ‸agent{}\n: 1\n", ".a".repeat(steps)), "quickfix").len();
    assert_eq!([fixes(6000), fixes(256), fixes(255)], [0, 0, 1]);
}
