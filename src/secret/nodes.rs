//! Gives each scalar of a file that parses its place, and so finds those that are secret.

use rustc_hash::FxHashSet;

use super::arguments::Arguments;
use super::place::{self, Place, Reading};
use super::{Found, label, shape};
use crate::catalog::{Catalog, Shapes, Spec, Traits, names};
use crate::text::{Span, lines};
use crate::yaml::{Entry, Kind, Node, NodeId, Style, Tree, Type};

pub fn placed<'a>(tree: &'a Tree, catalog: Option<&Catalog>) -> Found<'a> {
    let mut walk = Walk { catalog, found: Found::default(), followed: FxHashSet::default(), last: Last::Other };
    for document in tree.documents() {
        walk.visit(tree.node(document.root), catalog.map(Catalog::root), Place::UNKNOWN);
    }
    walk.found
}

/// The text of a scalar as it stands in the file.
pub fn without_quotes(scalar: Node) -> Span {
    let span = scalar.content_span();
    match scalar.style() {
        Style::SingleQuoted | Style::DoubleQuoted => Span::new(span.start + 1, span.end - 1),
        Style::BlockScalar => Span::new(lines::end(scalar.tree().source(), span.start).min(span.end), span.end),
        _ => span,
    }
}

struct Walk<'a, 'c> {
    catalog: Option<&'c Catalog>,
    found: Found<'a>,
    followed: FxHashSet<(NodeId, Place)>,
    last: Last,
}

/// What came last in the text. An entry that makes no sense where it stands has likely slid out of that.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Variables,
    Secret,
    Other,
}

