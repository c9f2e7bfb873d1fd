use super::finding;
use crate::catalog::{Quirk, names, variables};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::dotenv::{Assignment, Dotenv, by_line, is_kept_to_ascii, tidy};
use crate::model::variables::has_reference;
use crate::text::{self, BOM, Span, Splice, lines};

pub static RULE: Rule = Rule {
    name: "misread-line",
    summary: "A line of `.env` is dropped, or its variable gets another name or value than is written.",
    explanation: "A `.env` looks like a shell script, and is not read as one:

- A line that is not `NAME=value` is dropped: `NAME: value`, `set NAME=value`, or text after the closing quote. A quote \
that is left open takes the lines up to the next one with it.
- Before 0.20.4, a byte order mark becomes part of the first name. Invisible characters in a name always do.
- Two assignments on one line are one value. Only 0.19.0 splits some of them.
- After `NAME=`, a comment is the value. Before 0.21.3, a comment after a provider's key or address is part of it.
- `$NAME` and `$(command)` stay as they are. `${NAME}` is empty unless it is set above or inherited, and a provider's \
key or address keeps even that as it is.
- In double quotes, the `\\n` and `\\t` of a Windows path are control characters.
- Curly quotes are part of the value, and a key loses every character that is not ASCII.

The fixes give the agent a value that it did not have, so they are unsafe.",
    bad: "==> .env <==\nTAVILY_API_KEY: tvly-0123456789\n",
    good: "==> .env <==\nTAVILY_API_KEY=tvly-0123456789\n",
};

const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

pub fn check_dropped(cx: &mut DocumentContext, dotenv: &Dotenv) {
    let first_line = lines::all(cx.source).next().and_then(|line| by_line::entry(cx.source, line));
    let spoilt_name = first_line.filter(|_| dotenv.keeps_mark).map(|(name, _)| name);
    cx.report(spoilt_name.map(|name| byte_order_mark(cx, name)));
    for &span in dotenv.dropped.iter().filter(|span| span.start > 0 || spoilt_name.is_none()) {
        cx.report(dropped(cx, span));
    }
}

fn byte_order_mark(cx: &DocumentContext, name: Span) -> Diagnostic {
    let range = Quirk::DotenvKeepsByteOrderMark.range();
    let is_providers = variables::vendor_of(name.slice(cx.source), cx.release).is_some();
    let outcome = if is_providers { "only a part of Hermes finds that variable" } else { "that variable is not set" };
    let note = cx.release.accepted_note(range.until);
    let message = format!("the byte order mark (BOM) becomes part of the name `{}`, so {outcome}{note}", cx.show(name));
    let fix = Fix::new("Remove the mark", vec![Splice::delete(Span::new(0, BOM.len()))]).certain();
    let severity = Severity::error_if(cx.release.is_within(range) && !is_providers);
    Diagnostic::new(&RULE, severity, name, message).help("save the file as UTF-8 without a BOM").fix(fix)
}

fn dropped(cx: &DocumentContext, span: Span) -> Diagnostic {
    let start = span.start.max(text::content_start(cx.source)).min(span.end);
    let line = Span::new(start, lines::end(&cx.source[..span.end], start));
    let error = |message: &str| Diagnostic::new(&RULE, Severity::Error, line, message);
    let is_quoted = |(name, value): &(Span, Span)| {
        value.slice(cx.source).starts_with(['"', '\'']) && !name.slice(cx.source).contains(char::is_whitespace)
    };
    let Some((name, value)) = by_line::entry(cx.source, line).filter(is_quoted) else {
        let content = line.slice(cx.source);
        // A heading or a note without its `#` loses nothing.
        let first = content.split([' ', '\t', ':']).next().unwrap_or_default();
        let is_assignment = content.contains('=') || names::is_variable(first) || line.end < span.end;
        let message = "this line is not `NAME=value`, so it is dropped";
        let finding = Diagnostic::new(&RULE, Severity::error_if(is_assignment), line, message);
        return finding.help("write `NAME=value`, or begin a comment with `#`").fix(respelling(content, line));
    };
    let (name, written) = (cx.show(name), value.slice(cx.source));
    let (quote, inside) = written.split_at(1);
    let is_left_open = line.end < span.end || !inside.contains(quote);
    if !is_left_open {
        return error(&format!("`{name}` has text after its closing quote, so the line is dropped"))
            .help("put the whole value in one pair of quotes, of a kind that it does not hold");
    }
    let below = lines::all(span.slice(cx.source)).count() - 1;
    let lost = if below > 0 { format!(" together with {} below it", text::counted(below, "line")) } else { "".into() };
    let finding = error(&format!("the quote of `{name}` is not closed, so the line is dropped{lost}"));
    match inside.contains(quote) {
        true => finding.help("a backslash before a quote keeps it open; write the value without quotes"),
        false => finding.help("close the quote").fix(closing(cx.source, value)),
    }
}

