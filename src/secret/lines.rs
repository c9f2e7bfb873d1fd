//! The secrets where there is no tree to ask: in comments, and anywhere in a file that does not parse.
//!
//! Lines are read as if they were config, commented out or not, and indentation tells what lies under a secret name.

use super::arguments::Arguments;
use super::place::{self, Place, Reading};
use super::{Found, embedded, label, shape};
use crate::catalog::{Catalog, names};
use crate::text::{Span, lines};
use crate::yaml::Tree;

pub fn in_broken_file<'a>(source: &'a str, catalog: Option<&Catalog>) -> Found<'a> {
    let mut reader = Reader { source, catalog, is_broken: true, is_shown: true, ..Reader::default() };
    for line in lines::all(source) {
        // Only a comment that has the line to itself is certain to be one when quotes cannot be trusted.
        let text = line.slice(source).trim_start();
        reader.line(line, if text.starts_with('#') { line.end - text.len() } else { line.end });
    }
    reader.found
}

/// The secrets in the comments on these lines, which must be in order.
pub fn in_comments(tree: &Tree, catalog: Option<&Catalog>, shown: &[Span]) -> Vec<Span> {
    let source = tree.source();
    let mut reader = Reader { source, catalog, ..Reader::default() };
    let mut read_to = 0;
    for &last in shown.iter().filter(|&&line| tree.comments(line).next().is_some()) {
        // Nothing above a root key bears on what lies below it.
        let mut start = last.start;
        for line in std::iter::once(last).chain(lines::above(source, last.start)) {
            if line.start < read_to {
                break;
            }
            start = line.start;
            if line.slice(source).starts_with(char::is_alphabetic) {
                break;
            }
        }
        for line in lines::from(&source[..last.end], start) {
            reader.is_shown = line == last;
            reader.line(line, tree.comments(line).next().map_or(line.end, |comment| comment.start));
        }
        read_to = last.end;
    }
    reader.found.spans
}

#[derive(Default)]
struct Reader<'a, 'c> {
    source: &'a str,
    catalog: Option<&'c Catalog>,
    is_broken: bool,
    /// False for a line that is read only for its bearing on those below.
    is_shown: bool,
    code: Above<'a>,
    /// For a run of comments, which may be config that is switched off.
    comments: Above<'a>,
    found: Found<'a>,
}

/// What the lines above say about the next.
#[derive(Default)]
struct Above<'a> {
    /// The column of the key that the next lines may lie under, and the place that it opens.
    heading: Option<(usize, Place)>,
    /// Whether the last line named a secret and gave no value, which may follow at any indentation.
    lacks_value: bool,
    arguments: Arguments<'a>,
    /// The name of the last heading, if it opens variables, which may have slid out from under it.
    container: Option<&'a str>,
    /// The last root key that opens a section.
    section: &'a str,
}

impl Above<'_> {
    fn place_of(&self, parts: &Parts) -> Option<Place> {
        let (column, place) = self.heading?;
        (parts.column > column || (parts.column == column && parts.is_item)).then_some(place)
    }
}

