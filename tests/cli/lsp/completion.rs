//! Completion.

use serde_json::{Value, json};

use super::editor::{CURSOR, Editor, apply, strings};

fn items(editor: &mut Editor, marked: &str, context: Value) -> (String, Vec<Value>) {
    let (text, items) = editor.ask("completion", marked, context);
    (text, items.as_array().cloned().unwrap_or_default())
}

fn labels(editor: &mut Editor, marked: &str) -> Vec<String> {
    strings(&items(editor, marked, Value::Null).1, "label")
}

/// Each case is a text, the label that is chosen, and what the line with the cursor becomes.
#[track_caller]
fn check(cases: &[(&str, &str, &str)]) {
    let mut editor = Editor::new();
    for &(marked, label, line) in cases {
        let expected = marked.replace(marked.lines().find(|line| line.contains(CURSOR)).unwrap(), line);
        for (bom, ending) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let saved = |text: &str| format!("{bom}{}", text.replace('\n', ending));
            let (text, items) = items(&mut editor, &saved(marked), Value::Null);
            let item = items.iter().find(|item| item["label"] == label);
            let item = item.unwrap_or_else(|| panic!("no {label} for {:?}", saved(marked)));
            assert_eq!(apply(&text, &[item["textEdit"].clone()]), saved(&expected));
        }
    }
}

#[test]
fn keys() {
    check(&[
        ("‸", "agent", "agent:"),
        ("model: a\nage‸\n", "agent", "agent:"),
        ("agent:\n  ‸\n", "max_turns", "  max_turns: "),
        ("agent:\n  max_‸\n  verify_on_stop: auto\n", "max_turns", "  max_turns: "),
        ("agent:\n  ma‸x: 5\n", "max_turns", "  max_turns: 5"),
        ("agent:\n  disabled_toolsets:\n  - tts\n  ma‸", "max_turns", "  max_turns: "),
        ("agent: {system_prompt: 名😀, ‸}\n", "max_turns", "agent: {system_prompt: 名😀, max_turns: }"),
        ("agent: {ma‸\n", "max_turns", "agent: {max_turns: "),
        ("custom_providers:\n  - ‸\n", "name", "  - name: "),
        ("custom_providers:\n- name: a\n  ba‸\n", "base_url", "  base_url: "),
        ("mcp_servers:\n  \"名 x\":\n    com‸\n", "command", "    command: "),
        ("platform_toolsets:\n  ‸\n", "telegram", "  telegram:"),
        ("model: [\nagent:\n  # why\n\n  ma‸\nx: \"\n", "max_turns", "  max_turns: "),
    ]);
}

#[test]
fn values_are_quoted_where_yaml_would_misread_them() {
    check(&[
        ("approvals:\n  mode: ‸\n", "off", "  mode: \"off\""),
        ("approvals:\n  mode:‸\n", "manual", "  mode: manual"),
        ("approvals:\n  mode: o‸  # why\n", "off", "  mode: \"off\"  # why"),
        ("approvals:\n  mode: \"‸\"\n", "smart", "  mode: \"smart\""),
        ("approvals:\n  mode: 'o‸\n", "off", "  mode: 'off'"),
        ("approvals: {mode: ‸", "off", "approvals: {mode: \"off\""),
        ("compression:\n  enabled: ‸\n", "false", "  enabled: false"),
        ("compression:\n  enabled: \"f‸\"\n", "false", "  enabled: false"),
    ]);
}

#[test]
fn toolsets_in_every_kind_of_list() {
    check(&[
        ("agent:\n  disabled_toolsets: [tts, ‸]\n", "web", "  disabled_toolsets: [tts, web]"),
        ("agent:\n  disabled_toolsets: [tts, w‸\nmodel: a\n", "web", "  disabled_toolsets: [tts, web"),
        ("agent:\n  disabled_toolsets: [\n    tts,\n    w‸\nmodel: a\n", "web", "    web"),
        ("agent: {disabled_toolsets: [\"w‸", "web", "agent: {disabled_toolsets: [\"web\""),
        ("agent:\n  disabled_toolsets:\n    - tts\n    - ‸\n", "web", "    - web"),
        ("agent:\n  disabled_toolsets:\n  - tts\n  -‸\n", "web", "  - web"),
        ("a: \"\nagent:\n  disabled_toolsets:\n  - w‸\n", "web", "  - web"),
        ("agent:\n  disabled_toolsets:\n    ‸\n", "web", "    - web"),
        ("agent:\n  disabled_toolsets: w‸\n", "web", "  disabled_toolsets: [web]"),
    ]);
}

