//! Valid YAML 1.2 that PyYAML cannot load, or Hermes cannot use.

use rustc_hash::FxHashMap;

use super::{Cause, Refusal};
use crate::lint::Fix;
use crate::text::{Span, Splice, lines};
use crate::yaml::scalar::{self, CORE_TAG_PREFIX};
use crate::yaml::{Entry, Kind, Node, Style, Tree, Type, write};

pub fn check(tree: &Tree, causes: &mut Vec<Cause>) {
    causes.extend(documents(tree));
    let root = tree.root();
    if root.kind() != Kind::Map && !root.is_empty() {
        let what =
            format!("the file holds {} and not a mapping", if root.is_scalar() { "one value" } else { "a list" });
        causes.push(Cause::new(
            first_line(root),
            what,
            "begin each setting with `key: value`, with a space after the colon",
        ));
    }
    let mut anchors = FxHashMap::default();
    let is_ordinary = |node: &Node| {
        node.kind() == Kind::Scalar(Type::String) && !node.in_flow() && node.span() == node.content_span()
    };
    for node in tree.nodes().filter(|node| !is_ordinary(node)) {
        if node.span() != node.content_span() {
            causes.extend(node.anchor().and_then(|span| anchor(tree.source(), span, &mut anchors)));
            causes.extend(tag(node));
        }
        if node.is_key() {
            causes.extend(key(Entry::of_key(node)));
        }
        if let Kind::Scalar(kind) = node.kind() {
            causes.extend(unconstructable(node, kind).or_else(|| in_flow(node)));
        }
    }
}

fn first_line(node: Node) -> Span {
    Span::new(node.span().start, lines::end(node.tree().source(), node.span().start).min(node.span().end))
}

fn documents(tree: &Tree) -> Option<Cause> {
    let (source, documents) = (tree.source(), tree.documents());
    let later = &documents[1..];
    let Some(second) = later.first() else {
        // PyYAML takes `...` only after a document.
        let start = lines::skip_trivia(source, crate::text::content_start(source));
        let is_stray_end = source[start..].starts_with("...") && tree.root().span().start != start;
        let is_only_end = source[start..].starts_with("...") && tree.root().span().is_empty();
        return (is_stray_end || is_only_end).then(|| {
            Cause::new(Span::new(start, start + 3), "`...` ends a document before there is one", "remove the line")
        });
    };
    let span = second.marker.unwrap_or(first_line(tree.node(second.root)));
    let markers = later.iter().filter_map(|document| document.marker);
    let removals =
        markers.map(|marker| match lines::end(source, marker.end) == lines::skip_blanks(source, marker.end) {
            true => Splice::delete(Span::new(marker.start, lines::next_start(source, marker.end))),
            false => Splice::delete(Span::new(marker.start, lines::skip_blanks(source, marker.end))),
        });
    let holding = documents.iter().filter(|document| !tree.node(document.root).is_null()).count();
    let cause = Cause::new(span, "`---` begins a second document", "remove the line; a config is one document");
    Some(cause.fix(Fix::new("Remove the `---`", removals.collect::<Vec<_>>()).certain_if(holding <= 1)))
}

fn anchor<'a>(source: &'a str, span: Span, seen: &mut FxHashMap<&'a str, Span>) -> Option<Cause> {
    let name = &span.slice(source)[1..];
    // At a colon, PyYAML ends the name and reads on.
    let is_glued = source[span.end..].starts_with(['[', '{']);
    if is_glued
        || !name.split(':').next().is_some_and(|name| {
            !name.is_empty() && name.chars().all(|char| char.is_ascii_alphanumeric() || "-_".contains(char))
        })
    {
        let help = "put the value in quotes if it is text, or name the anchor with letters, digits, `-` and `_`";
        return Some(
            Cause::new(span, "`&` begins an anchor, and this is no name for one", help).refused_by(Refusal::PyYaml),
        );
    }
    let first = seen.insert(name, span)?;
    Some(
        Cause::new(span, "this anchor is defined twice", "give it another name, here and in the aliases below")
            .related(first, "first defined here")
            .refused_by(Refusal::AllButPythonRuamel),
    )
}

fn tag(node: Node) -> Option<Cause> {
    let (span, tag) = node.tag()?;
    let loadable: &[&str] = match node.kind() {
        Kind::Map => &["map", "set"],
        Kind::List => &["seq", "omap", "pairs"],
        _ => &["str", "null", "bool", "int", "float", "timestamp", "binary", "merge"],
    };
    let help = "put the value in quotes if it is text; for a variable, write `${NAME}`";
    (tag != "!" && !tag.strip_prefix(CORE_TAG_PREFIX).is_some_and(|name| loadable.contains(&name))).then(|| {
        let cause = Cause::new(span, "`!` begins a tag, and Hermes knows no such tag", help);
        // `prefix: !help` is text that needs quotes; `key: !env NAME` is not.
        let text = write::quoted(span.slice(node.tree().source()), false);
        if node.content_span().is_empty() {
            cause.fix(Fix::new("Quote the value", vec![Splice::replace(span, text)]))
        } else {
            cause
        }
    })
}

