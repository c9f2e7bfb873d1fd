//! The secrets in the files of a home that are not YAML.

use super::Found;
use super::place::Reading;
use crate::model::Document;

/// Those that their place gives away.
pub fn placed(source: &str, document: Document) -> Found<'_> {
    let spans = match document {
        Document::Dotenv => return super::dotenv::placed(source),
        Document::Auth => super::auth::hidden(source),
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
