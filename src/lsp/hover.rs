//! The facts about the key under the cursor.

use lsp_types::{Contents, Hover, HoverParams};

use super::client::Client;
use super::cursor::{self, Cursor};
use super::document::Reading;
use crate::catalog::{Format, toolsets};
use crate::secret;
use crate::text::Span;
use crate::yaml::{KeyPath, Step};

pub fn hover(reading: &Reading, client: &Client, params: HoverParams) -> Option<Hover> {
    let root = reading.options.root_spec(reading.parsed.tree.as_ref().ok())?;
    let (mut path, span, word) =
        subject(reading, reading.positions.offset(params.text_document_position_params.position))?;
    let names_toolset = root.find(&path)?.format == Some(Format::Toolset);
    let contents = match toolsets::find(&word, root.release).filter(|_| names_toolset) {
        Some(toolset) => client.hover_markup.toolset(toolset),
        None => {
            // It is the list that has a description and a default.
            while path.0.pop_if(|step| matches!(step, Step::Index(_))).is_some() {}
            let spec = root.find(&path).filter(|_| !path.is_empty())?;
            client.hover_markup.key(&secret::scrub_path(&path), spec, root.retired_section(&path))
        }
    };
    Some(Hover { contents: Contents::MarkupContent(contents), range: Some(reading.positions.range(span)) })
}

/// The path, place and text of the key or scalar at `offset`.
fn subject(reading: &Reading, offset: usize) -> Option<(KeyPath, Span, String)> {
    let Ok(tree) = &reading.parsed.tree else {
        let cursor = Cursor::at(reading.parsed.source, offset).filter(|cursor| !cursor.word.is_empty())?;
        let word = cursor.word.slice(reading.parsed.source).trim_matches(['"', '\'']);
        let path = if cursor.is_key() { cursor.path.join(word) } else { cursor.path };
        return Some((path, cursor.word, word.to_owned()));
    };
    // A cursor just behind a word is still on it.
    let node = [offset, offset.saturating_sub(1)].into_iter().find_map(|offset| tree.scalar_at(offset))?;
    Some((cursor::path_as_read(node), node.content_span(), node.text().to_owned()))
}
