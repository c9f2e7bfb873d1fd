//! Failures of layout: conflict markers, brackets, lost colons and indentation.

use super::{Cause, Failure, Refusal, quoting};
use crate::lint::Fix;
use crate::text::{Span, Splice, lines};
use crate::yaml::RECURSIVE_ALIAS;

pub fn conflict_markers(source: &str) -> Option<Cause> {
    let mut markers = lines::all(source);
    let start = markers.find(|line| line.slice(source).starts_with("<<<<<<<"))?;
    let cause = Cause::new(
        start,
        "a merge conflict is not resolved",
        "keep the lines that you want, and delete the three markers",
    );
    let end = markers.find(|line| line.slice(source).starts_with(">>>>>>>"));
    Some(end.into_iter().fold(cause, |cause, end| cause.related(end, "it ends here")))
}

/// What a config keeps when it is copied from a chat or a README.
pub fn code_fence(failure: &Failure) -> Option<Cause> {
    let is_fence = |line: &Span| line.slice(failure.source).starts_with("```");
    let fences = lines::all(failure.source).filter(is_fence);
    let removals =
        fences.map(|line| Splice::delete(Span::new(line.start, lines::next_start(failure.source, line.end))));
    is_fence(&failure.line).then(|| {
        let cause = Cause::new(failure.line, "a Markdown code fence was copied along", "remove it, and the other one");
        cause.fix(Fix::new("Remove the fences", removals.collect::<Vec<_>>()))
    })
}

pub fn recursive_alias(failure: &Failure) -> Option<Cause> {
    let help = "check the indentation; an alias must stand outside its anchor's value";
    let span = Span::of_char(failure.source, failure.offset);
    (failure.reason == RECURSIVE_ALIAS).then(|| Cause::new(span, "this alias refers to the value that holds it", help))
}

pub fn cause(failure: &Failure) -> Option<Cause> {
    template(failure)
        .or_else(|| anchor_for_key(failure))
        .or_else(|| filled_after_empty(failure))
        .or_else(|| brackets(failure))
}

/// As much as can be said where no repair makes sense.
pub fn unexplained(failure: &Failure) -> Cause {
    lost_colon(failure).or_else(|| indentation(failure)).unwrap_or_else(|| {
        let reason = failure.reason.rsplit(", ").find(|part| part.contains(' ')).unwrap_or(failure.reason);
        let span = Span::of_char(failure.source, failure.offset);
        Cause::new(
            span,
            format!("this is not valid YAML ({reason})"),
            "check the quotes, colons and indentation here and on the line above",
        )
    })
}

fn template(failure: &Failure) -> Option<Cause> {
    let is_directive =
        |line: &Span| ["{{", "{%"].iter().any(|open| line.slice(failure.source).trim_start().starts_with(open));
    let line = failure.line_above().into_iter().chain([failure.line]).find(is_directive)?;
    Some(Cause::new(line, "this is a template, and not yet YAML", "list the file under `exclude` in asmeant.toml"))
}

/// PyYAML may load `&name: value`, as an entry without a name.
fn anchor_for_key(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    let is_anchor = |line: &Span| {
        line.slice(source).split(' ').next().is_some_and(|word| word.starts_with('&') && word.ends_with(':'))
    };
    let nearby = [failure.line].into_iter().chain(lines::above(source, failure.offset).take(20));
    let line = nearby.map(|line| content(source, line)).find(is_anchor)?;
    Some(Cause::new(line, "`&` makes an anchor of this key's name", "remove it").refused_by(Refusal::Unknown))
}

/// Items or keys added below the `[]` or `{}` that Hermes wrote for an empty value.
fn filled_after_empty(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    let (own, above) = (content(source, failure.line), content(source, failure.line_above()?));
    let is_item = own.slice(source).starts_with("- ");
    let key = above.slice(source).strip_suffix(if is_item { "[]" } else { "{}" })?.trim_end();
    let is_inside = lines::column(source, own.start) + usize::from(is_item) > lines::column(source, above.start);
    (key.ends_with(':') && is_inside).then(|| {
        let cause =
            Cause::new(own, "this line adds to a value that is already written as empty", "remove the brackets above");
        let removal = Splice::delete(Span::new(above.start + key.len(), above.end));
        cause
            .related(Span::new(above.end - 2, above.end), "these close it")
            .fix(Fix::new("Remove the brackets", vec![removal]))
    })
}

/// The offset of the first bracket among `chars` that is not closed within them.
fn unmatched(chars: impl Iterator<Item = (usize, char)>, wanted: [char; 2], other: [char; 2]) -> Option<usize> {
    let mut depth = 0;
    for (offset, char) in chars {
        depth += i64::from(other.contains(&char)) - i64::from(wanted.contains(&char));
        if depth < 0 {
            return Some(offset);
        }
    }
    None
}

