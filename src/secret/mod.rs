//! Finding the secrets in a text, so that no output shows one.

mod embedded;
mod lines;
pub mod names;
mod nodes;

use std::borrow::Cow;

use aho_corasick::{AhoCorasick, MatchKind};

pub use embedded::has_key_prefix;

use crate::catalog::Catalog;
use crate::text::{self, Span};
use crate::yaml::{KeyPath, Kind, MapKey, Node, Parsed, Step, Value};

/// What stands for a secret, whatever its length.
pub const HIDDEN: &str = "********";

/// A shorter secret is not searched for elsewhere in the file, since it would match ordinary words.
const SHORTEST_ECHO: usize = 8;

/// The secrets of one text, as sorted spans that neither overlap nor cross a line break.
#[derive(Debug, Default)]
pub struct Mask(Vec<Span>);

/// What a scan of one text has found.
#[derive(Default)]
struct Found<'a> {
    spans: Vec<Span>,
    /// The values that are credentials for certain, which must not show in any other place either.
    credentials: Vec<&'a str>,
}

impl Mask {
    pub fn of(parsed: &Parsed, catalog: Option<&Catalog>) -> Mask {
        let [mask] = Mask::of_versions([parsed], catalog);
        mask
    }

    /// Masks for versions of one file: what is a credential in one is hidden in all.
    pub fn of_versions<const N: usize>(versions: [&Parsed; N], catalog: Option<&Catalog>) -> [Mask; N] {
        let mut credentials = Vec::new();
        let found = versions.map(|parsed| {
            let mut found = Found::default();
            if let Ok(tree) = &parsed.tree {
                nodes::scan(tree, catalog, &mut found);
            }
            lines::scan(parsed, catalog, &mut found);
            credentials.extend(found.credentials.into_iter().filter(|text| text.len() >= SHORTEST_ECHO));
            (parsed.source, found.spans)
        });
        // A key is recognised by its beginning, which keeps the automaton small.
        let patterns = credentials.iter().map(|text| &text[..text.floor_char_boundary(256)]);
        let builder = || {
            AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostLongest)
                .kind(Some(aho_corasick::AhoCorasickKind::NoncontiguousNFA))
                .build(patterns)
                .ok()
        };
        let echoes = (!credentials.is_empty()).then(builder).flatten();
        found.map(|(source, mut spans)| {
            spans.extend(
                echoes
                    .iter()
                    .flat_map(|echoes| echoes.find_iter(source))
                    .map(|echo| Span::new(echo.start(), echo.end())),
            );
            Mask::new(source, spans)
        })
    }

    pub fn new(source: &str, mut spans: Vec<Span>) -> Mask {
        spans.sort_unstable();
        spans.dedup_by(|next, kept| (next.start <= kept.end).then(|| kept.end = kept.end.max(next.end)).is_some());
        let pieces = spans.into_iter().flat_map(|span| text::lines::from(&source[..span.end], span.start));
        let trimmed =
            pieces.map(|piece| Span::new(text::lines::skip_blanks(source, piece.start).min(piece.end), piece.end));
        Mask(trimmed.filter(|piece| !piece.is_empty()).collect())
    }

    /// The secrets that overlap `span`, cut to fit it.
    pub fn within(&self, span: Span) -> impl Iterator<Item = Span> {
        let from = self.0.partition_point(|secret| secret.end <= span.start);
        let overlapping = self.0[from..].iter().take_while(move |secret| secret.start < span.end);
        overlapping.map(move |secret| Span::new(secret.start.max(span.start), secret.end.min(span.end)))
    }

    /// A span of the text, with its secrets hidden.
    pub fn show(&self, source: &str, span: Span) -> String {
        let (mut shown, mut copied) = (String::new(), span.start);
        for secret in self.within(span) {
            shown.extend([&source[copied..secret.start], HIDDEN]);
            copied = secret.end;
        }
        shown + &source[copied..span.end]
    }

    /// The data of a node, with its secrets hidden.
    pub fn value(&self, node: Node) -> Value {
        let (node, source) = (node.resolved(), node.tree().source());
        match node.kind() {
            Kind::List => Value::List(node.items().map(|item| self.value(item)).collect()),
            Kind::Map => Value::Map(
                node.entries().map(|entry| (MapKey(self.value(entry.key)), self.value(entry.value))).collect(),
            ),
            _ if self.within(node.content_span()).next().is_none() => node.value(),
            // Where the text stands in the file letter for letter, only the secret part of it goes.
            _ => match node.spelling().find(node.text()).map(|at| at + node.content_span().start) {
                Some(start) => Value::String(self.show(source, Span::new(start, start + node.text().len()))),
                None => Value::from(HIDDEN),
            },
        }
    }
}

/// A name or a line from anywhere, with what looks like a credential hidden.
pub fn scrub(text: &str) -> Cow<'_, str> {
    let mut spans = Vec::new();
    embedded::scan(text, 0, &mut spans);
    if spans.is_empty() { text.into() } else { Mask::new(text, spans).show(text, Span::new(0, text.len())).into() }
}

/// A key path for output. A slip can turn a secret into a key, as in `{api_key:sk-123}`.
pub fn scrub_path(path: &[Step]) -> String {
    let steps =
        path.iter().map(|step| step.name().map_or(step.clone(), |name| Step::Name(text::shortened(&scrub(name), 120))));
    KeyPath(steps.collect()).to_string()
}
