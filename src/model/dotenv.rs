//! The variables of a `.env` file, each with its place.

use rustc_hash::FxHashMap;

use crate::text::{self, Span, lines};

#[derive(Default)]
pub struct Dotenv {
    variables: FxHashMap<String, (String, Span)>,
}

impl Dotenv {
    /// Of two lines for one name, the later wins.
    pub fn parse(source: &str) -> Dotenv {
        let mut spans = FxHashMap::default();
        for line in lines::all(source) {
            let content = line.slice(source).trim_start();
            let assignment = content.strip_prefix("export ").unwrap_or(content).trim_start();
            if let Some((name, _)) = assignment.split_once('=') {
                let start = line.end - assignment.len();
                spans.insert(name.trim_end(), Span::new(start, start + name.trim_end().len()));
            }
        }
        let mut variables = FxHashMap::default();
        for (name, value) in dotenvy::from_read_iter(&source.as_bytes()[text::content_start(source)..]).flatten() {
            let span = spans.get(name.as_str()).copied().unwrap_or_default();
            variables.insert(name, (value, span));
        }
        Dotenv { variables }
    }

    /// The value, and where the name stands.
    pub fn get(&self, name: &str) -> Option<(&str, Span)> {
        self.variables.get(name).map(|(value, span)| (value.as_str(), *span))
    }
}
