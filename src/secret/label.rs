//! A secret that the word before it gives away: `name: value`, `NAME=value`, `--name value` or `Bearer value`.

use super::arguments::Arguments;
use super::place::Reading;
use super::shape;
use crate::catalog::names;
use crate::text::{Span, lines};

/// A value is judged by this many bytes, and its closing quote is looked for this far, which keeps a scan linear.
const LOOKAHEAD: usize = 512;

/// The secret that follows `word`, if it is a label for one. `arguments` has seen the word already.
pub fn secret_after(text: &str, word: Span, reading: Reading, arguments: &Arguments) -> Option<Span> {
    let name = word.slice(text);
    let is_flag = name.starts_with('-') && name != "-";
    let is_header = !is_flag && names::is_header(name);
    let is_container = names::is_container(name) && !name.starts_with(char::is_uppercase);
    if !(is_flag || is_header || is_container || names::is_secret(name) || names::is_variable(name)) {
        return None;
    }
    if reading != Reading::Prose
        && let Some(password) = attached_password(text, word)
    {
        return Some(password);
    }
    let after_name = text[word.end..].trim_start_matches(['"', '\'', '\\']);
    let rest = after_name.trim_start();
    let separator = rest.chars().next().filter(|first| ":：=,，".contains(*first));
    if separator.is_none() && rest.len() == after_name.len() {
        return None;
    }
    let mut rest = rest[separator.map_or(0, char::len_utf8)..].trim_start();
    if is_flag {
        rest = rest.strip_prefix("- ").map_or(rest, str::trim_start);
    }
    let start = text.len() - rest.len();
    let is_entry = matches!(separator, Some(':' | '：')) && !is_flag;
    let span = match quoted_value(text, start) {
        Some(span) => span,
        None if is_entry || lines::has_break(&text[word.end..start]) => {
            Span::new(start, end_of_quoted_label(text, word, start).unwrap_or_else(|| end_of_line(text, start)))
        }
        None => Span::new(start, end_of_unquoted(text, word, start, separator)),
    };
    let value = &text[span.start..text.floor_char_boundary(span.end.min(span.start + LOOKAHEAD))];
    let is_secret = match separator {
        _ if shape::is_harmless(value) => false,
        _ if is_flag => arguments.hides(value),
        None => name == "Bearer",
        Some(',' | '，') => false,
        _ if names::is_secret(name) => !(names::may_name_a_file(name) && shape::is_path(value)),
        _ if is_container => return (reading != Reading::Prose).then(|| Span::new(start, lines::end(text, start))),
        _ => !shape::is_plain_setting(name, value),
    };
    if !is_secret || reading != Reading::Prose {
        return is_secret.then_some(span);
    }
    // Prose has labels of its own, such as `Key: be brief`, so only a name from a program counts there.
    let is_from_program = (is_flag || name.contains(['_', '-']) || name == "Bearer") && names::is_secret(name);
    let first = value.split_whitespace().next()?;
    let is_swallowed_entry = is_entry && first == value.trim_end() && name.contains('_');
    let is_credential = is_from_program && (shape::looks_like_password(first) || is_swallowed_entry);
    is_credential.then(|| Span::new(span.start, end_of_unquoted(text, word, span.start, None).min(span.end)))
}

/// The password in `-pPASSWORD`, as MySQL's clients take it.
fn attached_password(text: &str, word: Span) -> Option<Span> {
    let rest = word.slice(text).strip_prefix("-p")?;
    let is_option =
        text[..word.start].chars().next_back().is_none_or(|char| char.is_whitespace() || "'\"[".contains(char));
    let is_long_flag = ["ort", "ath", "rint", "rune", "erm", "rofile", "roject", "assword"].contains(&rest);
    let span = Span::new(word.start + "-p".len(), end_of_unquoted(text, word, word.end, None));
    let is_port = span.slice(text).split(':').all(|port| port.parse::<u16>().is_ok());
    (is_option && !rest.is_empty() && !is_long_flag && !is_port && span.end > span.start + 3).then_some(span)
}

/// The end of the line, or of the text if the line is too long to look through at every word.
fn end_of_line(text: &str, start: usize) -> usize {
    let nearby = &text[start..text.floor_char_boundary(start + LOOKAHEAD)];
    nearby.find(['\n', '\r']).map_or(text.len(), |length| start + length)
}

/// What stands between the quotes at `start`. Inside a YAML string, those may be spelled `\"` or `''`.
fn quoted_value(text: &str, start: usize) -> Option<Span> {
    let rest = &text[start..];
    let is_doubled = rest.starts_with("''") && rest[2..].starts_with(char::is_alphanumeric);
    let quote =
        if is_doubled { "''" } else { ["\\\"", "\"", "'"].into_iter().find(|quote| rest.starts_with(quote))? };
    let start = start + quote.len();
    Some(Span::new(start, closing_quote(text, start, quote).unwrap_or(text.len())))
}

fn closing_quote(text: &str, start: usize, quote: &str) -> Option<usize> {
    let nearby = &text[start..text.floor_char_boundary(start + LOOKAHEAD)];
    for (at, _) in nearby.match_indices(quote) {
        let next = text[start + at + quote.len()..].chars().next();
        let ends_value = next.is_none_or(|next| next.is_whitespace() || ",;]})\"'".contains(next));
        if ends_value && !nearby[..at].ends_with('\\') {
            return Some(start + at);
        }
    }
    None
}

/// In `"--password=two words"`, the quotes around the label bound the value too.
fn end_of_quoted_label(text: &str, label: Span, start: usize) -> Option<usize> {
    let quote = ["\"", "'"].into_iter().find(|quote| text[..label.start].ends_with(quote))?;
    if text[label.end..start].contains(quote) { None } else { closing_quote(text, start, quote) }
}

fn end_of_unquoted(text: &str, label: Span, start: usize, separator: Option<char>) -> usize {
    if let Some(end) = end_of_quoted_label(text, label, start) {
        return end;
    }
    let nearby = &text[start..text.floor_char_boundary(start + LOOKAHEAD)];
    let Some(length) =
        nearby.find([' ', '\t', '\n', '\r']).or((start + nearby.len() == text.len()).then_some(nearby.len()))
    else {
        return text.len();
    };
    let value = &nearby[..length];
    let closers: &[char] = if separator == Some(',') { &[',', ']', '"', '\''] } else { &['"', '\''] };
    start + value.trim_end_matches(closers).len()
}

/// A line taken apart as `name: value`, also where the colon or the space is lost or is another character.
pub fn split_entry(line: &str) -> Option<(&str, &str)> {
    let unquoted = line.trim_start_matches(['"', '\'']);
    let rest = unquoted.trim_start_matches(|char: char| char.is_alphanumeric() || "_-.".contains(char));
    let name = &unquoted[..unquoted.len() - rest.len()];
    let rest = rest.trim_start_matches(['"', '\'']);
    let value = match rest.trim_start().strip_prefix([':', '=', '：', ';']) {
        Some(value) if value.starts_with("//") => return None,
        Some(value) => value,
        None if rest.starts_with(char::is_whitespace) => rest,
        None => return None,
    };
    (!name.is_empty()).then_some((name, value.trim_start()))
}
