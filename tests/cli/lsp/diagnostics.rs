//! What the editor is shown, and where.

use serde_json::json;

use super::editor::{Editor, end_of, range};

const DUPLICATE: &str = "agent:\n  max_turns: 5\n  max_turns: 6\n";
const STRINGIFIED: &str = "_config_version: 33\nagent:\n  disabled_toolsets: '[\"tts\"]'\n";

#[test]
fn a_duplicate_marks_both_places_until_its_file_is_closed() {
    let mut editor = Editor::new();
    let uri = editor.open_config(DUPLICATE);
    let [found] = &editor.diagnostics(&uri)[..] else { panic!("one finding") };
    assert_eq!((&found["code"], &found["severity"]), (&json!("duplicate-key"), &json!(1)));
    assert_eq!(found["range"], range((2, 2), (2, 11)));
    assert_eq!(found["relatedInformation"][0]["location"], json!({"uri": uri, "range": range((1, 2), (1, 11))}));
    editor.notify("textDocument/didClose", json!({"textDocument": {"uri": uri}}));
    assert!(editor.diagnostics(&uri).is_empty());
}

#[test]
fn columns_are_in_the_agreed_encoding_whatever_ends_a_line() {
    for (encoding, column, bom) in [("utf-8", 13, 3), ("utf-16", 9, 1), ("utf-32", 8, 1)] {
        let mut editor = Editor::with(json!({"general": {"positionEncodings": ["utf-7", encoding, "utf-16"]}}));
        for (above, line, shift) in
            [("", 0, 0), ("#\n", 1, 0), ("#\r\n#\r\n", 2, 0), ("#\r#\r", 2, 0), ("\u{feff}", 0, bom)]
        {
            editor.open("untitled:1", &format!("{above}{{a: 名😀, a: 2}}"));
            let place = range((line, column + shift), (line, column + shift + 1));
            assert_eq!(editor.diagnostics("untitled:1")[0]["range"], place, "{encoding} {above:?}");
            editor.change("untitled:1", json!([{"range": place, "text": "b"}]));
            assert!(editor.diagnostics("untitled:1").is_empty(), "{encoding} {above:?}");
        }
    }
}

#[test]
fn incremental_changes_come_to_the_same_as_the_whole_text() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = ["a: 1", "名😀: 2", " ", "\n", "\r\n", "[", "# é", ""];
    let (mut editor, mut text) = (Editor::new(), format!("\u{feff}{DUPLICATE}"));
    editor.open("untitled:parts", &text);
    for _ in 0..150 {
        let changes = (0..random.usize(1..4)).map(|_| {
            let is_place = |&at: &usize| text.is_char_boundary(at) && !text[..at].ends_with('\r');
            let places: Vec<_> = (0..=text.len()).filter(is_place).collect();
            let first = random.usize(..places.len());
            let (start, end) = (places[first], places[(first + random.usize(..3)).min(places.len() - 1)]);
            let range = json!({"start": end_of(&text[..start]), "end": end_of(&text[..end])});
            let piece = random.choice(pieces).unwrap();
            text.replace_range(start..end, piece);
            json!({"range": range, "text": piece})
        });
        editor.change("untitled:parts", changes.collect());
        editor.open("untitled:whole", &text);
        let [parts, whole] =
            ["untitled:parts", "untitled:whole"].map(|uri| json!(editor.diagnostics(uri)).to_string().replace(uri, ""));
        assert_eq!(parts, whole, "{text:?}");
    }
}

#[test]
fn a_change_past_the_end_lands_at_the_end() {
    let mut editor = Editor::new();
    editor.open("untitled:1", "a: 1\n");
    editor.change("untitled:1", json!([{"range": range((9, 9), (99, 0)), "text": "a: 2\n"}]));
    assert_eq!(editor.diagnostics("untitled:1")[0]["range"], range((1, 0), (1, 1)));
}

#[test]
fn an_untitled_buffer_is_a_hermes_config_by_its_keys_alone() {
    let mut editor = Editor::new();
    editor.open("untitled:Untitled-1", STRINGIFIED);
    assert_eq!(editor.rules("untitled:Untitled-1"), ["stringified-collection"]);
    editor.open("untitled:Untitled-2", "model: [resnet]\nlogging: 5\n");
    assert!(editor.rules("untitled:Untitled-2").is_empty());
}

#[test]
fn excludes_hold_for_a_percent_encoded_path() {
    let mut editor = Editor::new();
    editor.sandbox.write("asmeant.toml", "exclude = [\"旧 files/\"]\n");
    let (excluded, included) = (editor.uri("旧 files/config.yaml"), editor.uri("新 files/config.yaml"));
    assert!(excluded.contains("%20"));
    editor.open(&excluded, STRINGIFIED);
    editor.open(&included, STRINGIFIED);
    assert!(editor.rules(&excluded).is_empty());
    assert_eq!(editor.rules(&included), ["stringified-collection"]);
}

