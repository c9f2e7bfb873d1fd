//! An editor, as far as a test needs one.

use std::collections::HashMap;
use std::io::{BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{CONFIG, Sandbox};

/// Stands for the cursor in a test's text.
pub const CURSOR: char = '‸';
/// Only so that a server which never answers fails the test.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    messages: Receiver<Value>,
    published: HashMap<String, Value>,
    version: i32,
}

impl Editor {
    pub fn uninitialized() -> Editor {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command(&["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|read| sender.send(read).ok())
        });
        Editor { sandbox, server, messages, published: HashMap::new(), version: 0 }
    }

    pub fn with(capabilities: Value) -> Editor {
        let mut editor = Editor::uninitialized();
        editor.request("initialize", json!({"capabilities": capabilities, "rootUri": editor.uri("")}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn new() -> Editor {
        Editor::with(json!({}))
    }

    pub fn uri(&self, relative: &str) -> String {
        url::Url::from_file_path(self.sandbox.path(relative)).unwrap().into()
    }

    pub fn send(&mut self, body: &[u8]) {
        let header = format!("Content-Length: {}\r\n\r\n", body.len());
        self.server.stdin.as_ref().unwrap().write_all(&[header.as_bytes(), body].concat()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string().as_bytes());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string().as_bytes());
        self.response()
    }

    pub fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).expect("a message from the server");
        if message["method"] == "textDocument/publishDiagnostics" {
            self.published.insert(message["params"]["uri"].as_str().unwrap().into(), message["params"].clone());
        }
        message
    }

    pub fn response(&mut self) -> Value {
        std::iter::repeat_with(|| self.receive()).find(|message| message.get("id").is_some()).unwrap()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.open_as("yaml", uri, text);
    }

    pub fn open_as(&mut self, language: &str, uri: &str, text: &str) {
        self.version += 1;
        let document = json!({"uri": uri, "languageId": language, "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn open_config(&mut self, text: &str) -> String {
        let uri = self.uri(CONFIG);
        self.open(&uri, text);
        uri
    }

    pub fn change(&mut self, uri: &str, changes: Value) {
        self.version += 1;
        let document = json!({"uri": uri, "version": self.version});
        self.notify("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    /// What the editor shows once the server has dealt with everything sent so far.
    pub fn diagnostics(&mut self, uri: &str) -> Vec<Value> {
        self.request("$/anything", Value::Null);
        let published = &self.published[uri];
        assert!(published["version"].as_i64().is_none_or(|version| version <= self.version.into()));
        published["diagnostics"].as_array().unwrap().clone()
    }

    pub fn rules(&mut self, uri: &str) -> Vec<String> {
        strings(&self.diagnostics(uri), "code")
    }

    /// Opens a text as the config and asks about the place of its cursor. Returns the text without that, too.
    pub fn ask(&mut self, method: &str, marked: &str, context: Value) -> (String, Value) {
        let (before, after) = marked.split_once(CURSOR).unwrap();
        let text = format!("{before}{after}");
        let uri = self.open_config(&text);
        let at = end_of(before);
        let range = json!({"start": at, "end": at});
        let params = json!({"textDocument": {"uri": uri}, "position": at, "range": range, "context": context});
        let response = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(response.get("error"), None, "{marked:?}");
        (text, response["result"].clone())
    }

    /// Closes the server's input and returns its exit status.
    pub fn finish(mut self) -> i32 {
        self.server.wait().unwrap().code().unwrap()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read(output: &mut impl std::io::BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    output.read_line(&mut header).ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

pub fn strings(objects: &[Value], field: &str) -> Vec<String> {
    objects.iter().map(|object| object[field].as_str().unwrap_or_default().to_owned()).collect()
}

pub fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": {"line": start.0, "character": start.1}, "end": {"line": end.0, "character": end.1}})
}

/// The position behind a text, in UTF-16.
pub fn end_of(text: &str) -> Value {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let last = text.rsplit('\n').next().unwrap();
    json!({"line": text.matches('\n').count(), "character": last.encode_utf16().count()})
}

pub fn apply(text: &str, edits: &[Value]) -> String {
    let offset = |position: &Value| {
        let mut offsets = (0..=text.len()).filter(|&at| text.is_char_boundary(at));
        offsets.rfind(|&at| end_of(&text[..at]) == *position).expect("a position in the text")
    };
    edits.iter().rev().fold(text.to_owned(), |mut result, edit| {
        let span = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(span, edit["newText"].as_str().unwrap());
        result
    })
}