/// Closes the quote that a value begins with, at the end of its line.
fn closing(source: &str, value: Span) -> Option<Fix> {
    let (quote, inside) = value.slice(source).split_at_checked(1)?;
    let end = value.end - if quote != "\"" && inside.ends_with('"') || inside.ends_with('\'') { 1 } else { 0 };
    Some(Fix::new("Close the quote", vec![Splice::replace(Span::new(end, value.end), quote)]))
}

/// For an assignment as YAML or another shell writes it.
fn respelling(content: &str, line: Span) -> Option<Fix> {
    let replace = |start, end, text| {
        Fix::new("Write `NAME=value`", vec![Splice::replace(Span::new(start, end).shifted(line.start), text)]).certain()
    };
    for prefix in ["set ", "SET ", "Export ", "EXPORT ", "ENV ", "- ", "$ export "] {
        let name = content.strip_prefix(prefix).and_then(|rest| rest.split_once('='));
        if name.is_some_and(|(name, _)| names::is_upper_case(name)) {
            return Some(replace(0, prefix.len(), ""));
        }
    }
    let (name, value) = content.split_once(": ").filter(|(name, _)| names::is_variable(name))?;
    Some(replace(name.len(), content.len() - value.trim_start().len(), "="))
}

pub fn check(cx: &DocumentContext, dotenv: &Dotenv, assignment: &Assignment) -> Option<Diagnostic> {
    if dotenv.keeps_mark && assignment.span.start == 0 {
        return None;
    }
    if assignment.value.is_none() {
        return without_value(cx, assignment);
    }
    let of_format = [odd_name, swallowed_lines, glued, comment_as_value, odd_characters, escaped_path];
    let found = of_format.iter().find_map(|check| check(cx, assignment));
    found.or_else(|| cx.home.folder().and_then(|_| of_provider(cx, assignment).or_else(|| unexpanded(cx, assignment))))
}

fn without_value(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    // To Docker, a bare name passes a variable on.
    if cx.home.folder().is_none() && names::is_upper_case(&assignment.name) {
        return None;
    }
    let message = "this line has no `=`, so it sets nothing";
    let help = "write `NAME=value` on one line, or put a value of several lines in quotes";
    Some(Diagnostic::new(&RULE, Severity::Warning, assignment.name_span, message).help(help))
}

fn odd_name(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let name = assignment.name.strip_prefix("$env:").unwrap_or(&assignment.name);
    let name = name.replace(|char: char| !char.is_ascii() || "\"`$:".contains(char), "");
    if name == assignment.name || !names::is_variable(&name) {
        return None;
    }
    let message = format!("this name has stray or invisible characters, so `{}` is not set", cx.show_name(&name));
    let message = if variables::is_known(&name) { &message } else { "this name has stray or invisible characters" };
    let fix = Fix::new("Remove them", vec![Splice::replace(assignment.name_span, name.as_str())]);
    let finding = Diagnostic::new(&RULE, Severity::Error, assignment.name_span, message);
    Some(finding.help("type the name again").fix(variables::is_known(&name).then_some(fix)))
}

/// A quote that is left open, and that one at the end of a later line happens to close.
fn swallowed_lines(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let value = assignment.value_span;
    let source = &cx.source[..value.end];
    let mut entries = lines::below(source, value.start).filter_map(|line| by_line::entry(source, line));
    let (name, _) = entries.find(|(name, _)| variables::is_known(name.slice(source)))?;
    let predicate = format!("has a quote that runs on, so the line of `{}` is part of its value", name.slice(source));
    let fix = closing(source, Span::new(value.start, lines::end(source, value.start)));
    Some(finding(cx, assignment, &RULE, Severity::Error, predicate).help("close the quote").fix(fix))
}

fn glued(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let written = assignment.value_span.slice(cx.source);
    if written.starts_with(['"', '\'', '-', '{', '[']) {
        return None;
    }
    let is_hermes_own = |name: &str| name.contains('_') && variables::is_known(name);
    let start = *tidy::starts_of_names(written, is_hermes_own).first()?;
    let (before, second) = (&written[..start], written[start..].split('=').next()?);
    // A query, a command or a list of variables may well have an assignment inside it.
    if before.ends_with(['?', '&', ',', '_']) || before.trim_end().contains([' ', '=']) {
        return None;
    }
    let value = assignment.value_span.start;
    if second == assignment.name && start == 0 {
        let fix = Fix::new("Remove it", vec![Splice::delete(Span::new(value, value + second.len() + 1))]).certain();
        let finding = finding(cx, assignment, &RULE, Severity::Error, "has its own name in its value once more");
        return Some(finding.help("remove the second one").fix(fix));
    }
    let gap = Span::new(before.trim_end().len(), start).shifted(value);
    let fix = Fix::new("Break the line", vec![Splice::replace(gap, lines::line_break(cx.source))]).certain();
    let may_be_split = cx.release.has(Quirk::DotenvSplitsGluedLines) && !cx.release.is_exact();
    let outcome = if may_be_split { "on most releases that" } else { "that" };
    let predicate = format!("runs into `{second}` on the same line, so {outcome} is part of its value and is not set");
    let finding = finding(cx, assignment, &RULE, Severity::error_if(!may_be_split), predicate);
    Some(finding.help("give each variable a line of its own").fix(fix))
}