fn key(entry: Entry) -> Option<Cause> {
    let (key, source) = (entry.key, entry.key.tree().source());
    if !key.resolved().is_scalar() {
        let cause = Cause::new(
            first_line(key),
            "a list or mapping stands where a key should be",
            "put it in quotes if it is text, such as a `{{ template }}`",
        );
        let cause = cause.refused_by(if key.resolved().kind() == Kind::List { Refusal::PyYaml } else { Refusal::All });
        let template = key.parent().filter(|map| map.spelling().starts_with("{{") && !lines::has_break(map.spelling()));
        let quote = |map: Node| vec![Splice::replace(map.content_span(), write::quoted(map.spelling(), false))];
        return Some(
            template.map(quote).into_iter().fold(cause, |cause, quote| cause.fix(Fix::new("Quote the value", quote))),
        );
    }
    if entry.is_merge() {
        let value = entry.value.resolved();
        let is_map = |node: Node| node.resolved().kind() == Kind::Map;
        let merges = is_map(value) || (value.kind() == Kind::List && value.items().all(is_map));
        return (!merges).then(|| Cause::new(key.span(), "`<<` merges only mappings", "give it an alias of a mapping"));
    }
    let is_explicit = || source[..key.span().start].trim_end().ends_with('?');
    if key.span().is_empty() && !is_explicit() {
        return Some(Cause::new(
            Span::of_char(source, key.span().start),
            "this colon has no key before it",
            "add the key, or remove the colon",
        ));
    }
    if !key.in_flow() || is_explicit() {
        return None;
    }
    let colon = lines::skip_trivia(source, key.span().end);
    let rest = source[colon..].strip_prefix(':')?;
    if lines::has_break(&source[key.span().start..colon]) {
        return Some(Cause::new(
            first_line(key),
            "this key and its colon are not on one line",
            "add the comma that is missing, or join the lines",
        ));
    }
    (key.style() == Style::Plain && rest.starts_with([',', ']', '}'])).then(|| {
        let cause = Cause::new(Span::of_char(source, colon), "no space follows this colon", "add a space or a value")
            .refused_by(Refusal::Libyaml);
        cause.fix(Fix::new("Add a space", vec![Splice::insert(colon + 1, " ")]).certain())
    })
}

fn quoting(node: Node, what: &str) -> Cause {
    let quoted = Splice::replace(node.content_span(), write::quoted(node.text(), false));
    Cause::new(first_line(node), what, "put it in quotes").fix(Fix::new("Quote the value", vec![quoted]).certain())
}

fn unconstructable(node: Node, kind: Type) -> Option<Cause> {
    let what = match kind {
        Type::String | Type::Null => return None,
        // Without a tag, only a date or a number such as `0x_` can match its type and still not be one.
        Type::Bool | Type::Int | Type::Float if node.tag().is_none() && !node.text().ends_with('_') => return None,
        Type::Merge | Type::Equals if node.is_key() => return None,
        Type::Merge | Type::Equals => "YAML 1.1 reserves a bare `=` or `<<`",
        _ if scalar::construct(node.text(), kind).is_some() => return None,
        Type::Timestamp => "YAML 1.1 reads this as a date, and there is no such date",
        _ => "this is not a value of the type that YAML 1.1 gives it",
    };
    Some(quoting(node, what))
}

fn in_flow(node: Node) -> Option<Cause> {
    if node.style() != Style::Plain || !node.in_flow() {
        None
    } else if node.text().starts_with([':', '|', '>']) {
        Some(quoting(node, "inside brackets, an unquoted value cannot begin with `:`, `|` or `>`"))
    } else if node.text().starts_with('?') && !node.is_key() && node.key().is_some() {
        Some(quoting(node, "inside brackets, an unquoted value cannot begin with `?`"))
    } else {
        node.text().rfind('?').is_some_and(|at| at > 0).then(|| {
            quoting(node, "inside brackets, an unquoted value cannot hold a `?`").refused_by(Refusal::AllButLibyaml)
        })
    }
}

/// As in `[http://host]`, which ruamel's parser in C refuses.
pub fn has_colon_in_flow(tree: &Tree) -> bool {
    tree.nodes()
        .any(|node| node.in_flow() && node.is_scalar() && node.style() == Style::Plain && node.text().contains(':'))
}
