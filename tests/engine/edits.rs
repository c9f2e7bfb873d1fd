//! Input, edit, exact output.

use asmeant::lint::Dialect;

use crate::support::{edited, other_savings};

/// The command is split at spaces; `~` in a value stands for a space.
#[track_caller]
fn check(before: &str, command: &str, after: &str) {
    let words: Vec<String> = command.split(' ').map(|word| word.replace('~', " ")).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    assert_eq!(edited(before, &Dialect::hermes(), &words, None).unwrap(), after);
    for (before, after) in other_savings(before).iter().zip(other_savings(after)).filter(|_| before.contains('\n')) {
        assert_eq!(edited(before, &Dialect::hermes(), &words, None).unwrap(), after);
    }
}

#[track_caller]
fn refused(before: &str, command: &str, reason: &str) {
    let error =
        edited(before, &Dialect::hermes(), &command.split(' ').collect::<Vec<_>>(), None).unwrap_err().to_string();
    assert!(error.contains(reason), "{error}");
}

#[test]
fn a_value_takes_the_type_of_its_key() {
    check("", "set agent.system_prompt off", "agent:\n  system_prompt: \"off\"\n");
    check("", "set model.default 3.10", "model:\n  default: \"3.10\"\n");
    check("", "set agent.max_turns 007", "agent:\n  max_turns: 7\n");
    check("", "set display.compact yes", "display:\n  compact: true\n");
    check("", "set approvals.mode off", "approvals:\n  mode: \"off\"\n");
    check("", "set mcp_servers.a.args [--port,~80]", "mcp_servers:\n  a:\n    args:\n      - --port\n      - \"80\"\n");
    check("", "set FOO_BAR {\"a\":~[1.5]}", "FOO_BAR:\n  a:\n    - 1.5\n");
    for list in ["[\"tts\",\"web\"]", "[tts,~web]", "tts,web", "tts web"] {
        check(
            "",
            &format!("set agent.disabled_toolsets {list}"),
            "agent:\n  disabled_toolsets:\n    - tts\n    - web\n",
        );
    }
}

#[test]
fn new_text_follows_the_habits_of_the_file() {
    check("a:\n    b: 'x'\n", "set agent.system_prompt no", "a:\n    b: 'x'\nagent:\n    system_prompt: 'no'\n");
    check("a:\n- x\nagent:\n", "set agent.disabled_toolsets tts", "a:\n- x\nagent:\n  disabled_toolsets:\n  - tts\n");
    check("a: [x]\n", "set agent.disabled_toolsets tts", "a: [x]\nagent:\n  disabled_toolsets: [tts]\n");
    check("model: \"a\"  # why\n", "set model b", "model: \"b\"  # why\n");
    check("a: 1\nb: 2", "set c 3", "a: 1\nb: 2\nc: 3");
    check("agent: {max_turns: 1}\n", "set agent.system_prompt a,b", "agent: {max_turns: 1, system_prompt: \"a,b\"}\n");
}

#[test]
fn a_new_entry_goes_above_the_comment_of_the_next_section() {
    check(
        "agent:\n  a: 1\n     # more on a\n\n# Display\ndisplay: {}\n",
        "set agent.max_turns 5",
        "agent:\n  a: 1\n     # more on a\n  max_turns: 5\n\n# Display\ndisplay: {}\n",
    );
    check("# Mine\n", "set timezone UTC", "# Mine\ntimezone: UTC\n");
    check("---\n# Mine\n...\n", "set timezone UTC", "---\n# Mine\ntimezone: UTC\n...\n");
    check("agent: {}  # empty\n", "set agent.max_turns 5", "agent:  # empty\n  max_turns: 5\n");
}

