use crate::catalog::{Quirk, Shapes, Traits, Unit};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::text::{Span, Splice, lines};
use crate::yaml::{Kind, Node, Style, Type, Value, write};

pub static RULE: Rule = Rule {
    name: "misread-scalar",
    summary: "YAML 1.1 makes something else of a value than its text says.",
    explanation:
        "Hermes reads YAML 1.1, where `off` and `no` are false, `0123` is 83, `22:30` is 1350, `3.10` is 3.1 and \
`+4420` loses its plus. From 0.22.2, `n` is false too, and `12e45` is a number. A word that begins with `#` is a comment, `[?help]` holds a mapping, and in double quotes `C:\\temp` holds a tab. This is \
reported only where it changes the outcome: bare `off` works for `approvals.mode`, and does the opposite of `\"off\"` \
for `approvals.cron_mode`.

The fix quotes the text.",
    bad: "stt:\n  local:\n    language: no\n",
    good: "stt:\n  local:\n    language: \"no\"\n",
};

pub fn check(cx: &Context, field: &Field) -> Diagnostic {
    let (text, shown) = (field.node.text(), cx.show(field.node));
    let noun = match field.node.kind() {
        Kind::Scalar(Type::Bool) => "the boolean",
        Kind::Scalar(Type::Timestamp) => "the date",
        _ => "the number",
    };
    let read = if shown.contains(secret::HIDDEN) {
        secret::HIDDEN.to_owned()
    } else {
        field.node.value().to_python_text().to_lowercase()
    };
    let reading = format!("is {shown}, which YAML 1.1 reads as {noun} {read}");
    if field.spec.shapes.intersects(Shapes::NUMERIC) && field.node.as_bool().is_none() {
        let digits = match text.strip_suffix(":00") {
            Some(hour) if field.spec.unit == Some(Unit::HourOfDay) => hour,
            _ => text,
        };
        let decimal = digits.parse().ok().map(|int| field.rewrite(format!("Write {int}"), Value::Int(int)));
        return field.finding(&RULE, Severity::Warning, reading).help("write a plain decimal number").fix(decimal);
    }
    // For a setting that takes free text, `off` may well be meant as no text at all, and many readers take it so.
    let is_setting = field.parent.is_some_and(|parent| parent.spec.named(field.name()).is_some());
    let is_passed_on = !is_setting && field.spec.shapes.contains(Shapes::STRING_ONLY);
    let is_meant_as_text = !text.eq_ignore_ascii_case("off") || !field.spec.values.is_empty() || is_passed_on;
    field
        .finding(&RULE, Severity::error_if(is_meant_as_text), reading + &field.consequence("the text is lost"))
        .help("put it in quotes")
        .fix(field.rewrite("Quote it", text.into()).certain_if(is_meant_as_text))
}

/// Text that the oldest candidate reads as written, and that one with ruamel takes for a boolean or a number.
pub fn check_later_parser(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let quirk = Quirk::ParsesWithRuamel;
    if !field.spec.shapes.intersects(Shapes::TEXT) || field.spec.shapes.intersects(Shapes::NUMERIC) {
        return None;
    }
    let kind =
        field.node.type_in_ruamel().filter(|_| cx.options.dialect.is_read_by_hermes() && cx.release.has(quirk))?;
    let noun = if kind == Type::Bool { "a boolean" } else { "a number" };
    let predicate = format!("is {}, which Hermes {} reads as {noun}", cx.show(field.node), quirk.range());
    let fix = field.rewrite("Quote it", field.node.text().into()).certain();
    Some(field.finding(&RULE, Severity::Error, predicate).help("put it in quotes").fix(fix))
}

/// A name that the user chose, and that is not loaded as it is spelled.
pub fn check_key(field: &Field) -> Option<Diagnostic> {
    let key = field.key.filter(|key| matches!(key.kind(), Kind::Scalar(Type::Bool | Type::Int | Type::Float)))?;
    let read = key.value().to_python_text();
    let map = field.parent?;
    // Most readers turn a name into text.
    let is_harmless = read.eq_ignore_ascii_case(key.text()) && !map.has(Traits::STRING_NAMES);
    if is_harmless || map.spec.any_child.is_none() {
        return None;
    }
    let noun = if key.as_bool().is_some() { "the boolean" } else { "the number" };
    let rename = vec![Operation::Rename { key: key.id(), to: key.text().into() }];
    let finding = field.finding_at_key(
        &RULE,
        Severity::Error,
        format!("has a name that is read as {noun} {read}, so it is not found by that name"),
    );
    Some(finding.help("put the name in quotes").fix(Fix::new("Quote the name", rename).certain()))
}

