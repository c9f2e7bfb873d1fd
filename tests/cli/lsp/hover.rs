//! Hover.

use serde_json::{Value, json};

use super::editor::{Editor, range};

fn hover(editor: &mut Editor, marked: &str) -> String {
    editor.ask("hover", marked, Value::Null).1["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_key_shows_its_type_and_default_also_in_a_broken_file() {
    let mut editor = Editor::new();
    let (_, shown) = editor.ask("hover", "approvals:\n  mo‸de: smart\n", Value::Null);
    assert_eq!((&shown["contents"]["kind"], &shown["range"]), (&json!("plaintext"), &range((1, 2), (1, 6))));
    let text = shown["contents"]["value"].as_str().unwrap();
    assert!(text.starts_with("approvals.mode\n\n") && text.contains("Takes: ") && text.contains("Default: \"smart\""));
    for marked in [
        "approvals:\n  mode: sm‸art\n",
        "approvals: {mode‸: smart}\n",
        "approvals:\n  <<: {‸mode: smart}\n",
        "a: [\napprovals:\n  m‸ode: smart\n",
    ] {
        assert_eq!(hover(&mut editor, marked), text, "{marked}");
    }
}

#[test]
fn a_toolset_shows_its_tools_and_another_item_its_list() {
    let mut editor = Editor::new();
    assert!(hover(&mut editor, "agent:\n  disabled_toolsets: [w‸eb]\n").contains("Tools: web_extract, web_search"));
    assert!(hover(&mut editor, "command_allowlist:\n- l‸s\n").starts_with("command_allowlist\n"));
}

#[test]
fn comments_and_unknown_keys_show_nothing() {
    let mut editor = Editor::new();
    for marked in ["agent: {}  # mo‸del\n", "agent:\n  nonsen‸se: 1\n", "‸", "agent: {}\n\n‸\n"] {
        assert_eq!(hover(&mut editor, marked), "", "{marked}");
    }
}

#[test]
fn text_from_a_catalogue_stays_text() {
    let mut editor = Editor::with(json!({"textDocument": {"hover": {"contentFormat": ["markdown"]}}}));
    editor.sandbox.write("asmeant.toml", "[[catalogs]]\npath = \"notes.toml\"\n");
    let line =
        r##"my_notes = { type = "string", default = "*a*", doc = "# ![x](https://e.test) <b>\n\n`_c_`\u001b" }"##;
    editor.sandbox.write("notes.toml", line);
    let expected = r#"**my_notes**

\# !\[x\](https\://e.test) \<b\>\\n\\n\`\_c\_\`\\x1b

- Takes: a string
- Default: "\*a\*""#;
    assert_eq!(hover(&mut editor, "my_‸notes: a\n"), expected);
}

#[test]
fn a_key_of_a_retired_section_shows_that_status() {
    let mut editor = Editor::new();
    let mut has_status = |stamp| {
        hover(&mut editor, &format!("_config_version: {stamp}\nsession_reset:\n  mo‸de: idle\n")).contains("Status: ")
    };
    assert_eq!([has_status(33), has_status(50)], [false, true]);
}