#[test]
fn names_that_the_file_defines() {
    check(&[
        ("platform_toolsets:\n  cli: [‸]\nmcp_servers:\n  wiki: {url: x}\n", "wiki", "  cli: [wiki]"),
        ("platform_toolsets:\n  cli: [‸\nmcp_servers:\n  \"a, b\":\n    url: x\n", "a, b", "  cli: [\"a, b\""),
        ("model:\n  provider: open‸\n", "openrouter", "  provider: openrouter"),
        ("model:\n  provider: custom:‸\nproviders:\n  lab: {}\n", "custom:lab", "  provider: custom:lab"),
        (
            "custom_providers:\n- name: My Lab\nmodel: {provider: ‸",
            "custom:my-lab",
            "model: {provider: \"custom:my-lab\"",
        ),
    ]);
}

#[test]
fn what_is_there_already_or_not_read_is_not_offered() {
    let mut editor = Editor::new();
    for (marked, absent) in [
        ("agent:\n  max_turns: 5\n  ‸\n", "max_turns"),
        ("a: [\nagent:\n  ‸\n  max_turns: 5\n", "max_turns"),
        ("agent:\n  disabled_toolsets: [tts, ‸\n", "tts"),
        ("agent:\n  ‸\n", "agent"),
        ("model:\n  provider: ‸\n", "main"),
    ] {
        let offered = labels(&mut editor, marked);
        assert!(!offered.is_empty() && !offered.iter().any(|label| label == absent), "{marked}");
    }
}

#[test]
fn prose_gets_nothing() {
    let mut editor = Editor::new();
    for marked in [
        "agent:\n  # ma‸\n",
        "approvals:\n  mode: smart # ‸\n",
        "agent:\n  system_prompt: |\n    ‸\n",
        "agent:\n  system_prompt: |\n    one\n    ma‸\n",
        "agent:\n  system_prompt: \"one\n    ma‸\"\n",
        "approvals:\n  mode: one ‸\n",
        "unknown:\n  ‸\n",
    ] {
        assert_eq!(labels(&mut editor, marked), [""; 0], "{marked}");
    }
}

#[test]
fn a_typed_space_opens_a_menu_only_where_a_scalar_follows() {
    let mut editor = Editor::new();
    for (marked, opens) in [("approvals:\n  mode: ‸", true), ("agent:\n  ‸", false), ("toolsets: ‸", false)] {
        let (_, items) = items(&mut editor, marked, json!({"triggerKind": 2, "triggerCharacter": " "}));
        assert_eq!(!items.is_empty(), opens, "{marked}");
    }
}

#[test]
fn no_place_in_a_mangled_file_fails_a_request() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [
        "agent",
        "mcp_servers",
        "toolsets",
        ":",
        ": ",
        "\n",
        "\r",
        "\r\n",
        "  ",
        "\t",
        "- ",
        "[",
        "]",
        "{",
        "}",
        ",",
        "\"",
        "'",
        "#",
        "|",
        "&a ",
        "*a",
        "? ",
        "名😀",
        "\u{feff}",
        "\u{2028}",
        "---",
        "!",
    ];
    let mut editor = Editor::new();
    for _ in 0..600 {
        let mut text = || (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
        let marked = format!("{}{CURSOR}{}", text(), text());
        for method in ["completion", "hover", "codeAction"] {
            // Asking asserts that the answer is no error.
            editor.ask(method, &marked, json!({"triggerKind": 1, "diagnostics": []}));
        }
    }
}
