//! The size of MCP servers, and `tools.include`.

use serde_json::{Value, json};

use super::{History, on, row, survey};
use crate::support::Sandbox;

fn listing() -> Value {
    let schema = json!({"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]});
    let tool =
        |name: &str| json!({"name": name, "description": "Work on a note. It has an id.", "inputSchema": schema});
    json!({"tools": [tool("get-note"), tool("add-note"), tool("end-note")]})
}

fn home(release: &str, filter: &str, called: &[&str]) -> Sandbox {
    let config =
        format!("platform_toolsets: {{cli: []}}\nmcp_servers: {{notes: {{command: x, tools: {{{filter}}}}}}}\n");
    let sandbox = on(release, &config);
    History::ample(&sandbox, ".hermes", called);
    sandbox.write(".hermes/cache/mcp_schema_cache.json", json!({"notes": listing()}).to_string());
    sandbox
}

#[test]
fn a_server_costs_its_declarations_or_its_lines_in_the_list() {
    let bytes = |release, filter| row(&survey(&home(release, filter, &["todo"]), &[]), "notes")["bytes"].clone();
    let declaration = r#"{"type": "function", "function": {"name": "mcp__notes__get_note", "description": "Work on a note. It has an id.", "parameters": {"type": "object", "properties": {"id": {"type": "string"}}, "required": ["id"]}}}, "#;
    assert_eq!(bytes("0.19.0", ""), 3 * declaration.len());
    assert_eq!(bytes("0.19.0", "exclude: add-note"), 2 * declaration.len());
    assert_eq!(bytes("0.19.0", "include: []"), 3 * declaration.len());
    assert_eq!(bytes("0.22.2", "include: []"), 0);
    assert_eq!(
        bytes("0.22.2", "include: [get*]"),
        r"\nnotes tools (1):\n- mcp__notes__get_note: Work on a note.".len()
    );
}

#[test]
fn a_server_that_is_partly_used_gets_an_include() {
    let includes = |called: &[&str]| survey(&home("0.19.0", "", called), &[])["includes"].take();
    let partly = includes(&["mcp__notes__get_note", "mcp_notes_add_note", "mcp__notes__list_prompts"]);
    assert_eq!(partly[0]["tools"], json!(["get-note", "add-note"]));
    for other in ["mcp__notes__renamed", "mcp__old__end_note"] {
        assert_eq!(includes(&["mcp__notes__get_note", other]), json!([]));
    }
    assert_eq!(includes(&["mcp__notes__list_prompts"]), json!([]));

    let sandbox = home("0.22.2", "", &["mcp__notes__get_note"]);
    sandbox.run(&["tools"]).exits(0).says("mcp_servers.notes.tools.include");
    sandbox.write(".hermes/cron/jobs.json", json!({"jobs": [{"enabled_toolsets": ["notes"]}]}).to_string());
    assert_eq!(survey(&sandbox, &[])["includes"], json!([]));
}

#[test]
fn the_user_can_give_the_list() {
    let sandbox = home("0.19.0", "", &["todo"]);
    let cached = row(&survey(&sandbox, &[]), "notes")["bytes"].clone();
    sandbox.write(".hermes/cache/mcp_schema_cache.json", "{");
    assert_eq!(row(&survey(&sandbox, &[]), "notes")["bytes"], Value::Null);
    sandbox.write("list.json", json!({"jsonrpc": "2.0", "result": listing()}).to_string());
    assert_eq!(row(&survey(&sandbox, &["--mcp-tools", "notes=list.json"]), "notes")["bytes"], cached);

    sandbox.run(&["tools", "--mcp-tools", "nodes=list.json"]).exits(2).says("`nodes`");
    for (text, fault) in [("[1]", "no result of"), (r#"{"tools": [], "nextCursor": "2"}"#, "nextCursor")] {
        sandbox.write("list.json", text);
        sandbox.run(&["tools", "--mcp-tools", "notes=list.json"]).exits(2).says(fault);
    }
}