/// A root key that the gateway exports as a variable, with the text that Python makes of its number.
pub fn check_variable(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let is_whole = field.node.kind() == Kind::Scalar(Type::Int);
    let text = field.node.text();
    let is_changed = || text.starts_with(['+', '0']) && field.node.value().to_python_text() != text;
    (is_whole && is_changed()).then(|| check(cx, field))
}

/// `channel: #general` is null with a comment, and `cwd: ~` is null too.
pub fn check_comment(field: &Field) -> Option<Diagnostic> {
    let source = field.node.tree().source();
    let span = field.written.span();
    if field.has(Traits::PATH) && field.written.spelling() == "~" {
        let finding =
            field.finding(&RULE, Severity::Warning, "is ~, which YAML reads as null and not as the home folder");
        return Some(finding.help("put it in quotes").fix(field.rewrite("Quote it", "~".into())));
    }
    if !span.is_empty() || !is_written_as_text(field) {
        return None;
    }
    let comment = Span::new(lines::skip_blanks(source, span.end), lines::end(source, span.end));
    let word = comment.slice(source).strip_prefix('#')?.trim_end();
    if !word.starts_with(char::is_alphanumeric) || word.contains(' ') {
        return None;
    }
    let finding = field.finding(&RULE, Severity::Warning, "is empty, because a `#` begins a comment");
    Some(Diagnostic { span: comment, ..finding }.help("put it in quotes if it is the value"))
}

/// People also write a mapping as the one text that it cannot do without.
fn is_written_as_text(field: &Field) -> bool {
    let shorthand = field.spec.shorthand.and_then(|name| field.spec.named(name));
    field.spec.shapes.intersects(Shapes::TEXT)
        || shorthand.is_some_and(|key| key.traits.contains(Traits::REQUIRED) && key.shapes.intersects(Shapes::TEXT))
}

/// `system_prompt: Post in #general` ends before the channel.
pub fn check_cut_prose(field: &Field) -> Option<Diagnostic> {
    if !field.has(Traits::PROSE) || field.written.style() != Style::Plain {
        return None;
    }
    let source = field.node.tree().source();
    let end = field.written.span().end;
    if !source[end..].strip_prefix(" #")?.starts_with(char::is_alphanumeric) {
        return None;
    }
    let finding = field.finding(&RULE, Severity::Warning, "ends at the `#`, which begins a comment");
    let span = Span::new(end + 1, lines::end(source, end));
    Some(
        Diagnostic { span, ..finding }
            .help("put the whole text in quotes, or a space after a `#` that is meant as one"),
    )
}

/// What is misread under any key.
pub fn check_spellings(cx: &mut Context) {
    for node in cx.tree.nodes() {
        match node.style() {
            Style::DoubleQuoted if !node.is_key() => cx.report(check_backslashes(node)),
            Style::Plain if node.in_flow() => cx.report(check_question_mark(node)),
            _ => {}
        }
    }
}

/// `"C:\new\tools"` parses, with a line break and a tab in it, and so does the pattern `"\bname\b"`, with backspaces.
fn check_backslashes(node: Node) -> Option<Diagnostic> {
    let written = &node.spelling()[1..node.spelling().len() - 1];
    let is_path = matches!(written.as_bytes(), [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic());
    let predicate = if is_path && node.text().contains(|char: char| char.is_control() || char == '\u{a0}') {
        "is a Windows path in double quotes, where `\\t` or `\\n` is a control character"
    } else if node.text().contains('\u{8}') && written.contains("\\b") {
        "is in double quotes, where `\\b` is a backspace and no word boundary"
    } else {
        return None;
    };
    if lines::has_break(written) {
        return None;
    }
    let key = secret::scrub_path(&node.path());
    let meant = Value::String(written.replace("\\\\", "\\"));
    let replace = vec![Operation::Replace { node: node.id(), with: meant.into() }];
    let fix = Fix::new("Keep the backslashes", replace).certain_if(is_path);
    let finding = Diagnostic::new(&RULE, Severity::error_if(is_path), node.span(), format!("`{key}` {predicate}"));
    Some(finding.key(key).help("use single quotes").fix(fix))
}

/// Hermes's parsers take `[?help]` for `[{help: null}]`. After a colon they refuse it, which is for `syntax` to say.
fn check_question_mark(node: Node) -> Option<Diagnostic> {
    if !node.text().starts_with('?') || (!node.is_key() && node.key().is_some()) {
        return None;
    }
    let key = secret::scrub_path(&node.path());
    let message = format!("`{key}` begins with `?`, which inside brackets marks a key and is no part of the text");
    let quoted = Splice::replace(node.content_span(), write::quoted(node.text(), false));
    let finding = Diagnostic::new(&RULE, Severity::Error, node.span(), message);
    Some(finding.key(key).help("put it in quotes").fix(Fix::new("Quote it", vec![quoted]).certain()))
}
