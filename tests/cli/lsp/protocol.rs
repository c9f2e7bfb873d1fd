//! The order of messages, and what bad ones get.

use serde_json::{Value, json};

use super::editor::{Editor, range};
use crate::support::Sandbox;

fn code(response: Value) -> i64 {
    response["error"]["code"].as_i64().unwrap()
}

#[test]
fn requests_are_answered_only_between_initialize_and_shutdown() {
    let mut editor = Editor::uninitialized();
    editor.open_config("a: 1\na: 2\n");
    editor.send(br#"{"jsonrpc": "2.0", "id": "early", "method": "shutdown"}"#);
    let first = editor.receive();
    assert_eq!((first["id"].clone(), code(first)), (json!("early"), -32002));
    let offer = editor.request("initialize", json!({"capabilities": {}}));
    assert_eq!(offer["result"]["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(code(editor.request("initialize", json!({"capabilities": {}}))), -32600);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(code(editor.request("textDocument/hover", json!({}))), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.finish(), 0);
}

#[test]
fn code_actions_are_offered_only_to_a_client_that_takes_their_edits() {
    let provider = |capabilities: Value| {
        let mut offer = Editor::uninitialized().request("initialize", json!({"capabilities": capabilities}));
        offer["result"]["capabilities"]["codeActionProvider"].take()
    };
    assert_eq!(provider(json!({})), false);
    let literals = json!({"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}});
    assert_eq!(provider(json!({"textDocument": {"codeAction": literals}}))["codeActionKinds"][0], "quickfix");
}

#[test]
fn an_end_without_shutdown_has_status_1() {
    let mut editor = Editor::new();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.finish(), 1);
    assert_eq!(Editor::new().finish(), 1);
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let mut editor = Editor::new();
    let bodies = [
        (r#"{"api_key": "hunter2"#, -32700),
        ("", -32700),
        ("[]", -32600),
        (r#"{"id": 7}"#, -32600),
        (r#"{"id": {}, "method": "shutdown"}"#, -32600),
        (r#"{"id": 7, "method": "textDocument/rename"}"#, -32601),
        (r#"{"id": 7, "method": "textDocument/hover", "params": "hunter2"}"#, -32602),
        (r#"{"id": 7, "method": "textDocument/hover", "params": {"textDocument": {"uri": "a:b"}}}"#, -32602),
    ];
    for (body, expected) in bodies {
        editor.send(body.as_bytes());
        let response = editor.response();
        assert!(!response.to_string().contains("hunter2"));
        assert_eq!(code(response), expected, "{body}");
    }
    editor.send(br#"{"id": 7, "result": null}"#);
    editor.notify("$/cancelRequest", json!({"id": 7}));
    editor.notify("textDocument/didOpen", json!(5));
    editor.change("file:///never-opened.yaml", json!([{"text": ""}]));
    let params = json!({"textDocument": {"uri": "file:///never-opened.yaml"}, "position": {"line": 0, "character": 0}});
    assert_eq!(editor.request("textDocument/hover", params).get("result"), Some(&Value::Null));
}

#[test]
fn a_stream_that_cannot_be_followed_ends_with_the_reason() {
    let sandbox = Sandbox::new();
    let run = |input| sandbox.finish(&mut sandbox.command(&["lsp", "--stdio"]), input).exits(2);
    run("hello\n").says("no valid `Content-Length`");
    run("Content-Length: many\r\n\r\n").says("no valid `Content-Length`");
    run("Content-Length: 99999999999999\r\n\r\n").says("larger than the limit");
}

#[test]
fn half_a_surrogate_pair_or_a_stray_byte_keeps_its_width() {
    for odd in [&br"\ud83d"[..], b"\xe9"] {
        let mut editor = Editor::new();
        let head = br#"{"method": "textDocument/didOpen", "params": {"textDocument":
            {"uri": "untitled:1", "languageId": "yaml", "version": 0, "text": "{a: x\ud83d\ude00\\ud83d"#;
        editor.send(&[head, odd, br#", a: 2}"}}}"#].concat());
        assert_eq!(editor.diagnostics("untitled:1")[0]["range"], range((0, 16), (0, 17)));
    }
}

#[test]
fn after_an_unreadable_change_nothing_is_claimed_until_the_whole_text_comes() {
    let mut editor = Editor::new();
    let uri = editor.open_config("a: 1\n");
    editor.change(&uri, json!([{"range": {"start": -1}, "text": "b: 2"}]));
    assert!(editor.diagnostics(&uri)[0]["message"].as_str().unwrap().contains("not checked"));
    editor.change(&uri, json!([{"text": "agent: {}\nagent: {}\n"}]));
    assert_eq!(editor.rules(&uri), ["duplicate-key"]);
}
