//! How much sense a text makes, in points. Only the difference between two readings of the same lines means anything.

use super::excerpt::Habits;
use crate::catalog::{Catalog, Key, Shapes, Status, Traits};
use crate::lint::judge::could_ever_take;
use crate::text::{Span, lines};
use crate::yaml::{Entry, KeyPath, Kind, Node, Style, Tree};

/// A key that the catalogue has in this place, with a value that it takes.
pub const KNOWN: i32 = 4;
/// One that it has here as an alias or a leftover, or a variable among variables.
pub const TOLERATED: i32 = 3;
/// A name of the user's choice, an item, or a known key with the wrong kind of value.
pub const POSSIBLE: i32 = 1;
pub const UNKNOWN: i32 = 0;
const UNFIT: i32 = -1;
pub const REPEATED: i32 = -4;
const LEFT_EMPTY: i32 = -2;
const LACKS_REQUIRED: i32 = -2;
const ODD_LAYOUT: i32 = -1;
/// An item that begins with a dash, and is no option of a command.
const STRAY_DASH: i32 = -3;
const BEGINS_LIKE_THE_ITEM_ABOVE: i32 = 1;
/// For each line that continues an unquoted text where no wrapping explains it.
const RUNS_ON: i32 = -3;
/// Likewise, where each line is one word.
const WORDS_RUN_ON: i32 = -5;

/// PyYAML wraps at 80 columns, and people at much the same.
const SHORTEST_WRAPPED_LINE: usize = 60;

#[derive(Default)]
pub struct Fit {
    pub points: i32,
    pub repeats: i32,
    /// Sections that are empty, or not indented as the file's others are. `points` has counted them too.
    pub oddities: i32,
    /// The place and the points of the innermost entry or item that begins on the line in question.
    pub entry: Option<(KeyPath, i32)>,
}

impl Fit {
    pub fn of(tree: &Tree, catalog: Option<&Catalog>, habits: Habits, line: Span) -> Fit {
        let mut judge = Judge { fit: Fit::default(), habits, line };
        for document in tree.documents() {
            let root = tree.node(document.root);
            if lines::column(tree.source(), root.content_span().start) > 0 {
                judge.fit.points += ODD_LAYOUT;
            }
            judge.value(root, catalog.map_or(Place::Free, |catalog| Place::Listed(catalog.root)));
        }
        judge.fit
    }

    pub fn total(&self) -> i32 {
        self.points + REPEATED * self.repeats
    }
}

/// What the catalogue says of a value's place.
#[derive(Clone, Copy)]
enum Place {
    Listed(&'static Key),
    /// Anything may stand here.
    Free,
    /// Nothing reads this.
    Unread,
}

impl Place {
    fn of(key: &'static Key) -> Place {
        if key.shapes.contains(Shapes::ANY) && key.children.is_empty() { Place::Free } else { Place::Listed(key) }
    }
}

struct Judge {
    fit: Fit,
    habits: Habits,
    line: Span,
}

impl Judge {
    fn value(&mut self, node: Node, place: Place) {
        match node.kind() {
            Kind::Map => self.mapping(node, place),
            Kind::List => self.list(node, place),
            _ => self.fit.points += running_on(node),
        }
    }

    fn mapping(&mut self, map: Node, place: Place) {
        for entry in map.written_entries() {
            let (points, inner) = judge_entry(entry, place);
            self.count(entry.key, points);
            self.fit.repeats += i32::from(entry.key.is_overridden());
            self.layout(entry);
            self.value(entry.value, inner);
        }
        if let Place::Listed(key) = place {
            let is_missing =
                |(name, child): &(&str, &Key)| child.traits.contains(Traits::REQUIRED) && map.entry(name).is_none();
            if key.traits.contains(Traits::HAS_REQUIRED) && key.children.iter().any(is_missing) {
                self.fit.points += LACKS_REQUIRED;
            }
        }
    }

    fn list(&mut self, list: Node, place: Place) {
        let holds_options =
            list.key().is_none_or(|key| ["arg", "flag", "command"].iter().any(|word| key.text().contains(word)));
        let mut first_key_above = None;
        for item in list.items() {
            let (points, inner) = match place {
                Place::Listed(Key { item: Some(key), .. }) => judge_unnamed(item, key),
                Place::Listed(key) if !key.shapes.contains(Shapes::LIST) => (UNKNOWN, Place::Unread),
                Place::Listed(_) | Place::Free => (POSSIBLE, Place::Free),
                Place::Unread => (UNKNOWN, Place::Unread),
            };
            // A mapping counts by its entries, or a dash before any of them would gain a point.
            self.count(item, if item.kind() == Kind::Map { points.min(UNKNOWN) } else { points });
            if item.as_str().is_some_and(|text| text.starts_with('-')) && !holds_options {
                self.fit.points += STRAY_DASH;
            }
            let first_key = item.written_entries().next().map(Entry::name);
            if first_key.is_some() && first_key == first_key_above {
                self.fit.points += BEGINS_LIKE_THE_ITEM_ABOVE;
            }
            first_key_above = first_key;
            self.value(item, inner);
        }
    }

