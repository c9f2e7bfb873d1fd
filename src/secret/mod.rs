//! Finding the secrets in a text, so that no output shows one.
//!
//! What a value is follows first from where it stands (`place`). `nodes` works that out for a file that parses, and
//! `lines` for comments and for a file that does not. A value in a secret place is hidden whole. Any other is
//! searched for credentials inside it (`embedded`), as closely as its place calls for.

mod arguments;
mod auth;
mod copies;
mod documents;
mod dotenv;
mod embedded;
mod label;
mod lines;
mod mask;
mod nodes;
mod place;
mod prose;
mod shape;
mod url;

use std::borrow::Cow;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

pub use mask::{HIDDEN, HIDDEN_IN_PROSE, Mask};
pub use shape::has_key_prefix;

use self::copies::Copies;
use self::place::Reading;
use crate::catalog::{Catalog, names};
use crate::model::Document;
use crate::text::{self, Span};
use crate::yaml::{KeyPath, Kind, MapKey, Node, NodeId, Parsed, Step, Style, Tree, Value};

/// The shortest secret that is searched for in the rest of its file.
const SHORTEST_COPY: usize = 8;
/// The shortest that is searched for in the few lines that an edit changes.
const SHORTEST_MOVED: usize = 4;
/// What people give as the key to a server that wants none.
const DUMMY_KEYS: [&str; 7] =
    ["password", "lmstudio", "lm-studio", "not-needed", "changeme", "placeholder", "anything"];

/// The secrets of one text. Those that their place gives away are found once, when the first is asked for. Reading
/// values and comments for more costs as much as parsing, and is done only for what is about to be shown.
pub struct Secrets<'a> {
    pub parsed: &'a Parsed<'a>,
    catalog: Option<Catalog>,
    document: Option<Document>,
    placed: OnceLock<Placed>,
}

struct Placed {
    mask: Mask,
    copies: Copies,
    readings: FxHashMap<NodeId, Reading>,
}

/// What a pass over one text has found.
#[derive(Default)]
struct Found<'a> {
    spans: Vec<Span>,
    /// The values that stand where only a credential goes.
    credentials: Vec<&'a str>,
    /// The values that stand where a provider, a model or the like goes.
    settings: Vec<&'a str>,
    /// How to read each scalar that is not hidden whole.
    readings: FxHashMap<NodeId, Reading>,
}

impl<'a> Secrets<'a> {
    /// `catalog` says which keys are secret, besides those that any file's names give away.
    pub fn of(parsed: &'a Parsed<'a>, catalog: Option<&Catalog>) -> Self {
        Secrets { parsed, catalog: catalog.copied(), document: None, placed: OnceLock::new() }
    }

    pub fn of_document(parsed: &'a Parsed<'a>, document: Document) -> Self {
        Secrets { document: Some(document), ..Secrets::of(parsed, None) }
    }

    fn placed(&self) -> &Placed {
        self.placed.get_or_init(|| {
            let mut found = match &self.parsed.tree {
                _ if let Some(document) = self.document => documents::placed(self.parsed.source, document),
                Ok(tree) => nodes::placed(tree, self.catalog.as_ref()),
                Err(_) => lines::in_broken_file(self.parsed.source, self.catalog.as_ref()),
            };
            found.credentials.retain(|text| text.len() >= SHORTEST_COPY && !DUMMY_KEYS.contains(text));
            if !found.credentials.is_empty() {
                // A key that is also the provider's name is a dummy.
                let settings: FxHashSet<&str> = found.settings.into_iter().collect();
                found.credentials.retain(|text| !settings.contains(text) || shape::is_random(text));
            }
            let copies = Copies::of(found.credentials, SHORTEST_COPY);
            Placed { mask: Mask::new(self.parsed.source, found.spans), copies, readings: found.readings }
        })
    }

    fn reading(&self, scalar: Node) -> Reading {
        self.placed().readings.get(&scalar.id()).copied().unwrap_or(Reading::Setting)
    }