fn brackets(failure: &Failure) -> Option<Cause> {
    let (source, reason) = (failure.source, failure.reason);
    if !reason.contains("flow")
        && !reason.contains("invalid indentation")
        && !reason.contains("node content")
        && !reason.contains("placement")
    {
        return None;
    }
    let open = unmatched(source[..failure.offset].char_indices().rev(), ['[', '{'], [']', '}'])?;
    let close =
        unmatched(source[failure.offset..].char_indices(), [']', '}'], ['[', '{']).map(|at| failure.offset + at);
    let opening = Span::of_char(source, open);
    Some(match close.map(|close| (close, quoting::first_shallow(source, open, close + 1))) {
        None => {
            let last_line = failure.line_above().filter(|above| above.end > open).unwrap_or(failure.line);
            let closing = if opening.slice(source) == "[" { "]" } else { "}" };
            Cause::new(opening, "this bracket is never closed", "close it, or put the value in quotes if it is text")
                .fix(Fix::new("Close the bracket", vec![Splice::insert(content(source, last_line).end, closing)]))
        }
        Some((_, Some(line))) if ["---", "..."].contains(&line.slice(source).trim_end()) => {
            Cause::new(line, "a document marker stands inside brackets", "remove the line")
                .related(opening, "they open here")
        }
        Some((close, Some(line))) if line.start == close => Cause::new(
            Span::of_char(source, close),
            "this closing bracket is not indented further than its key",
            "indent it",
        )
        .refused_by(Refusal::ByFew)
        .fix(Fix::new("Indent it", quoting::indent(source, open, close + 1)).certain()),
        Some((close, Some(line))) => Cause::new(
            line,
            "this line continues a list or mapping in brackets, but is not indented",
            "indent it further than the key",
        )
        .related(opening, "it opens here")
        .refused_by(Refusal::Tolerated)
        .fix(Fix::new("Indent it", quoting::indent(source, open, close + 1)).certain()),
        Some(_) => Cause::new(
            Span::of_char(source, failure.offset),
            "a comma, a value or the matching bracket is missing here",
            "separate the items with single commas",
        )
        .related(opening, "it opens here"),
    })
}

/// The content of a line, without its margin and its comment.
fn content(source: &str, line: Span) -> Span {
    let start = lines::skip_blanks(source, line.start);
    let text = &source[start..line.end];
    Span::new(start, start + text[..text.find(" #").unwrap_or(text.len())].trim_end().len())
}

fn lost_colon(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    let is_bare = |span: &Span| {
        let text = span.slice(source);
        !text.is_empty()
            && !text.starts_with(['#', '[', '{', '"', '\''])
            && !text.starts_with("- ")
            && !text.contains(": ")
            && !text.ends_with(':')
            && text != "---"
    };
    let about_keys =
        ["simple key", "mapping values", "expected key", "comment intercepting", "'-' indicator", "document start"];
    // A key without its colon runs on over the items below it, so the parser fails only after those.
    let above = lines::above(source, failure.offset).map(|line| content(source, line));
    let keyless = above.take_while(|span| !span.slice(source).contains(": ") && !span.slice(source).ends_with(':'));
    let suspects = keyless.filter(is_bare).last().into_iter().chain([content(source, failure.line)]);
    // A bare line further right than this one is the text of a scalar above.
    let is_key_like = |span: &Span| {
        failure.reason.contains("simple key")
            || lines::column(source, span.start) <= lines::indent(failure.line.slice(source))
    };
    let span = suspects
        .filter(is_bare)
        .find(is_key_like)
        .filter(|_| about_keys.iter().any(|part| failure.reason.contains(part)))?;
    let help = "add the colon or dash that is missing, or begin the line with `#` if it is a comment";
    Some(Cause::new(span, "this line is neither a key nor a list item", help))
}

fn indentation(failure: &Failure) -> Option<Cause> {
    let (source, reason) = (failure.source, failure.reason);
    let (own, above) = (content(source, failure.line), content(source, failure.line_above()?));
    let is_deeper = lines::column(source, own.start) > lines::column(source, above.start);
    let (what, help) = match own.slice(source).starts_with('-') {
        _ if ![
            "mapping values",
            "expected key",
            "'-' indicator",
            "sequence entries",
            "indent",
            "comment intercepting",
            "document start",
        ]
        .iter()
        .any(|part| reason.contains(part)) =>
        {
            return None;
        }
        _ if is_deeper => (
            "this line is indented under a key that already has a value",
            "line it up with that key, or add the parent key that is missing",
        ),
        false if reason.contains("'-' indicator") => (
            "this line stands in a list, but is not lined up with its items",
            "add a dash, or line it up with the keys it belongs to",
        ),
        true => (
            "this list item is lined up with no list above it",
            "line it up with the other items, or add the key that it belongs to",
        ),
        false => ("this line is lined up with no key above it", "indent it like the other keys of its section"),
    };
    Some(Cause::new(own, what, help).related(above, "compare with this line"))
}