fn comment_as_value(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let value = assignment.value_span;
    let written = value.slice(cx.source);
    // `IRC_CHANNEL=#help` is meant as it is read.
    if !written.starts_with("# ") {
        return None;
    }
    let comment = Span::new(value.start, assignment.span.end);
    let predicate = "is not empty, because a comment straight after `=` is taken as the value";
    let finding = finding(cx, assignment, &RULE, Severity::Error, predicate);
    Some(finding.help("move the comment to a line of its own").fix(comment_moved_up(cx, assignment, comment)))
}

fn comment_moved_up(cx: &DocumentContext, assignment: &Assignment, comment: Span) -> Fix {
    let above = format!("{}{}", comment.slice(cx.source), lines::line_break(cx.source));
    let old = Span::new(lines::skip_blanks_back(cx.source, comment.start), comment.end);
    Fix::new("Move the comment up", vec![Splice::insert(assignment.span.start, above), Splice::delete(old)]).certain()
}

fn odd_characters(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let written = assignment.value_span.slice(cx.source);
    let inside = written.strip_prefix(CURLY_QUOTES).and_then(|rest| rest.strip_suffix(CURLY_QUOTES));
    if is_kept_to_ascii(&assignment.name) {
        // Without its curly quotes or invisible characters, a key is the one that was meant.
        let is_lost = |char: char| !char.is_ascii() && (char.is_alphanumeric() || "‐‑‒–—−…".contains(char));
        let predicate = "has characters that are not ASCII, and Hermes uses it without them";
        let finding = written.contains(is_lost).then(|| finding(cx, assignment, &RULE, Severity::Error, predicate))?;
        return Some(finding.help("copy it again from where it was issued"));
    }
    let fix = Fix::new("Use straight quotes", vec![Splice::replace(assignment.value_span, format!("\"{}\"", inside?))]);
    let finding =
        finding(cx, assignment, &RULE, Severity::Warning, "is in curly quotes, which become part of its value");
    Some(finding.help("use straight quotes").fix(fix))
}

fn escaped_path(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let inside = assignment.value_span.slice(cx.source).strip_prefix('"')?.strip_suffix('"')?;
    let has_drive = matches!(inside.as_bytes(), [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic());
    if !has_drive || !assignment.text().contains(char::is_control) {
        return None;
    }
    let fix = Fix::new("Use single quotes", vec![Splice::replace(assignment.value_span, format!("'{inside}'"))]);
    let predicate = "is in double quotes, where a backslash and the letter after it become a control character";
    let finding = finding(cx, assignment, &RULE, Severity::Error, predicate).help("put the path in single quotes");
    Some(finding.fix((!inside.contains('\'')).then(|| fix.certain())))
}

/// What the reader of providers' keys and addresses does not understand.
fn of_provider(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let vendor = variables::vendor_of(&assignment.name, cx.release)?;
    // A token such as GitHub's is mostly there for tools, which read it well.
    let is_in_use = || cx.effective.at(&["model", "provider"]).text() == vendor.id;
    if assignment.name.ends_with("_TOKEN") && !is_in_use() {
        return None;
    }
    if has_reference(assignment.value_span.slice(cx.source)) {
        let predicate = "is read for its provider without expanding `${NAME}`, so that very text is sent";
        let finding = finding(cx, assignment, &RULE, Severity::error_if(is_in_use()), predicate);
        return Some(finding.help("write the value itself"));
    }
    let quirk = Quirk::ProviderVariablesKeepComments;
    let comment = assignment.comment.filter(|_| cx.release.has(quirk))?;
    let note = cx.release.accepted_note(quirk.range().until);
    let predicate = format!("is sent to its provider together with the comment after it{note}");
    let severity = Severity::error_if(cx.release.is_within(quirk.range()) && is_in_use());
    let finding = finding(cx, assignment, &RULE, severity, predicate).help("move the comment to a line of its own");
    Some(finding.fix(comment_moved_up(cx, assignment, comment)))
}

fn unexpanded(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    if assignment.has_unset_reference && cx.home.is_live() {
        let predicate = "has a `${NAME}` that no line above sets, so that part is empty unless Hermes inherits it";
        let help = "set that variable above, since not even quotes keep `${` as it is";
        return Some(finding(cx, assignment, &RULE, Severity::Warning, predicate).help(help));
    }
    let value = assignment.text();
    let is_command =
        [("$(", ')'), ("`", '`')].iter().any(|&(start, end)| value.starts_with(start) && value.ends_with(end));
    let (predicate, help) = match value.strip_prefix('$') {
        _ if is_command => ("is the text of a command, which nothing runs", "write the value itself"),
        Some(name) if names::is_variable(name) => {
            ("is the very text `$NAME`, which nothing expands", "write `${NAME}`")
        }
        _ => return None,
    };
    let is_read = variables::is_read(&assignment.name, cx.release);
    let help =
        if variables::vendor_of(&assignment.name, cx.release).is_some() { "write the value itself" } else { help };
    Some(finding(cx, assignment, &RULE, Severity::error_if(is_read), predicate).help(help))
}
