//! The secrets in the files of a home that are not YAML.

use super::Found;
use super::place::Reading;
use crate::model::Document;
use crate::text::{Span, lines};

/// Those that their place gives away.
pub fn placed(source: &str, document: Document) -> Found<'_> {
    let spans = match document {
        Document::Dotenv => return super::dotenv::placed(source),
        Document::Auth => after_each_name(source, ':'),
        Document::Consent | Document::Jobs | Document::Skill => Vec::new(),
        Document::Context | Document::Memory => super::prose::told_secrets(source),
    };
    Found { spans, ..Found::default() }
}

/// How closely the rest is searched for credentials.
pub fn reading(document: Document) -> Reading {
    match document {
        Document::Dotenv | Document::Auth | Document::Consent | Document::Jobs => Reading::Unknown,
        Document::Skill | Document::Context | Document::Memory => Reading::Setting,
    }
}

fn after_each_name(source: &str, separator: char) -> Vec<Span> {
    let value =
        |line: Span| Span::new(line.start + line.slice(source).find(separator).map_or(0, |at| at + 1), line.end);
    lines::all(source).map(value).collect()
}
