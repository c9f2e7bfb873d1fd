//! Tabs. No parser takes them as the indentation of a block, and pure PyYAML takes them only in quotes, comments and block scalars.

use super::{Cause, Failure, Refusal};
use crate::lint::Fix;
use crate::text::{Span, Splice, apply_splices, lines, search};
use crate::yaml::{self, Node, Style, Tree, write};

const TAB_WIDTHS: [usize; 3] = [2, 4, 8];

fn blanks_around(source: &str, offset: usize) -> Span {
    Span::new(lines::skip_blanks_back(source, offset), lines::skip_blanks(source, offset))
}

fn margin(source: &str, line: Span) -> Span {
    Span::new(line.start, lines::skip_blanks(source, line.start))
}

pub fn cause(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    let names_tab = failure.reason.contains("tab") || failure.reason.contains("whitespace");
    let below = lines::below(source, failure.offset).take(if names_tab { 20 } else { 0 });
    let has_tab = |span: &Span| span.slice(source).contains('\t');
    let suspects = [failure.line].into_iter().chain(below).chain(failure.line_above());
    // saphyr passes over some tabs in the first column, and fails only at a later line.
    let is_tabbed = |line: &Span| line.slice(source).starts_with('\t') && !lines::ends_line(source, line.start);
    let suspects = suspects.chain(lines::above(source, failure.offset).filter(is_tabbed).take(1));
    if let Some(span) = suspects.map(|line| margin(source, line)).find(has_tab) {
        let cause = Cause::new(span, "a tab is used for indentation", "indent with spaces");
        let refusal = if continues_brackets(source, span) { Refusal::PythonAtLeast } else { Refusal::All };
        return Some(cause.refused_by(refusal).fix(reindent(source)));
    }
    if !names_tab {
        return None;
    }
    let tab = failure.line.start + failure.line.slice(source).find('\t')?;
    let span = blanks_around(source, tab);
    let cause =
        Cause::new(span, "a tab stands where YAML wants a space", "use a space").refused_by(Refusal::PythonAtLeast);
    Some(cause.fix(Fix::new("Write a space", vec![Splice::replace(span, " ")]).certain()))
}

/// Whether the line with this margin seems to lie between brackets, where the parsers in C take a tab.
fn continues_brackets(source: &str, margin: Span) -> bool {
    let above = lines::above(source, margin.start).find(|line| !lines::ends_line(source, line.start));
    source[margin.end..].starts_with([']', '}'])
        || above.is_some_and(|line| line.slice(source).trim_end().ends_with(['[', '{', ',']))
}

/// Spaces for the tabs in every margin. That is certain if each tab width that parses gives the same data.
fn reindent(source: &str) -> Fix {
    let candidates = TAB_WIDTHS.map(|width| expand_margins(source, width));
    let load = |splices: &Vec<Splice>| {
        yaml::parse(&apply_splices(source, splices.clone())).ok().map(|tree| tree.root().value())
    };
    let readings: Vec<_> = candidates.iter().filter_map(|splices| Some((splices, load(splices)?))).collect();
    let (splices, is_certain) = match readings.first() {
        Some((splices, data)) => (*splices, readings.iter().all(|(_, other)| other == data)),
        // With another fault in the file, only a file that never indents with spaces leaves no doubt.
        None => (&candidates[0], !lines::all(source).any(|line| line.slice(source).starts_with(' '))),
    };
    Fix::new("Indent with spaces", splices.clone()).certain_if(is_certain)
}

