//! What an editor has open, and what it has been told about it.

use std::collections::HashMap;

use indexmap::IndexMap;
use lsp_types::{
    Diagnostic, DidChangeWatchedFilesParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsParams, TextDocumentItem, Uri,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::Client;
use super::diagnostics;
use super::document::{Change, Document, Reading, file_path};
use super::failure::{Failure, decode, guarded};
use super::workspace::Workspace;
use crate::catalog::Version;
use crate::project::SETTINGS_NAME;

/// What editors call the other files of a home. A server that is set up for those gets every file of their kind.
const OTHER_LANGUAGES: [&str; 9] =
    ["markdown", "json", "jsonc", "sh", "bash", "shellscript", "env", "dotenv", "properties"];

pub struct Editor {
    client: Client,
    workspace: Workspace,
    documents: IndexMap<Uri, Document>,
    /// Documents whose diagnostics are yet to be taken back.
    closed: Vec<Uri>,
    /// What is shown in settings files and catalogues.
    mistakes: HashMap<Uri, Diagnostic>,
}

impl Editor {
    pub fn new(client: Client, hermes_version: Option<Version>) -> Editor {
        let workspace = Workspace::new(client.root.clone(), hermes_version);
        Editor { client, workspace, documents: IndexMap::new(), closed: Vec::new(), mistakes: HashMap::new() }
    }

    /// Answers a request about a document, with null if that is not open or not read.
    pub fn ask<P: DeserializeOwned, R: serde::Serialize>(
        &mut self,
        params: Value,
        handler: fn(&Reading, &Client, P) -> R,
    ) -> Result<Value, Failure> {
        let uri: Uri = decode(params["textDocument"]["uri"].clone())?;
        let params = decode(params)?;
        let read = |document| self.workspace.read(document, self.client.unit).ok()?;
        Ok(json!(self.documents.get(&uri).and_then(read).map(|reading| handler(&reading, &self.client, params))))
    }

    pub fn note(&mut self, method: &str, params: Value) -> Result<(), Failure> {
        match method {
            "textDocument/didOpen" => self.open(decode::<DidOpenTextDocumentParams>(params)?.text_document),
            "textDocument/didChange" => self.change(params)?,
            "textDocument/didClose" => {
                let uri = decode::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                self.closed.extend(self.documents.shift_remove(&uri).map(|document| document.uri));
            }
            "workspace/didChangeWatchedFiles" => {
                let changes = decode::<DidChangeWatchedFilesParams>(params)?.changes;
                let mut paths = changes.iter().filter_map(|change| file_path(&change.uri.0));
                if paths.any(|path| self.workspace.depends_on(&path)) {
                    self.reload();
                }
                self.reread_neighbours();
            }
            "textDocument/didSave" => self.reread_neighbours(),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, TextDocumentItem { uri, version, text, language_id }: TextDocumentItem) {
        let path = file_path(&uri.0);
        // The settings are no YAML, and count as they are saved.
        if !path.as_ref().is_some_and(|path| path.ends_with(SETTINGS_NAME)) {
            self.workspace.forget_homes();
            let is_yaml = !OTHER_LANGUAGES.contains(&String::from(language_id).as_str());
            self.documents
                .insert(uri.clone(), Document { uri, path, version, is_yaml, text: Some(text), is_stale: true });
        }
    }

    fn change(&mut self, mut params: Value) -> Result<(), Failure> {
        let uri: Uri = decode(params["textDocument"]["uri"].clone())?;
        let Some(document) = self.documents.get_mut(&uri) else { return Ok(()) };
        document.is_stale = true;
        document.version = decode(params["textDocument"]["version"].take()).unwrap_or(document.version);
        let changes: Vec<Change> = decode(params["contentChanges"].take()).inspect_err(|_| document.text = None)?;
        changes.into_iter().for_each(|change| document.apply(change, self.client.unit));
        Ok(())
    }

    /// A document is judged with the other files of its home as they are saved.
    fn reread_neighbours(&mut self) {
        self.workspace.forget_homes();
        self.documents.values_mut().for_each(|document| document.is_stale = true);
    }

    fn reload(&mut self) {
        self.workspace.forget_settings();
        self.documents.values_mut().for_each(|document| document.is_stale = true);
    }

    /// The diagnostics that have changed since the last call.
    pub fn news(&mut self) -> Vec<PublishDiagnosticsParams> {
        if self.workspace.has_changed() {
            self.reload();
        }
        let unversioned = |uri, diagnostics| PublishDiagnosticsParams { uri, version: None, diagnostics };
        let mut news: Vec<_> = self.closed.drain(..).map(|uri| unversioned(uri, Vec::new())).collect();
        if news.is_empty() && !self.documents.values().any(|document| document.is_stale) {
            return news;
        }
        let (unit, mut mistakes) = (self.client.unit, HashMap::new());
        for document in self.documents.values_mut() {
            let found = guarded(|| Ok(self.workspace.settings(document).err())).ok().flatten();
            mistakes.extend(found.and_then(|mistake| diagnostics::of_mistake(&mistake, unit)));
            if std::mem::take(&mut document.is_stale) {
                let diagnostics = guarded(|| Ok(diagnostics::of_document(document, &mut self.workspace, unit)))
                    .unwrap_or_else(|failure| vec![diagnostics::unchecked(failure)]);
                let (uri, version) = (document.uri.clone(), Some(document.version));
                news.push(PublishDiagnosticsParams { uri, version, diagnostics });
            }
        }
        let mended = self.mistakes.keys().filter(|uri| !mistakes.contains_key(uri));
        news.extend(mended.map(|uri| unversioned(uri.clone(), Vec::new())));
        let fresh = mistakes.iter().filter(|&(uri, mistake)| self.mistakes.get(uri) != Some(mistake));
        news.extend(fresh.map(|(uri, mistake)| unversioned(uri.clone(), vec![mistake.clone()])));
        self.mistakes = mistakes;
        news
    }
}
