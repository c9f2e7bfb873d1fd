//! Each syntax error names its cause, at its line, and is repaired where that can be done.

use asmeant::lint::Safety::{Safe, Unsafe};

use crate::fixes::check;
use crate::support::{findings, hermes, line_of};

#[track_caller]
fn names(text: &str, line: usize, cause: &str) {
    let found = findings(text, &hermes());
    let error =
        found.iter().find(|finding| finding.rule.name == "syntax").unwrap_or_else(|| panic!("no error in {text:?}"));
    assert!(
        error.message.contains(cause) && line_of(text, error) == line,
        "{text:?} line {}: {}",
        line_of(text, error),
        error.message
    );
}

#[test]
fn causes_are_named_in_the_users_words() {
    for (text, line, cause) in [
        ("A:\n\tb: 1\n", 2, "a tab is used for indentation, so Hermes cannot load"),
        ("A:\n  b: 1\n\tc: 2\n", 3, "a tab is used for indentation"),
        ("A: 1\t\n", 1, "gateway and scheduler drop this whole file"),
        ("A:\tb\n", 1, "a tab stands"),
        ("A: |\n  \tx\n", 2, "main loader refuses"),
        ("A: \"C:\\Users\"\n", 1, "a backslash"),
        ("A: \"C:\\temp\\\"\nB: 1\n", 1, "a backslash"),
        ("A: *.py\n", 1, "an unquoted `*`"),
        ("A:\n  - *\n", 2, "an unquoted `*`"),
        ("A: [a, *]\n", 1, "an unquoted `*`"),
        ("A: @me\n", 1, "cannot begin with `@`"),
        ("A: {b: ?c}\n", 1, "cannot begin with `?`"),
        ("A: [${B}]\n", 1, "the braces of `${NAME}`"),
        ("A: {b: ${C}}\n", 1, "the braces of `${NAME}`"),
        ("A: *b\n", 1, "no anchor above"),
        ("A: say: hi\n", 1, "`: ` inside an unquoted value"),
        ("A: 'it's'\n", 1, "ends it too early"),
        ("A: \"x\nB: 1\n", 1, "never closed"),
        ("A:\n  b: 'x\n  c: ''\n", 2, "never closed"),
        ("A: [x, y\nB: 1\n", 1, "never closed"),
        ("A: [x,\ny]\n", 2, "Hermes tolerates that"),
        ("A: \"x\"#c\n", 1, "Hermes tolerates that"),
        ("A: 1\nB 2\nC: 3\n", 2, "neither a key nor a list item"),
        ("A:\n  b\n  c: 1\n", 2, "neither a key nor a list item"),
        ("A: 1\nB:2\n", 2, "no space follows this colon"),
        ("A: 1\nB = 2\n", 2, "wants `: `"),
        ("A:\n  - a\n  -b\n", 3, "no space follows this dash"),
        ("A:\n    b: 1\n  c: 2\n", 2, "indented 2 spaces too far"),
        ("A: 1\n  b: 2\n", 2, "indented 2 spaces too far"),
        ("A: one\n  Note: two\n", 2, "already has a value"),
        ("A: 1\n<<<<<<< HEAD\nB: 1\n=======\nB: 2\n>>>>>>> x\n", 2, "merge conflict"),
        ("A: &x 1\nB: &x 2\n", 2, "defined twice"),
        ("A: &x[1]\n", 1, "no name for one"),
        ("A: !env B\n", 1, "no such tag"),
        ("A: 1\n---\nB: 2\n", 2, "second document"),
        ("- a\n", 1, "a list and not a mapping"),
        ("A: a\u{1b}b\n", 1, "U+001B"),
        ("A: a\0b\n", 1, "U+0000"),
        ("A: 1 # a\u{2028}b\n", 1, "U+2028"),
        ("A: =\n", 1, "reserves"),
        ("A: &a\n  b: *a\n", 2, "the value that holds it"),
        ("A:\n  b\n  - x\n  - y\nC: 1\nD\n  - z\nE: 1\n", 6, "lacks its colon"),
        ("A: 2026-02-30\n", 1, "no such date"),
        ("A: {{ b }}\n", 1, "where a key should be"),
        ("A: {b:}\n", 1, "main loader refuses"),
    ] {
        names(text, line, cause);
    }
}

#[test]
fn repairs_of_white_space_and_of_spelling_are_safe() {
    for (before, after) in [
        ("x-a:\n\tb: |\n\t\tx\n\t\t\ty\n\tc:\n\t\t- 1\n", "x-a:\n  b: |\n    x\n    \ty\n  c:\n    - 1\n"),
        ("x-a:\t1\t# a\tb\n\t\nx-b: a\tb\n", "x-a: 1 # a\tb\n\nx-b: \"a\\tb\"\n"),
        ("x-a: 1\n---\n# end\n", "x-a: 1\n# end\n"),
        ("x-a: [\n  x,\ny\n]\n", "x-a: [\n  x,\n  y\n  ]\n"),
        ("x-a: \"x\"#c\nx-b:2\nx-c: [a?b]\n", "x-a: \"x\" #c\nx-b: 2\nx-c: [\"a?b\"]\n"),
    ] {
        check(Safe, before, after);
    }
}

#[test]
fn repairs_that_guess_are_unsafe() {
    check(Unsafe, &format!("A: b{0}c{0}\n", "\0".repeat(200)), "A: bc\n");
    for (before, after) in [
        ("A: \"C:\\Users\\me\"  # home\n", "A: 'C:\\Users\\me'  # home\n"),
        ("A: [${B}, *, c]\nD: @me # who\n", "A: [\"${B}\", \"*\", c]\nD: \"@me\" # who\n"),
        ("A:\n  b:\n    c: 1\n\td: 2\n", "A:\n  b:\n    c: 1\n  d: 2\n"),
        ("A: 1\n---\nB: 2\n", "A: 1\nB: 2\n"),
        ("A: 'it's'\n", "A: \"it's\"\n"),
        ("A: []  # none\n- a\nB: {}\n  c: 1\n", "A:  # none\n- a\nB:\n  c: 1\n"),
        ("```yaml\nA: 1\n```\n", "A: 1\n"),
        ("A: 1\nB:2\nC: *.py\n", "A: 1\nB: 2\nC: \"*.py\"\n"),
    ] {
        check(Unsafe, before, after);
    }
}

#[test]
fn a_question_mark_that_begins_a_text_in_brackets_is_misread() {
    let rules = |text| Vec::from_iter(findings(text, &hermes()).iter().map(|finding| finding.rule.name));
    assert_eq!(rules("command_allowlist: [?help]\n"), ["misread-scalar"]);
    assert_eq!(rules("quick_commands: {?up: {type: exec, command: uptime}}\n"), ["misread-scalar"]);
    assert!(rules("command_allowlist: ['?help']\nagent:\n  system_prompt: ?help\n").is_empty());
}