#[test]
fn text_of_several_lines_is_a_block_where_that_is_safe() {
    check(
        "agent:\n  system_prompt: x  # why\n",
        "set agent.system_prompt a\nb",
        "agent:\n  system_prompt: |-  # why\n    a\n    b\n",
    );
    check(
        "agent:\n  system_prompt: x\n      # deep\n",
        "set agent.system_prompt a\nb",
        "agent:\n  system_prompt: \"a\\nb\"\n      # deep\n",
    );
    check(
        "agent:\n  system_prompt: | # why\n    a\n\nb: 1\n",
        "set agent.system_prompt c",
        "agent:\n  system_prompt: c # why\n\nb: 1\n",
    );
}

#[test]
fn a_block_scalar_keeps_its_text_whatever_happens_below_it() {
    check("a: |\n  x", "set b 1", "b: 1\na: |\n  x");
    check("a:\n- |\n  x", "add a y", "a:\n- |-\n  x\n- \"y\"");
    check("a: >\n\nb: 1\n", "unset b", "a: >\n\n");
    check("a: |\n  x\nb: 1", "unset b", "a: |\n  x\n");
    check("a: |\n  x\nb:\n  - 1\n  # - 2\n", "unset b", "a: |\n  x\n# - 2\n");
    check("a: |+\n  x\nb: 1\n\nc: 2\n", "unset b", "a: |+\n  x\nc: 2\n");
}

#[test]
fn items_keep_their_comments() {
    let list = "l:\n  # on a\n  - a  # A\n  - b  # B\n  - c\n";
    check(list, "remove l b", "l:\n  # on a\n  - a  # A\n  - c\n");
    check(list, "set l a c d", "l:\n  # on a\n  - a  # A\n  - c\n  - d\n");
    check(list, "set l b a", "l:\n  - b  # B\n  # on a\n  - a  # A\n");
    check(list, "unset l[2]", "l:\n  # on a\n  - a  # A\n  - b  # B\n");
    check(list, "set l.1 x", "l:\n  # on a\n  - a  # A\n  - x  # B\n  - c\n");
    check(list, "add l a", list);
}

#[test]
fn flow_collections_keep_their_layout() {
    check("l: [a, \"b\nc\"]\n", "set l.0 off", "l: [\"off\", \"b\n  c\"]\n");
    check("l: [k: ]\n", "set l.0.k.new x", "l: [k: {new: x} ]\n");
    check("l: [k: {f}]\n", "set l.0.k.f x", "l: [k: {f: x}]\n");
    check("l: [k: [f], j: {a: 1}]\nz: 1\n", "set z 2", "l: [k: [f], j: {a: 1}]\nz: 2\n");

    check("a: |+\nb:\n", "unset b", "a: |+\n");
    check("l: [a:\n ]\n", "add l b", "l: [a: , b\n ]\n");
    check("l: [\n  \"a\",\n  b\n]\n", "remove l b", "l: [\n  \"a\"\n  ]\n");
    check("l: [\n  a,  # A\n  b\n]\n", "set l b a", "l: [\n  # A\n  b,\n  a\n]\n");
    check("l: [a, b, c] # x\n", "remove l a c", "l: [b] # x\n");
    check("l: [ 'a' ]\n", "add l b", "l: [ 'a', 'b' ]\n");
    check("l: [\n  a,  # A\n  b  # B\n ]\n", "add l c", "l: [\n  a,  # A\n  b,  # B\n  c\n ]\n");
    check("l: [\n  a,  # A\n  b,  # B\n ]\n", "remove l b", "l: [\n  a,  # A\n ]\n");
    check("l: [a,\n    b]\n", "add l c", "l: [a,\n    b,\n    c]\n");
    check("m: {a: 1, b, c: 3}\n", "set m.b 2", "m: {a: 1, b: 2, c: 3}\n");
}

#[test]
fn removing_the_last_member_leaves_an_empty_collection() {
    check("l:  # x\n- a\n", "remove l a", "l: []  # x\n");
    check("m:\n  a: 1\nb: 2\n", "unset m.a", "m: {}\nb: 2\n");
    check("l:\n  - a: 1\n", "unset l.0.a", "l:\n  - {}\n");
    check("l:\n  - a: 1\n    b: 2\n", "unset l.0.a", "l:\n  - b: 2\n");
    check("# Mine\na: 1\n", "unset a", "# Mine\n{}\n");
}

