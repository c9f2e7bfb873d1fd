//! What the editor can do, and what the server offers it.

use std::path::PathBuf;

use lsp_types::{
    CodeActionKind, CodeActionOptions, CodeActionProvider, CompletionOptions, HoverProvider, InitializeResult,
    PositionEncodingKind, ServerCapabilities, ServerInfo, TextDocumentSync, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};
use serde_json::Value;

use super::document::file_path;
use super::markup::Markup;
use crate::text::ColumnUnit;

pub struct Client {
    pub unit: ColumnUnit,
    pub hover_markup: Markup,
    pub completion_markup: Markup,
    /// Whether an edit may name the version that it is for, so that the editor refuses one that comes too late.
    pub takes_versioned_edits: bool,
    /// Whether a code action may carry its edit. Without that it has to be a command, and the server has none.
    takes_action_literals: bool,
    pub root: Option<PathBuf>,
}

impl Client {
    /// Only what is used is read from `initialize`, so that an odd capability elsewhere does not stop the server.
    pub fn of(params: &Value) -> Client {
        let capabilities = &params["capabilities"];
        let words = |pointer| {
            capabilities.pointer(pointer).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
        };
        let markup = |pointer| if words(pointer).next() == Some("markdown") { Markup::Markdown } else { Markup::Plain };
        let unit = words("/general/positionEncodings").find_map(|name| match name {
            "utf-8" => Some(ColumnUnit::Byte),
            "utf-16" => Some(ColumnUnit::Utf16),
            "utf-32" => Some(ColumnUnit::Char),
            _ => None,
        });
        Client {
            unit: unit.unwrap_or(ColumnUnit::Utf16),
            hover_markup: markup("/textDocument/hover/contentFormat"),
            completion_markup: markup("/textDocument/completion/completionItem/documentationFormat"),
            takes_versioned_edits: capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true,
            takes_action_literals: capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"].is_object(),
            root: params["workspaceFolders"][0]["uri"].as_str().or(params["rootUri"].as_str()).and_then(file_path),
        }
    }

    pub fn offer(&self) -> InitializeResult {
        let capabilities = ServerCapabilities {
            position_encoding: Some(match self.unit {
                ColumnUnit::Byte => PositionEncodingKind::UTF8,
                ColumnUnit::Utf16 => PositionEncodingKind::UTF16,
                ColumnUnit::Char => PositionEncodingKind::UTF32,
            }),
            text_document_sync: Some(TextDocumentSync::Options(TextDocumentSyncOptions {
                open_close: Some(true),
                change: Some(TextDocumentSyncKind::Incremental),
                save: Some(true.into()),
                ..Default::default()
            })),
            hover_provider: Some(HoverProvider::Bool(true)),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec![" ".into(), "[".into()]),
                ..Default::default()
            }),
            code_action_provider: Some(self.code_actions()),
            ..Default::default()
        };
        let info = ServerInfo { name: env!("CARGO_PKG_NAME").into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
        InitializeResult { capabilities, server_info: Some(info) }
    }

    fn code_actions(&self) -> CodeActionProvider {
        if !self.takes_action_literals {
            return CodeActionProvider::Bool(false);
        }
        CodeActionProvider::CodeActionOptions(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QuickFix, CodeActionKind::SourceFixAll]),
            ..Default::default()
        })
    }
}
