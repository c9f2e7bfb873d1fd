//! The life of a connection: which message is allowed when, and who answers it.

use lsp_server::{Message, Notification, Request, Response};
use serde_json::{Value, json};

use super::client::Client;
use super::editor::Editor;
use super::failure::{Failure, guarded};
use super::transport::{Incoming, Outgoing};
use super::{actions, completion, hover};
use crate::catalog::Version;

/// The `type` of a message that the editor shows as an error.
const ERROR_MESSAGE: u8 = 1;

#[derive(Default)]
enum Stage {
    #[default]
    Waiting,
    Serving(Box<Editor>),
    ShutDown,
}

#[derive(Default)]
pub struct Server {
    hermes_version: Option<Version>,
    stage: Stage,
    output: Vec<Outgoing>,
}

impl Server {
    pub fn new(hermes_version: Option<Version>) -> Server {
        Server { hermes_version, ..Server::default() }
    }

    pub fn is_shut_down(&self) -> bool {
        matches!(self.stage, Stage::ShutDown)
    }

    pub fn take_output(&mut self) -> Vec<Outgoing> {
        std::mem::take(&mut self.output)
    }

    pub fn handle(&mut self, incoming: Incoming) {
        match incoming {
            Incoming::Request(Request { id, method, params }) => {
                self.publish();
                let response = match guarded(|| self.answer(&method, params)) {
                    Ok(result) => Response { id, response_result: Ok(result) },
                    Err(failure) => Response::new_err(id, failure.code() as i32, failure.to_string()),
                };
                self.output.push(Outgoing::Message(response.into()));
            }
            Incoming::Notification(Notification { method, params }) => {
                let Stage::Serving(editor) = &mut self.stage else { return };
                let outcome = guarded(|| editor.note(&method, params));
                if let Err(failure) = outcome {
                    let params = json!({"type": ERROR_MESSAGE, "message": format!("{method}: {failure}")});
                    self.output.push(Outgoing::Message(Notification::new("window/logMessage".into(), params).into()));
                }
                if method != "textDocument/didChange" {
                    self.publish();
                }
            }
            Incoming::Response => {}
            Incoming::Malformed(code, reason) => self.output.push(Outgoing::Rejection(code, reason)),
        }
    }

    /// Sends the diagnostics that the editor does not have yet.
    pub fn publish(&mut self) {
        let Stage::Serving(editor) = &mut self.stage else { return };
        let notification = |params| Notification::new("textDocument/publishDiagnostics".into(), params);
        let messages = editor.news().into_iter().map(notification).map(Message::from);
        self.output.extend(messages.map(Outgoing::Message));
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Failure> {
        match (&mut self.stage, method) {
            (Stage::Waiting, "initialize") if params.is_object() => {
                let client = Client::of(&params);
                let offer = json!(client.offer());
                self.stage = Stage::Serving(Editor::new(client, self.hermes_version).into());
                Ok(offer)
            }
            (Stage::Waiting, "initialize") => Err(Failure::Params),
            (Stage::Waiting, _) => Err(Failure::NotInitialized),
            (Stage::Serving(_), "initialize") => Err(Failure::Initialized),
            (Stage::Serving(_), "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (Stage::Serving(editor), "textDocument/hover") => editor.ask(params, hover::hover),
            (Stage::Serving(editor), "textDocument/completion") => editor.ask(params, completion::complete),
            (Stage::Serving(editor), "textDocument/codeAction") => editor.ask(params, actions::offer),
            (Stage::Serving(_), _) => Err(Failure::UnknownMethod),
            (Stage::ShutDown, _) => Err(Failure::ShutDown),
        }
    }
}
