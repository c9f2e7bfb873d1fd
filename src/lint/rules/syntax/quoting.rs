//! Failures that come from quotes: missing, unclosed, or of the wrong kind.

use super::{Cause, Failure, Refusal};
use crate::lint::Fix;
use crate::model::variables;
use crate::text::{Span, Splice, lines};
use crate::yaml::{extent, write};

pub fn cause(failure: &Failure) -> Option<Cause> {
    glued_comment(failure)
        .or_else(|| quoted_scalar(failure))
        .or_else(|| flow_item(failure))
        .or_else(|| block_value(failure))
}

fn glued_comment(failure: &Failure) -> Option<Cause> {
    let hash = failure.reason.starts_with("comments must be separated").then_some(failure.offset)?;
    let cause = Cause::new(Span::of_char(failure.source, hash), "no space stands before this comment", "add a space");
    let follows_bracket_or_quote = failure.source[..hash].ends_with(['"', '\'', ']', '}', '[', '{', ',']);
    let refusal = if follows_bracket_or_quote { Refusal::Tolerated } else { Refusal::Python };
    Some(cause.refused_by(refusal).fix(Fix::new("Add a space", vec![Splice::insert(hash, " ")]).certain()))
}

/// Where the value begins on a line of the form `- key: value`, `key: value` or `- value`.
fn value_start(source: &str, line: Span) -> Option<usize> {
    let mut start = lines::skip_blanks(source, line.start);
    let content = start;
    while source[start..line.end].starts_with("- ") {
        start = lines::skip_blanks(source, start + 1);
    }
    let key_end = match source[start..line.end].chars().next()? {
        '"' | '\'' => {
            Some(extent::quoted_end(&source[..line.end], start)).filter(|&end| source[end..].starts_with(':'))
        }
        first if first.is_alphanumeric() || "_<".contains(first) => {
            source[start..line.end].find(": ").map(|at| start + at)
        }
        _ => None,
    };
    key_end.map(|end| lines::skip_blanks(source, end + 1)).or((start > content).then_some(start))
}

fn is_quote(source: &str, offset: usize) -> bool {
    source[offset..].starts_with(['"', '\''])
}

fn quoted_scalar(failure: &Failure) -> Option<Cause> {
    let source = failure.source;
    let start = match failure.reason {
        reason if reason.contains("quoted scalar") && is_quote(source, failure.offset) => failure.offset,
        // The quote that was left open has paired up with one further down.
        _ => {
            let starts = lines::above(source, failure.offset).take(200).filter_map(|line| value_start(source, line));
            starts
                .filter(|&start| is_quote(source, start))
                .find(|&start| extent::quoted_end(source, start) > failure.line.start)?
        }
    };
    let (end, line_end) = (extent::quoted_end(source, start), lines::end(source, start));
    if failure.reason.contains("escape") || failure.reason.contains("hexadecimal") {
        return Some(backslash(source, start));
    }
    let opening = Span::of_char(source, start);
    let closes = end > start + 1 && source[..end].ends_with(opening.slice(source));
    let is_complete = closes && (lines::ends_line(source, end) || source[end..].starts_with([',', ']', '}']));
    if is_complete && failure.reason.contains("indentation") {
        let cause = Cause::new(
            first_shallow(source, start, end).unwrap_or(opening),
            "this line continues quoted text, but is not indented",
            "indent it further than the key",
        );
        return Some(
            cause
                .related(opening, "the text begins here")
                .refused_by(Refusal::Tolerated)
                .fix(Fix::new("Indent it", indent(source, start, end)).certain()),
        );
    }
    if is_complete && !failure.reason.contains("quoted scalar") {
        return None;
    }
    let cause = Cause::new(opening, "this quote is never closed", "close it; a quote inside the text must be escaped");
    Some(match source[start..line_end].strip_suffix("\\\"") {
        Some(_) => backslash(source, start),
        None => cause.fix(Fix::new(
            "Close the quote",
            vec![Splice::insert(lines::skip_blanks_back(source, line_end), opening.slice(source))],
        )),
    })
}

fn backslash(source: &str, start: usize) -> Cause {
    let line = &source[start + 1..lines::end(source, start)];
    let raw = line.split_once('"').map(|(raw, _)| raw);
    let span = Span::new(start, start + 1 + raw.map_or(line.len(), |raw| raw.len() + 1));
    let cause = Cause::new(
        span,
        "a backslash in double quotes begins an escape, and this is not a valid one",
        "use single quotes, as for a Windows path or a pattern",
    );
    // A doubled backslash is already escaped, unless it opens a network path.
    let meant = raw.map(|raw| raw.strip_prefix("\\\\").map_or(raw.replace("\\\\", "\\"), |_| raw.to_owned()));
    let splices = meant.map(|meant| vec![Splice::replace(span, write::quoted(&meant, true))]);
    splices.into_iter().fold(cause, |cause, splices| cause.fix(Fix::new("Use single quotes", splices)))
}

/// The column that the continuation lines of what opens at `start` have to pass.
fn owner_column(source: &str, start: usize) -> usize {
    let line = lines::around(source, start);
    let owner = if lines::begins_line(source, start) { lines::previous(source, start).unwrap_or(line) } else { line };
    let text = owner.slice(source);
    text.len() - text.trim_start_matches([' ', '-']).len()
}