/// A line, taken apart as `- name: value`.
struct Parts<'a> {
    column: usize,
    is_item: bool,
    /// All but the indentation and the dash.
    text: &'a str,
    name: Option<&'a str>,
    /// The end of `text`, or all of it where there is no name.
    value: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Code,
    Comment,
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self, line: Span, comment: usize) {
        let (code, comment) = (Span::new(line.start, comment), Span::new(comment, line.end));
        let mut is_on_secret = false;
        if !code.slice(self.source).trim().is_empty() {
            self.comments = Above::default();
            is_on_secret = self.read(line.start, code, Source::Code);
        }
        if comment.is_empty() {
            return;
        }
        let text = comment.slice(self.source).trim_start_matches('#');
        // Findings point at an `ignore` comment, so it shows, though not what follows it.
        let after_ignore = text.trim_start().strip_prefix("asmeant:").and_then(|rest| rest.split_once(']'));
        let text = Span::new(line.end - after_ignore.map_or(text, |(_, rest)| rest).len(), line.end);
        if is_on_secret {
            self.found.spans.push(text);
        }
        self.read(line.start, text, Source::Comment);
    }

    /// Returns whether the line holds or opens a secret.
    fn read(&mut self, line_start: usize, span: Span, source: Source) -> bool {
        let parts = self.split(line_start, span, source);
        let above = if source == Source::Code { &self.code } else { &self.comments };
        let inherited = above.place_of(&parts);
        let around = if source == Source::Code { inherited } else { inherited.max(self.code.place_of(&parts)) };
        let is_argument = above.arguments.hides(without_punctuation(parts.text).trim_start_matches('-'))
            && (parts.is_item || !self.is_key(&parts));
        let is_whole = is_argument || around == Some(Place::Secret) || (above.lacks_value && !self.is_key(&parts));
        let place = if is_whole { Place::Secret } else { self.place(&parts, around, source) };

        let value = without_punctuation(parts.value);
        let above = if source == Source::Code { &mut self.code } else { &mut self.comments };
        let opens = place > Place::UNKNOWN || (place == Place::Shown(Reading::Prose) && is_block_header(value));
        if inherited.is_none() || (opens && inherited < Some(Place::UNKNOWN)) {
            let column = parts.column + if parts.is_item { 2 } else { 0 };
            above.heading = (opens && parts.name.is_some()).then_some((column, place));
        }
        if let Some(name) = parts.name.filter(|_| value.is_empty()) {
            above.container = matches!(place, Place::Variables | Place::Credentials).then_some(name);
            if parts.column == 0 && above.container.is_none() {
                above.section = name;
            }
        }
        above.lacks_value = place == Place::Secret && !is_whole && value.is_empty() && source == Source::Code;
        above.arguments.push(parts.text.split(" #").next().unwrap_or_default());

        if self.is_shown && (source == Source::Comment || self.is_broken) {
            // A password may hold a colon or a space, so what precedes one is shown only if it is surely a key.
            let keeps_name = !is_whole && (self.is_key(&parts) || source == Source::Comment);
            self.hide(if keeps_name { parts.value } else { parts.text }, span, place, source);
        }
        place > Place::VariableName || place.hides(value) || self.code.arguments.expects_secret()
    }

    /// `value` is the end of `line`.
    fn hide(&mut self, value: &'a str, line: Span, place: Place, source: Source) {
        let bare = without_punctuation(value);
        if place.hides(bare) && !is_block_header(bare) {
            self.found.spans.push(Span::new(line.end - value.len(), line.end));
            if place == Place::Secret && source == Source::Code {
                self.found.credentials.push(bare);
            }
        }
        let text = line.slice(self.source);
        let mut reading = if let Place::Shown(reading) = place { reading } else { Reading::Setting };
        // A comment or a collection may hold anything, whatever key it follows.
        if text.contains(" #") || value.starts_with(['{', '[']) {
            reading = Reading::Unknown;
        }
        self.found.spans.extend(embedded::scan(text, reading).into_iter().map(|span| span.shifted(line.start)));
    }

    fn place(&self, parts: &Parts, around: Option<Place>, source: Source) -> Place {
        let value = without_punctuation(parts.value);
        let scalar = Some(value).filter(|value| !value.is_empty() && !value.starts_with(['{', '[']));
        let is_in_doubt = source == Source::Code && self.is_broken && self.catalog.is_some();
        let Some(name) = parts.name else {
            let is_heading = self.is_broken && self.is_key(parts);
            let is_markup = !value.contains(char::is_alphanumeric)
                || ["<<<<<<<", ">>>>>>>", "```y"].iter().any(|mark| value.starts_with(mark));
            return match around {
                Some(place) => place,
                None if is_in_doubt && !parts.is_item && !is_markup && !is_heading => Place::Variables,
                None => Place::UNKNOWN,
            };
        };
        let is_variable = names::is_variable(name) || names::is_header(name);
        match around {
            Some(Place::Variables) => return place::of_variable(name, scalar),
            Some(Place::Shown(_)) if is_variable || (names::is_secret(name) && name.contains('_')) => {}
            Some(place) => return place,
            None => {}
        }
        let place = place::of_unlisted_key(name, Some(value), self.catalog);
        // In a broken config, a value shows only under a name that the catalogue knows.
        let is_entry = !parts.is_item || self.is_key(parts);
        let is_unknown = is_in_doubt && is_entry && scalar.is_some() && !self.belongs_here(name);
        match place {
            Place::Shown(_) if is_variable || is_unknown => place::of_variable(name, scalar),
            Place::Shown(_) if source == Source::Comment => Place::UNKNOWN,
            place => place,
        }
    }

    /// After `env` or `headers`, only a key that may stand beside that shows that its entries have ended.
    fn belongs_here(&self, name: &str) -> bool {
        let (Some(catalog), Some(container)) = (self.catalog, self.code.container) else { return self.is_listed(name) };
        let mut places = catalog.places_of(container).filter(|place| place.starts_with(self.code.section));
        places.any(|place| catalog.places_of(name).any(|other| other == place))
    }

    fn is_listed(&self, name: &str) -> bool {
        self.catalog.is_some_and(|catalog| catalog.places_of(name).len() > 0)
    }

    /// Whether the line surely begins with a key, and not with the first part of a value.
    fn is_key(&self, parts: &Parts) -> bool {
        let Some(name) = parts.name else { return self.is_listed(parts.text.trim_end()) };
        let separator = &parts.text[..parts.text.len() - parts.value.len()];
        let is_regular = separator.ends_with(": ") || (parts.value.is_empty() && separator.trim_end().ends_with(':'));
        let is_telling = names::is_secret(name) || names::is_container(name) || names::is_variable(name);
        is_regular || ((is_telling || self.is_listed(name)) && !shape::looks_like_password(name))
    }

    fn split(&self, line_start: usize, span: Span, source: Source) -> Parts<'a> {
        let text = span.slice(self.source).trim_start();
        let margin = &self.source[line_start..span.end - text.len()];
        let column = margin.chars().map(|char| if char == '\t' { 8 } else { 1 }).sum();
        let item = text.strip_prefix('-').filter(|rest| rest.starts_with(char::is_whitespace));
        let (is_item, text) = (item.is_some(), item.map_or(text, str::trim_start));
        let mut entry = label::split_entry(text).filter(|(name, _)| !name.starts_with("--"));
        // Only in a broken file are two words side by side a name and a value that have lost their colon.
        if let Some((_, value)) = entry
            && !text[..text.len() - value.len()].contains([':', '=', '：'])
            && (!self.is_broken || source == Source::Comment)
        {
            entry = None;
        }
        // Scanning for words finds such a phrase only in English.
        let phrase = text.split_once([':', '：']).filter(|(phrase, _)| !phrase.is_ascii() && names::is_secret(phrase));
        let (name, value) = match entry.or(phrase) {
            Some((name, value)) => (Some(name), value.trim_start()),
            None if self.is_broken && names::is_container(text) && shape::first_word(text) == text => {
                (Some(text), &text[text.len()..])
            }
            None => (None, text),
        };
        Parts { column, is_item, text, name, value }
    }
}

fn without_punctuation(value: &str) -> &str {
    value.trim().trim_matches(['"', '\'', ','])
}

fn is_block_header(value: &str) -> bool {
    matches!(value, "|" | "|-" | "|+" | ">" | ">-" | ">+")
}