#[test]
fn add_starts_from_what_the_agent_has() {
    check("", "add toolsets kanban", "toolsets:\n  - hermes-cli\n  - kanban\n");
    check(
        "",
        "add platform_toolsets.telegram video",
        "platform_toolsets:\n  telegram:\n    - hermes-telegram\n    - video\n",
    );
    check("toolsets: '[\"a\"]'\n", "add toolsets a", "toolsets:\n  - a\n");
    check(
        "telegram:\n  allowed_chats: 1,2\n",
        "remove telegram.allowed_chats 2",
        "telegram:\n  allowed_chats:\n    - \"1\"\n",
    );
    check("", "remove agent.disabled_toolsets tts", "");
    check("args: [-e, A]\n", "add args -e B", "args: [-e, A, -e, B]\n");
    check("args: [-e, A]\n", "add args -e A", "args: [-e, A]\n");
    refused("", "add agent.max_turns 1", "not a list");
}

#[test]
fn a_key_with_a_dot_is_found_and_can_be_made() {
    let overrides = |line: &str| format!("agent:\n  reasoning_overrides:\n    {line}\n");
    check(&overrides("gpt-5.5: low"), "set agent.reasoning_overrides.gpt-5.5 high", &overrides("gpt-5.5: high"));
    check("", "set agent.reasoning_overrides.gpt-5.5 high", &overrides("gpt-5.5: high"));
    check("", r"set a\.b 1", "a.b: 1\n");
    check("? a  # why\nb: 1\n", "set a 2", "? a  # why\n: 2\nb: 1\n");
    check("? a\n:b: 1\n", "set a 2", "? a\n: 2\n:b: 1\n");
    check("m:\n  123: a\n", "set m.123 b", "m:\n  123: b\n");
}

#[test]
fn the_short_form_of_model_loses_nothing() {
    check("model: big\n", "set model.provider zai", "model:\n  default: big\n  provider: zai\n");
    check("model: big\na: 1\n", "unset model.default", "a: 1\n");
    check("model: big\n", "set model.default small", "model: small\n");
    check(
        "model:\n  default: big\n  provider: zai\n",
        "set model small",
        "model:\n  default: small\n  provider: zai\n",
    );
    refused("timezone: UTC\n", "set timezone.name x", "would be lost");
    refused("l: [a]\n", "set l.5 x", "no item 5");
}

#[test]
fn set_and_unset_settle_their_own_duplicate() {
    check("a: [x]  # mine\nb: 1\na: []  # old\n", "set a [x]", "a: [x]  # mine\nb: 1\n# old\n");
    check("a: 1\nb: 1\n'a': 2\n", "unset a", "b: 1\n");
}

#[test]
fn no_edit_leaks_through_an_anchor() {
    let shared = "a: &x\n  k: 1\nb: *x\nc:\n  <<: *x\n";
    refused(shared, "set a.k 2", "`a` is shared with `b`");
    refused(shared, "unset a", "`a` is shared with `b`");
    refused("&x a: 1\nb: *x\n", "unset a", "`a` is shared with `b`");
    refused(shared, "unset c.k", "comes from an anchor");
    check(shared, "set b.k 2", "a: &x\n  k: 1\nb:\n  k: 2\nc:\n  <<: *x\n");
    check(shared, "set c.k 2", "a: &x\n  k: 1\nb: *x\nc:\n  <<: *x\n  k: 2\n");
    check("a: &x !!str 1\n", "set a 2", "a: &x 2\n");
}

#[test]
fn an_explicit_key_in_braces_goes_with_its_question_mark() {
    check("{? a: 1, b: 2}\n", "unset a", "{b: 2}\n");
    check("{b: 2, ? a: 1}\n", "unset a", "{b: 2}\n");
    check("{\n? \na,\n?\n}\n", "unset a", "{\n?\n}\n");
    check("{\n  ? a\n  : 1\n}\n", "set b 2", "{\n  ? a\n  : 1,\n  b: 2\n}\n");
}