fn shallow_lines(source: &str, start: usize, end: usize) -> impl Iterator<Item = Span> {
    let column = owner_column(source, start);
    let continuation = lines::below(source, start).take_while(move |line| line.start < end);
    continuation
        .filter(move |line| !line.slice(source).trim().is_empty() && lines::indent(line.slice(source)) <= column)
}

pub fn first_shallow(source: &str, start: usize, end: usize) -> Option<Span> {
    shallow_lines(source, start, end).next().map(|line| Span::new(lines::skip_blanks(source, line.start), line.end))
}

/// Indents the lines of a quoted scalar or flow collection that stand too far left.
pub fn indent(source: &str, start: usize, end: usize) -> Vec<Splice> {
    let wanted = owner_column(source, start) + 2;
    shallow_lines(source, start, end)
        .map(|line| Splice::insert(line.start, " ".repeat(wanted - lines::indent(line.slice(source)))))
        .collect()
}

fn why_quotes(value: &str) -> Option<&'static str> {
    Some(match value.chars().next()? {
        '*' => "an unquoted `*` begins an alias",
        '&' => "an unquoted `&` begins an anchor",
        '@' | '`' | '%' => "an unquoted value cannot begin with `@`, `%` or a backtick",
        '!' => "an unquoted `!` begins a tag",
        '|' | '>' if value.trim_end_matches(['+', '-']).len() > 1 => {
            "an unquoted `|` or `>` begins a block, whose text goes on the next line"
        }
        _ => return None,
    })
}

fn quote(source: &str, span: Span, what: &str) -> Cause {
    let quoted = Splice::replace(span, write::quoted(span.slice(source), false));
    Cause::new(span, what, "put the value in quotes").fix(Fix::new("Quote the value", vec![quoted]))
}

/// An item between brackets that needs quotes, such as `[*]` or `[${NAME}]`.
fn flow_item(failure: &Failure) -> Option<Cause> {
    let (source, line) = (failure.source, failure.line);
    let before = &source[line.start..failure.offset];
    let separator = before.trim_end_matches(['{', '$']).rfind(['[', ',']).map(|at| at + 1);
    let after_colon = before.rfind(": ").filter(|&colon| before[..colon].contains('{')).map(|at| at + 1);
    let start = separator.max(after_colon).or(before.trim().ends_with('$').then_some(0))?;
    let start = lines::skip_blanks(source, line.start + start);
    let mut in_variable = false;
    let length = source[start..line.end].char_indices().find(|&(at, char)| {
        let ends = !in_variable && matches!(char, ',' | ']' | '}');
        in_variable = (in_variable && char != '}') || (char == '{' && source[..start + at].ends_with('$'));
        ends
    });
    let span =
        Span::new(start, lines::skip_blanks_back(source, length.map_or(line.end, |(at, _)| start + at)).max(start));
    let is_flow = value_start(source, line).is_none_or(|value| source[value..].starts_with(['[', '{']));
    let variable = variables::has_reference(span.slice(source))
        .then_some("inside brackets, the braces of `${NAME}` begin a mapping");
    Some(quote(
        source,
        span,
        why_quotes(span.slice(source)).or(variable).filter(|_| is_flow && !is_quote(source, start))?,
    ))
}

fn block_value(failure: &Failure) -> Option<Cause> {
    let (source, line) = (failure.source, failure.line);
    let start = value_start(source, line).filter(|&start| start <= failure.offset)?;
    let rest = &source[start..line.end];
    let value = rest[..rest.find(" #").unwrap_or(rest.len())].trim_end();
    let span = Span::new(start, start + value.len());
    if failure.reason.contains("unknown anchor")
        && value.chars().skip(1).all(|char| char.is_alphanumeric() || "-_".contains(char))
    {
        return Some(Cause::new(
            span,
            "this alias has no anchor above it",
            "define the anchor first, or put the value in quotes if it is text",
        ));
    }
    if let Some(inner) = value.strip_prefix(['"', '\'']).and_then(|rest| rest.strip_suffix(&value[..1]))
        && !inner.contains('\\')
    {
        let cause =
            Cause::new(span, "a quote inside this text ends it too early", "use the other kind of quotes around it");
        let is_torn = extent::quoted_end(source, start) < span.end;
        return is_torn.then(|| {
            cause.fix(Fix::new("Escape the quotes", vec![Splice::replace(span, write::quoted(inner, false))]))
        });
    }
    let what = match value.chars().next()? {
        '"' | '\'' if failure.offset > start => "text follows the closing quote",
        '[' | '{' if failure.offset > start && source[start..failure.offset].trim_end().ends_with([']', '}']) => {
            "text follows the closing bracket"
        }
        '-' if failure.reason.contains("sequence entries") => {
            return Some(Cause::new(
                span,
                "a list cannot begin on the line of its key",
                "put each item on a line of its own, or write `[a, b]`",
            ));
        }
        _ if failure.reason.contains("mapping values") => "`: ` inside an unquoted value begins another key",
        _ => why_quotes(value)?,
    };
    Some(quote(source, span, what))
}