#[test]
fn new_settings_apply_without_a_word_from_the_editor() {
    let mut editor = Editor::new();
    let uri = editor.open_config(DUPLICATE);
    assert_eq!(editor.diagnostics(&uri)[0]["severity"], 1);
    editor.sandbox.write("next.toml", "[rules]\nduplicate-key = \"warning\"\n");
    std::fs::rename(editor.sandbox.path("next.toml"), editor.sandbox.path("asmeant.toml")).unwrap();
    assert_eq!(editor.receive()["params"]["diagnostics"][0]["severity"], 2);
    std::fs::remove_file(editor.sandbox.path("asmeant.toml")).unwrap();
    assert_eq!(editor.diagnostics(&uri)[0]["severity"], 1);
}

#[test]
fn a_catalogue_is_read_again_when_it_changes() {
    let mut editor = Editor::new();
    editor.sandbox.write("asmeant.toml", "[[catalogs]]\npath = \"notes.toml\"\n");
    let uri = editor.open_config("notes: [a]\n");
    assert_eq!(editor.rules(&uri)[0], "settings");
    editor.sandbox.write("notes.toml", "notes = { type = \"bool\" }\n");
    assert_eq!(editor.rules(&uri), ["wrong-type"]);
    editor.sandbox.write("notes.toml", "notes = { type = \"list\" }\n");
    editor
        .notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("notes.toml"), "type": 2}]}));
    assert!(editor.rules(&uri).is_empty());
}

#[test]
fn a_mistake_in_the_settings_shows_in_both_files_until_it_is_mended() {
    let mut editor = Editor::new();
    editor.sandbox.write("asmeant.toml", "\nexcludes = []\n");
    let (uri, settings) = (editor.open_config(DUPLICATE), editor.uri("asmeant.toml"));
    assert_eq!(editor.rules(&uri), ["settings", "duplicate-key"]);
    assert_eq!(editor.diagnostics(&settings)[0]["range"], range((1, 0), (1, 8)));
    editor.sandbox.write("asmeant.toml", "exclude = []\n");
    assert_eq!(editor.rules(&uri), ["duplicate-key"]);
    assert!(editor.diagnostics(&settings).is_empty());
}

#[test]
fn limits_are_reported() {
    let mut editor = Editor::new();
    editor.open("untitled:deep", &format!("{}{}", "[".repeat(300), "]".repeat(300)));
    assert!(editor.diagnostics("untitled:deep")[0]["message"].as_str().unwrap().contains("256 levels"));
    editor.open("untitled:many", &"- {a: 1, a: 2}\n".repeat(1200));
    let shown = editor.diagnostics("untitled:many");
    assert_eq!((shown.len(), &shown[0]["message"]), (1001, &json!("200 more findings, which `asmeant check` lists")));
}

#[test]
fn no_diagnostic_shows_a_secret() {
    let mut editor = Editor::new();
    let uri = editor.open_config("model:\n  api_key: sk-first0123456789abcdef\n  api_key: sk-second0123456789abcdef\n");
    let shown = json!(editor.diagnostics(&uri)).to_string();
    assert!(shown.contains("duplicate-key") && !shown.contains("0123456789"), "{shown}");
}

#[test]
fn the_other_files_of_a_home_are_checked_and_no_others_of_their_kind() {
    let mut editor = Editor::new();
    for (language, file, text, rules) in [
        ("sh", ".hermes/.env", "A=1\nA=2\n", &["duplicate-key"][..]),
        ("json", ".hermes/cron/jobs.json", "{\"jobs\": [,]}", &["syntax"]),
        ("markdown", ".hermes/skills/a/SKILL.md", "Do it.\n", &["skill-front-matter"]),
        ("markdown", ".hermes/notes.md", "a: [\n", &[]),
        ("sh", "web/.env", "A=1\nA=2\n", &[]),
    ] {
        editor.sandbox.write(file, text);
        let uri = editor.uri(file);
        editor.open_as(language, &uri, text);
        assert_eq!(editor.rules(&uri), rules, "{file}");
    }
}

#[test]
fn saving_a_neighbour_checks_the_config_again() {
    let mut editor = Editor::new();
    editor.sandbox.write(".hermes/.env", "");
    let uri = editor.open_config("mcp_servers:\n  a: {command: a, env: {TOKEN: '${NOTES_TOKEN}'}}\n");
    assert_eq!(editor.rules(&uri), ["undefined-variable"]);
    editor.sandbox.write(".hermes/.env", "NOTES_TOKEN=abcdef123456\n");
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": editor.uri(".hermes/.env")}}));
    assert_eq!(editor.rules(&uri), [""; 0]);
}