fn expand_margins(source: &str, width: usize) -> Vec<Splice> {
    let mut splices = Vec::new();
    // Past the indentation of a block scalar's first line, a tab is text.
    let mut block: Option<(usize, Option<usize>)> = None;
    for line in lines::all(source) {
        let (text, margin) = (line.slice(source), margin(source, line));
        let columns = |blanks: &str| {
            blanks
                .chars()
                .fold(0, |column, blank| if blank == '\t' { (column / width + 1) * width } else { column + 1 })
        };
        let (blanks, is_blank) = (margin.slice(source), margin.end == line.end);
        block.take_if(|(header, _)| !is_blank && columns(blanks) <= *header);
        let indentation = match &mut block {
            Some((_, content)) if !is_blank => &blanks[..blanks.len().min(*content.get_or_insert(blanks.len()))],
            _ => blanks,
        };
        if indentation.contains('\t') {
            let spaces = if is_blank { 0 } else { columns(indentation) };
            splices.push(Splice::replace(Span::new(line.start, line.start + indentation.len()), " ".repeat(spaces)));
        }
        let header = text.trim_end().trim_end_matches(['+', '-']);
        if block.is_none() && (header.ends_with(" |") || header.ends_with(" >")) {
            block = Some((columns(blanks), None));
        }
    }
    splices
}

pub fn check(tree: &Tree, causes: &mut Vec<Cause>) {
    let source = tree.source();
    let mut tabs = search::all(*b"\t", source.as_bytes()).peekable();
    let Some(&first) = tabs.peek() else { return };
    let mut comments = tree.comments(Span::new(lines::start(source, first), source.len())).peekable();
    let mut done = 0;
    for tab in tabs {
        while comments.next_if(|comment| comment.end <= tab).is_some() {}
        if tab < done || comments.peek().is_some_and(|comment| comment.contains(tab)) {
            continue;
        }
        let span = blanks_around(source, tab);
        done = span.end;
        causes.extend(match tree.scalar_at(tab) {
            Some(scalar) if scalar.style() == Style::Plain => {
                done = scalar.span().end;
                let quoted = Splice::replace(scalar.content_span(), write::quoted(scalar.text(), false));
                let cause =
                    Cause::new(span, "a tab stands in an unquoted value", "put the value in quotes, or use a space");
                let refusal =
                    if lines::begins_line(source, span.start) { Refusal::PythonAtLeast } else { Refusal::Python };
                Some(cause.refused_by(refusal).fix(Fix::new("Quote the value", vec![quoted]).certain()))
            }
            Some(scalar) if scalar.style() != Style::BlockScalar => None,
            Some(scalar) if !is_in_header(scalar, span) => opens_block_scalar(scalar, span),
            _ => Some(stray(source, span)),
        });
    }
}

fn is_in_header(scalar: Node, blanks: Span) -> bool {
    !lines::has_break(&scalar.tree().source()[scalar.content_span().start..blanks.start])
}

/// libyaml finds a block scalar's indentation on its first line, and refuses a tab there.
fn opens_block_scalar(scalar: Node, blanks: Span) -> Option<Cause> {
    let source = scalar.tree().source();
    let (header, body) =
        scalar.spelling().split_at(lines::end(source, scalar.content_span().start) - scalar.content_span().start);
    let first = scalar.span().end - body.trim_start_matches([' ', '\n', '\r']).len();
    let has_indicator =
        header.split_whitespace().next().is_some_and(|header| header.contains(|char: char| char.is_ascii_digit()));
    (blanks.contains(first) && !has_indicator).then(|| {
        Cause::new(blanks, "a block scalar begins with a tab", "begin it with text, or use double quotes")
            .refused_by(Refusal::C)
    })
}

fn stray(source: &str, span: Span) -> Cause {
    let at_line_end = lines::end(source, span.end) == span.end;
    let in_margin = lines::begins_line(source, span.start);
    let spaces = match () {
        _ if at_line_end => String::new(),
        _ if in_margin => span.slice(source).replace('\t', " "),
        _ => " ".to_owned(),
    };
    let (what, help) = match () {
        _ if at_line_end && in_margin => ("a blank line holds a tab", "remove it"),
        _ if at_line_end => ("a tab ends this line", "remove it"),
        _ => ("a tab stands where YAML 1.1 wants a space", "use a space"),
    };
    let follows_dash =
        source[lines::start(source, span.start)..span.start].trim_start().bytes().all(|byte| b"-?: ".contains(&byte));
    let refusal = if in_margin || follows_dash { Refusal::PythonAtLeast } else { Refusal::Python };
    Cause::new(span, what, help)
        .refused_by(refusal)
        .fix(Fix::new("Remove the tab", vec![Splice::replace(span, spaces)]).certain())
}