    /// Whether a scalar is a prompt, a message or the like.
    pub fn is_prose(&self, scalar: Node) -> bool {
        self.reading(scalar) == Reading::Prose
    }

    /// A mask under which these lines, and no others, can be shown. They must be in order.
    pub fn mask(&self, shown: &[Span]) -> Mask {
        Mask::new(self.parsed.source, self.on_lines(shown)).only_showing(shown)
    }

    /// Masks for the given lines of a file before and after an edit, which changes some of them. What the edit takes from a hidden place stays
    /// hidden where it puts it, and the other way round.
    pub fn masks_for_diff(versions: [&Secrets; 2], shown: [&[Span]; 2], changed: [&[Span]; 2]) -> [Mask; 2] {
        let sources = versions.map(|version| version.parsed.source);
        let mut spans = [0, 1].map(|side| versions[side].on_lines(shown[side]));
        let mut moved = Vec::new();
        for side in [0, 1] {
            let mask = Mask::new(sources[side], spans[side].clone());
            for hidden in changed[side].iter().flat_map(|&line| mask.within(line)) {
                moved.extend(copies::respellings(hidden.slice(sources[side])));
            }
        }
        let moved = Copies::of(moved.iter().map(String::as_str), SHORTEST_MOVED);
        for side in [0, 1] {
            for line in changed[side] {
                let copies = moved.find(line.slice(sources[side]), Reading::Unknown);
                spans[side].extend(copies.into_iter().map(|span| span.shifted(line.start)));
            }
        }
        [0, 1].map(|side| Mask::new(sources[side], std::mem::take(&mut spans[side])).only_showing(shown[side]))
    }

    /// The secrets that touch these lines, which must be in order.
    fn on_lines(&self, shown: &[Span]) -> Vec<Span> {
        let placed = self.placed();
        let mut spans: Vec<Span> = shown.iter().flat_map(|&line| placed.mask.within(line)).collect();
        let mut loose_text = shown.to_vec();
        if let Ok(tree) = &self.parsed.tree {
            for scalar in scalars_on(tree, shown) {
                spans.extend(self.inside_spelling(scalar));
            }
            spans.extend(lines::in_comments(tree, self.catalog.as_ref(), shown));
            loose_text = shown.iter().flat_map(|&line| tree.comments(line)).collect();
        }
        for text in loose_text {
            let copies = placed.copies.find(text.slice(self.parsed.source), Reading::Unknown);
            let scan = |document| embedded::scan(text.slice(self.parsed.source), documents::reading(document));
            let inside = self.document.map_or(Vec::new(), scan);
            spans.extend(copies.into_iter().chain(inside).map(|span| span.shifted(text.start)));
        }
        spans
    }

    fn inside(&self, text: &str, reading: Reading) -> Vec<Span> {
        let mut spans = embedded::scan(text, reading);
        spans.extend(self.placed().copies.find(text, reading));
        spans
    }

    /// The credentials inside a scalar, as spans of the file.
    fn inside_spelling(&self, scalar: Node) -> Vec<Span> {
        let (whole, reading) = (nodes::without_quotes(scalar), self.reading(scalar));
        let spelling = whole.slice(self.parsed.source);
        let spans = self.inside(spelling, reading);
        // Escapes and folded lines can cut a credential in two, or disguise its label.
        if spelling != scalar.text() && scalar.style() != Style::BlockScalar {
            let found: FxHashSet<&str> = spans.iter().map(|span| span.slice(spelling)).collect();
            if self.inside(scalar.text(), reading).iter().any(|span| !found.contains(span.slice(scalar.text()))) {
                return vec![whole];
            }
        }
        spans.into_iter().map(|span| span.shifted(whole.start)).collect()
    }

    /// The data of a node, with its secrets hidden.
    pub fn value(&self, node: Node) -> Value {
        let node = node.resolved();
        match node.kind() {
            Kind::List => Value::List(node.items().map(|item| self.value(item)).collect()),
            Kind::Map => Value::Map(
                node.entries().map(|entry| (MapKey(self.value(entry.key)), self.value(entry.value))).collect(),
            ),
            _ => {
                let spans = self.in_scalar(node);
                if spans.is_empty() {
                    return node.value();
                }
                let stand_in = if self.is_prose(node) { HIDDEN_IN_PROSE } else { HIDDEN };
                Value::String(mask::replace(node.text(), spans, stand_in))
            }
        }
    }

