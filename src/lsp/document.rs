//! The editor's copy of a file.

use std::path::PathBuf;

use lsp_types::{Range, Uri};
use serde::Deserialize;
use url::Url;

use super::positions::Positions;
use crate::lint::Options;
use crate::project::Mistake;
use crate::text::ColumnUnit;
use crate::yaml::Parsed;

pub struct Document {
    pub uri: Uri,
    /// `None` for a buffer that is no local file.
    pub path: Option<PathBuf>,
    pub version: i32,
    /// As far as the editor says.
    pub is_yaml: bool,
    /// `None` after a change that could not be read, until the whole text comes again. An edit made for a text that
    /// is not the editor's would damage the file.
    pub text: Option<String>,
    /// Whether the editor has yet to get the diagnostics for this text.
    pub is_stale: bool,
}

/// The protocol's own type would take a change with a malformed range for the whole text.
#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

impl Document {
    pub fn apply(&mut self, change: Change, unit: ColumnUnit) {
        match (change.range, &mut self.text) {
            (None, text) => *text = Some(change.text),
            (Some(range), Some(text)) => {
                let span = Positions::new(text, unit).span(range);
                text.replace_range(span.start..span.end, &change.text);
            }
            (Some(_), None) => {}
        }
    }
}

/// A document as the engine reads it.
pub struct Reading<'a> {
    pub document: &'a Document,
    pub parsed: Parsed<'a>,
    pub positions: Positions<'a>,
    pub options: Options,
    /// With a mistake in the settings, `options` are the defaults.
    pub mistake: Option<std::sync::Arc<Mistake>>,
}

pub fn file_path(uri: &str) -> Option<PathBuf> {
    Url::parse(uri).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

pub fn file_uri(path: &std::path::Path) -> Option<Uri> {
    Url::from_file_path(path).ok().map(|url| Uri(url.into()))
}
