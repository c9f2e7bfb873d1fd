//! Counting calls in the database.

use serde_json::json;

use super::{History, request, row, survey};
use crate::support::Sandbox;

#[test]
fn each_call_counts_once() {
    let sandbox = Sandbox::with_config("mcp_servers:\n  my-notes: {command: notes}\n");
    let history = History::new(&sandbox, ".hermes");
    // The second round is the copy that compaction makes.
    for day in [0.0, 3.0] {
        history.request(&request("a", "terminal", json!({})), day);
        history.result("a", "terminal", day);
    }
    history.request(&json!({"name": "patch", "arguments": "{}"}), 4.0);
    history.result("b", "patch", 4.0);
    history.request(&json!({"name": "clarify", "arguments": {}}), 5.0);
    history.request(&request("c", "tool_call", json!({"name": "mcp__my_notes__find"})), 6.0);
    history.result("c", "mcp__my_notes__find", 6.0);
    history.request(&request("d", "tool_call", json!({"calls": r#"[{"name": "todo_list"}]"#})), 7.0);
    history.request(&json!("unreadable"), 8.0);
    history.result("e", "memory", 8.0);

    let survey = survey(&sandbox, &[]);
    assert_eq!(survey["history"]["calls"], 6);
    for name in ["terminal", "file", "clarify", "my-notes", "todo", "memory"] {
        assert_eq!(row(&survey, name)["calls"], 1, "{name}");
    }
    assert_eq!(row(&survey, "terminal")["last_used"], "2026-01-01T12:00:00Z");
}

#[test]
fn a_copy_in_a_child_session_is_no_call() {
    let sandbox = Sandbox::new();
    let history = History::new(&sandbox, ".hermes").calls(&["terminal"], 5, 1.0);
    let copy_to = |session: &str, parent: &str| {
        let copy = format!(
            "INSERT INTO sessions VALUES ('{session}', 'cli', {parent}, NULL);
             INSERT INTO messages SELECT NULL, '{session}', tool_call_id, tool_calls, tool_name, timestamp + 99
             FROM messages WHERE session_id = 'one'"
        );
        history.0.execute_batch(&copy).unwrap();
        survey(&sandbox, &[])["history"]["calls"].take()
    };
    assert_eq!([copy_to("child", "'one'"), copy_to("grandchild", "'child'")], [5, 5]);
    assert_eq!([copy_to("other", "NULL"), copy_to("loop", "'loop'")], [10, 15]);
    history.0.execute_batch("DELETE FROM sessions WHERE id = 'other'").unwrap();
    assert_eq!(survey(&sandbox, &[])["history"]["calls"], 15);
}

#[test]
fn the_tools_of_a_script_are_in_use() {
    let sandbox = Sandbox::new();
    let script = json!({"code": "from hermes_tools import web_extract"});
    History::new(&sandbox, ".hermes").request(&request("a", "execute_code", script), 0.0);
    let survey = survey(&sandbox, &[]);
    assert_eq!([&row(&survey, "web")["calls"], &row(&survey, "file")["calls"], &survey["history"]["calls"]], [1, 0, 1]);
}

#[test]
fn since_leaves_out_earlier_calls() {
    let sandbox = Sandbox::new();
    History::new(&sandbox, ".hermes").calls(&["terminal"], 11, 10.0);
    assert_eq!(survey(&sandbox, &["--since", "2026-01-09T00:00:00Z"])["history"]["calls"], 3);
    assert_eq!(survey(&sandbox, &["--since", "2025-01-01"])["history"]["calls"], 11);
    assert_eq!(survey(&sandbox, &["--since", "9000w"])["history"]["calls"], 11);
}

#[test]
fn a_database_at_rest_is_left_as_it_was() {
    let (sandbox, home) = (Sandbox::new(), ".hermes/profiles/work");
    drop(History::ample(&sandbox, home, &["terminal"]));
    let before = std::fs::read(sandbox.path(home).join("state.db")).unwrap();
    assert_eq!(survey(&sandbox, &["-p", "work"])["history"]["calls"], 200);
    assert_eq!(sandbox.path(home).read_dir().unwrap().count(), 1);
    assert_eq!(std::fs::read(sandbox.path(home).join("state.db")).unwrap(), before);
}

#[test]
fn a_database_is_read_in_the_middle_of_a_write() {
    let sandbox = Sandbox::new();
    let history = History::ample(&sandbox, ".hermes", &["terminal"]);
    history.0.execute_batch("BEGIN IMMEDIATE").unwrap();
    history.result("uncommitted", "memory", 9.0);
    assert_eq!(survey(&sandbox, &[])["history"]["calls"], 200);
    history.0.execute_batch("COMMIT").unwrap();
    assert_eq!(survey(&sandbox, &[])["history"]["calls"], 201);
}

#[test]
fn a_database_without_tables_is_no_history_and_a_broken_one_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(".hermes/state.db", "");
    sandbox.run(&["tools"]).exits(0).says("has no calls").says("nothing is recommended");
    sandbox.write(".hermes/state.db", "no database, but long enough to have had a header");
    sandbox.run(&["tools", "--apply"]).exits(2).says("cannot read the history in ~");
}

#[test]
fn names_from_the_history_stay_text() {
    let sandbox = Sandbox::new();
    History::new(&sandbox, ".hermes").result("a", "made\u{1b}[2Jup", 0.0);
    assert!(!sandbox.run(&["tools"]).exits(0).says("[2Jup (1)").text().contains('\u{1b}'));
}