    /// The secret parts of a scalar, as spans of its text.
    pub fn in_scalar(&self, scalar: Node) -> Vec<Span> {
        let (text, written) = (scalar.text(), nodes::without_quotes(scalar));
        let placed: Vec<Span> = self.placed().mask.within(written).collect();
        if !placed.is_empty() && written.slice(self.parsed.source) != text {
            return vec![Span::new(0, text.len())];
        }
        let mut spans = self.inside(text, self.reading(scalar));
        spans.extend(placed.iter().map(|span| Span::new(span.start - written.start, span.end - written.start)));
        spans
    }

    /// The key path of what stands at `offset`, if one of its keys is a secret that [`scrub_path`] cannot know of.
    pub fn path_with_hidden_key(&self, offset: usize) -> Option<String> {
        let node = self.parsed.tree.as_ref().ok()?.node_before(offset)?;
        let key_of = |node: Node<'a>| if node.is_key() { Some(node) } else { node.key() };
        let keys: Vec<Node> = node.ancestry().filter_map(key_of).filter(|key| key.is_scalar()).collect();
        // Most findings are far from any such key, and should not cost a pass over the file.
        let is_bare = |key: &Node| crate::yaml::Entry::of_key(*key).value.span().is_empty();
        let is_odd = |key: &Node| key.text().contains(|char| !shape::is_word_char(char));
        let is_below_secret = keys.iter().skip(1).any(|key| names::is_secret(key.text()));
        if !is_below_secret && !keys.iter().any(|key| is_bare(key) || is_odd(key)) {
            return None;
        }
        let hidden: Vec<&str> =
            keys.iter().filter(|key| !self.in_scalar(**key).is_empty()).map(|key| key.text()).collect();
        if hidden.is_empty() {
            return None;
        }
        let mut path = node.path();
        for step in path.0.iter_mut().filter(|step| step.name().is_some_and(|name| hidden.contains(&name))) {
            *step = HIDDEN.into();
        }
        Some(scrub_path(&path))
    }
}

/// Each scalar that touches one of the lines, which must be in order.
fn scalars_on<'t>(tree: &'t Tree, lines: &[Span]) -> Vec<Node<'t>> {
    let mut scalars = Vec::new();
    for line in lines {
        let from = tree.node_before(line.start).unwrap_or(tree.root());
        let touching = from.onwards().take_while(|node| node.span().start < line.end);
        scalars.extend(touching.filter(|node| node.is_scalar() && node.span().end > line.start));
    }
    scalars.dedup_by_key(|scalar| scalar.id());
    scalars
}

/// A name or a line from anywhere, with what looks like a credential hidden.
pub fn scrub(text: &str) -> Cow<'_, str> {
    scrub_as(text, Reading::Unknown)
}

/// Whether prose holds a credential of a known format, or one in a URL.
pub fn prose_holds_credential(text: &str) -> bool {
    !embedded::scan(text, Reading::Prose).is_empty()
}

fn scrub_as(text: &str, reading: Reading) -> Cow<'_, str> {
    // Most names are one word in lower case, which holds no credential.
    if text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_') {
        return text.into();
    }
    let spans = embedded::scan(text, reading);
    if spans.is_empty() { text.into() } else { mask::replace(text, spans, HIDDEN).into() }
}

/// A key path for output. A typo can turn a secret into a key, as in `{api_key:sk-123}`.
pub fn scrub_path(path: &[Step]) -> String {
    let scrubbed = |step: &Step| match step.name() {
        Some(name) => Step::Name(text::shortened(&scrub_as(name, Reading::Setting), 120)),
        None => step.clone(),
    };
    KeyPath(path.iter().map(scrubbed).collect()).to_string()
}