    fn count(&mut self, node: Node, points: i32) {
        self.fit.points += points;
        if self.line.contains(node.span().start) && !node.in_flow() {
            self.fit.entry = Some((node.path(), points));
        }
    }

    fn layout(&mut self, Entry { key, value }: Entry) {
        let (source, start) = (key.tree().source(), value.content_span().start);
        if value.span().is_empty() {
            self.fit.points += LEFT_EMPTY;
            self.fit.oddities += 1;
        } else if !key.in_flow() && lines::begins_line(source, start) {
            let step = lines::column(source, start).saturating_sub(lines::column(source, key.span().start));
            let is_odd_section = value.kind() == Kind::Map && step != self.habits.keys;
            // Both ways to indent a list are common, often in one file.
            let is_odd_list = value.kind() == Kind::List && step != self.habits.items;
            self.fit.oddities += i32::from(is_odd_section);
            if is_odd_section || is_odd_list || value.is_scalar() {
                self.fit.points += ODD_LAYOUT;
            }
        }
    }
}

fn judge_entry(entry: Entry, place: Place) -> (i32, Place) {
    let section = match place {
        Place::Listed(section) if section.shapes.intersects(Shapes::MAP | Shapes::ANY) => section,
        Place::Free => return (POSSIBLE, Place::Free),
        Place::Listed(_) | Place::Unread => return (UNKNOWN, Place::Unread),
    };
    let Some(key) = section.named(entry.name()) else {
        return match section.any_child {
            Some(any) if is_variable_of(section, entry) => (TOLERATED, Place::of(any)),
            Some(any) => judge_unnamed(entry.value, any),
            None if section.is_closed() => (UNKNOWN, Place::Unread),
            None => (POSSIBLE, Place::Free),
        };
    };
    match key.status {
        Status::Belongs(_) if key.since.is_none() => (UNKNOWN, Place::Unread),
        Status::Read | Status::AliasOf(_) if !could_ever_take(key, entry.value) => (POSSIBLE, Place::Unread),
        Status::Read => (KNOWN, Place::of(key)),
        _ if key.shapes.is_empty() => (TOLERATED, Place::Free),
        _ => (TOLERATED, Place::of(key)),
    }
}

/// Whether `section` holds variables, as `env` does, and the entry looks like one.
pub fn is_variable_of(section: &Key, entry: Entry) -> bool {
    let is_in_capitals = entry.name().starts_with(char::is_uppercase)
        && entry.name().chars().all(|char| char.is_ascii_uppercase() || char.is_ascii_digit() || char == '_');
    is_in_capitals
        && section.traits.contains(Traits::SECRET)
        && section.any_child.is_some_and(|any| could_ever_take(any, entry.value))
}

fn judge_unnamed(value: Node, key: &'static Key) -> (i32, Place) {
    if could_ever_take(key, value) { (POSSIBLE, Place::of(key)) } else { (UNFIT, Place::Unread) }
}

/// What it costs that an unquoted text goes on over several lines.
pub fn running_on(scalar: Node) -> i32 {
    // Folding drops the margins, so only then is the text shorter than its spelling.
    if scalar.style() != Style::Plain || !scalar.is_scalar() || scalar.text().len() >= scalar.spelling().len() {
        return 0;
    }
    let source = &scalar.tree().source()[..scalar.span().end];
    let is_word = |line: Span| !line.slice(source).trim().contains(' ');
    let mut above = Span::new(scalar.content_span().start, lines::end(source, scalar.content_span().start));
    let mut points = 0;
    for line in lines::below(source, above.start).filter(|line| !line.slice(source).trim().is_empty()) {
        // A command is often broken after an operator, however short the line.
        let asks_for_more = above.slice(source).trim_end().ends_with(['&', '|', ';', '\\']);
        if lines::column(source, above.end) < SHORTEST_WRAPPED_LINE && !asks_for_more {
            points += if is_word(above) && is_word(line) { WORDS_RUN_ON } else { RUNS_ON };
        }
        above = line;
    }
    points
}