impl<'a> Walk<'a, '_> {
    fn visit(&mut self, node: Node<'a>, spec: Option<Spec>, place: Place) {
        match node.kind() {
            // What an alias brings into a secret place is secret where it is written.
            Kind::Alias => {
                if self.followed.insert((node.resolved().id(), place)) {
                    self.visit(node.resolved(), spec, place);
                }
            }
            Kind::Scalar(_) => self.scalar(node, place),
            Kind::List => {
                let mut arguments = arguments_of(node);
                for item in node.items() {
                    let place = self.argument(&mut arguments, item, place);
                    self.visit(item, spec.and_then(Spec::item), place);
                }
                if arguments.expects_secret() {
                    self.last = Last::Secret;
                }
            }
            Kind::Map => {
                let mut arguments = Arguments::default();
                for entry in node.written_entries() {
                    // `hermes config set` writes arguments as a mapping with numbers for keys.
                    let is_item = shape::is_number(entry.name());
                    let place = if is_item { self.argument(&mut arguments, entry.value, place) } else { place };
                    self.entry(entry, spec, place);
                }
            }
        }
    }

    /// The place of an item, which may be an argument of a command.
    fn argument(&mut self, arguments: &mut Arguments<'a>, item: Node<'a>, list: Place) -> Place {
        if list != Place::UNKNOWN && list != Place::Shown(Reading::Setting) {
            return list;
        }
        let item = item.resolved();
        let text = if item.is_scalar() { item.text() } else { item.spelling() };
        let place = if arguments.hides(text) {
            Place::Secret
        } else if arguments.expects_ordinary() {
            Place::Shown(Reading::Setting)
        } else {
            list
        };
        // The value in `--password=two words` is all the rest of its item.
        if item.is_scalar()
            && let Some((name, value)) = text.split_once(['=', ' '])
        {
            arguments.push(name);
            let is_assignment = text[name.len()..].starts_with('=') && names::is_variable(name);
            if arguments.hides(value) || (is_assignment && place::of_variable(name, Some(value)).hides(value)) {
                let span = without_quotes(item);
                let start = if item.spelling().contains(name) { span.start + name.len() + 1 } else { span.start };
                self.found
                    .spans
                    .push(Span::new(item.tree().source().floor_char_boundary(start).min(span.end), span.end));
            }
        }
        arguments.push(text);
        place
    }

    fn entry(&mut self, entry: Entry<'a>, parent: Option<Spec>, around: Place) {
        if entry.is_merge() {
            return self.visit(entry.value, parent, around);
        }
        // No-break spaces from a web page are a part of the name.
        let name = entry.name().trim();
        let value = entry.value.resolved();
        let text = value.is_scalar().then(|| value.text());
        let listed = parent.and_then(|parent| Some(parent.below(parent.named(name)?)));
        let spec = listed.or_else(|| chosen_key(parent?, name, value));
        self.key(entry, spec, around);

        let place = match (around, listed, spec) {
            (Place::Secret | Place::Credentials, ..) => around,
            (Place::Variables, ..) => place::of_variable(name, text),
            (_, Some(spec), _) => place::of_listed_key(name, text, spec),
            (Place::VariableName, ..) => around,
            (_, None, Some(spec)) => place::of_chosen_key(name, text, spec),
            (_, None, None) => self.unlisted(entry, parent, around),
        };
        if matches!(place, Place::Variables | Place::Credentials) || around == Place::Variables {
            self.last = Last::Variables;
        } else if place == Place::Secret && self.last != Last::Variables {
            self.last = Last::Secret;
        } else if spec.is_some() || text.is_none() || self.last == Last::Secret {
            self.last = Last::Other;
        }
        if value.kind() != Kind::Scalar(Type::Bool) {
            self.visit(entry.value, spec, place);
        }
    }

    /// A typo can make a key of a secret, as in `{NAME:value}` or `{password: two,words}`.
    fn key(&mut self, entry: Entry<'a>, spec: Option<Spec>, around: Place) {
        let name = entry.name();
        let is_bare = entry.value.span().is_empty() && spec.is_none();
        let is_odd = name.trim().contains(|char: char| !shape::is_word_char(char) && char != '.');
        let is_inside = around >= Place::Variables && (is_odd || (is_bare && entry.key.in_flow()));
        let is_cut_off = is_bare && self.last == Last::Secret && (entry.key.in_flow() || !names::is_telling(name));
        let place = if around == Place::Secret || is_inside || is_cut_off {
            Place::Secret
        } else if is_bare || !entry.key.is_scalar() {
            Place::UNKNOWN
        } else {
            Place::Shown(Reading::Setting)
        };
        // Nearly every key is a plain name, and needs no record.
        if place != Place::Shown(Reading::Setting) || is_odd {
            self.visit(entry.key, None, place);
        }
    }

    fn unlisted(&self, entry: Entry, parent: Option<Spec>, around: Place) -> Place {
        let (name, value) = (entry.name().trim(), entry.value.resolved());
        let text = value.is_scalar().then(|| value.text());
        let place = place::of_unlisted_key(name, text, self.catalog);
        if place > Place::UNKNOWN {
            return place;
        }
        if value.is_scalar() && self.is_stray_variable(entry, parent) {
            return place::of_variable(name, text);
        }
        let is_prose = parent.is_some_and(|parent| parent.traits.contains(Traits::PROSE));
        if is_prose {
            return Place::Shown(Reading::Prose);
        }
        let is_inherited = place == Place::UNKNOWN && shape::is_number(name);
        if is_inherited { around } else { place }
    }

    /// Whether an unknown key is a variable or a header whose line, or whose heading, is mistyped.
    fn is_stray_variable(&self, entry: Entry, parent: Option<Spec>) -> bool {
        let name = entry.name().trim();
        if names::is_upper_case(name) || names::is_header(name) {
            // Those at the root are settings that the gateway exports, and are judged by their names.
            return self.last == Last::Variables || entry.value.ancestry().nth(2).is_some();
        }
        let Some(parent) = parent.filter(|parent| parent.any_child.is_some() || !parent.children.is_empty()) else {
            return false;
        };
        if self.last != Last::Variables || names::is_prose(name) || shape::is_path(entry.value.text()) {
            return false;
        }
        let is_amount = entry.value.text().len() < 6 && shape::is_number(entry.value.text());
        let is_misspelt = name.len() < 64
            && parent.children.iter().any(|(known, key)| {
                key.mistaken.contains(&name) || (name.len() > 4 && strsim::osa_distance(known, name) <= 1)
            });
        !is_amount && !is_misspelt
    }

    fn scalar(&mut self, node: Node<'a>, place: Place) {
        // An unquoted password that begins with `!` or `&` is read as a tag or an anchor.
        let is_property = node.tag().is_some() || (node.anchor().is_some() && !node.is_aliased());
        if is_property && place > Place::UNKNOWN {
            return self.found.spans.push(node.span());
        }
        if node.is_empty() {
            return;
        }
        if place.hides(node.text()) {
            self.found.spans.push(without_quotes(node));
            if place != Place::Variables && !node.is_key() {
                self.found.credentials.push(node.text().trim());
            }
            return;
        }
        let reading = if let Place::Shown(reading) = place { reading } else { Reading::Setting };
        // An anchor is read as closely as any place that it is used in, but a place that says nothing does not count.
        let known = self.found.readings.entry(node.id()).or_insert(reading);
        *known = if *known == Reading::Unknown { reading } else { reading.max(*known) };
        if reading == Reading::Setting {
            self.found.settings.push(node.text());
        }
        if reading != Reading::Prose
            && let Some(span) = self.swallowed_secret(node)
        {
            self.found.spans.push(span);
        }
    }

    /// A lost colon, space or quote makes one scalar of several entries. All from the first secret on is hidden.
    fn swallowed_secret(&self, node: Node) -> Option<Span> {
        let (source, span) = (node.tree().source(), without_quotes(node));
        if node.style() == Style::BlockScalar || !span.slice(source).contains(|char| !shape::is_word_char(char)) {
            return None;
        }
        let mut after_heading = false;
        for line in lines::from(&source[..span.end], span.start) {
            let text = line.slice(source).trim_start();
            if after_heading && !text.is_empty() {
                return Some(Span::new(line.end - text.len(), span.end));
            }
            // What follows a key on its line is a value, whatever it looks like.
            let margin = source[..line.start].trim_end_matches([' ', '\t']);
            if line.start == span.start && !node.is_key() && !margin.is_empty() && !margin.ends_with(['\n', '\r', '-'])
            {
                continue;
            }
            let text = text.strip_prefix('-').map_or(text, str::trim_start);
            let (name, value) = label::split_entry(text).unwrap_or((text.trim_end(), ""));
            // The first word of a sentence or of a command is no key, even if it is `env` or `token`.
            let has_separator = text[..text.len() - value.len()].trim_end().ends_with([':', '：', '=', ';']);
            let is_item = line.start == span.start && margin.ends_with('-');
            let is_entry = has_separator || name.contains(['_', '-']) || !(is_item || value.contains(' '));
            if name.starts_with('-') || !is_entry {
                continue;
            }
            let mut place = place::of_unlisted_key(name, Some(value), self.catalog);
            if names::is_variable(name) || names::is_header(name) || (self.last == Last::Variables && has_separator) {
                place = place.max(place::of_variable(name, Some(value)));
            }
            after_heading |= value.is_empty() && place > Place::UNKNOWN;
            if place.hides(value) {
                return Some(Span::new(line.end - value.len(), span.end));
            }
        }
        None
    }
}

/// What the catalogue says of any key of this mapping, unless the value shows that this is no such entry.
fn chosen_key(parent: Spec, name: &str, value: Node) -> Option<Spec> {
    let key = parent.any_child?;
    let fits = if value.is_scalar() {
        !Shapes::COLLECTION.contains(key.shapes) && !key.shapes.contains(Shapes::ANY)
    } else {
        // An `env` that has slid left stands where a server does.
        !names::is_container(name) || value.entries().any(|entry| key.named(entry.name()).is_some())
    };
    fits.then(|| parent.below(key))
}

/// Begins with the program, where a `command` stands beside the list.
fn arguments_of(list: Node<'_>) -> Arguments<'_> {
    let mut arguments = Arguments::default();
    if list.key().is_some_and(|key| key.text() == "args") {
        let command = list.parent().and_then(|server| server.get("command"));
        arguments.push(command.map_or("", |command| command.resolved().text()));
    }
    arguments
}
