//! The secrets in a `.env`: all but names that are plainly names, and values that are plainly settings.
//!
//! Comments are hidden too, since old keys and passwords are kept there in any form.

use super::{Found, shape};
use crate::catalog::variables::{self, Form};
use crate::catalog::{Release, names};
use crate::model::dotenv::Dotenv;
use crate::text::{Span, lines};

/// A switch or an amount, even with a unit, is no longer.
const LONGEST_AMOUNT: usize = 8;

pub fn placed(source: &str) -> Found<'_> {
    let mut found = Found::default();
    let dotenv = Dotenv::parse(source, Release::default(), &|_| None);
    // What a quote runs on over may be the rest of a secret, whatever it looks like.
    for span in dotenv.assignments.iter().map(|assignment| assignment.span).chain(dotenv.dropped.iter().copied()) {
        found.spans.push(Span::new(lines::end(&source[..span.end], span.start), span.end));
    }
    for assignment in dotenv.assignments.iter().filter(|assignment| names::is_secret(&assignment.name)) {
        found.credentials.push(assignment.value_span.slice(source).trim_matches(['"', '\'']));
    }
    for line in lines::all(source) {
        found.spans.push(Span::new(line.end - hidden_end(line.slice(source)).len(), line.end));
    }
    found.spans.retain(|span| !span.is_empty());
    found
}

/// The end of a line from where it must not be shown.
fn hidden_end(line: &str) -> &str {
    let content = line.trim_start_matches(|char: char| char == '#' || char.is_whitespace());
    if line.trim_start().starts_with('#') && is_harmless_comment(content) {
        return "";
    }
    let content = content.strip_prefix("export ").unwrap_or(content).trim_start();
    let (name, rest) = content.split_at(shape::first_word(content).len());
    let value = rest.trim_start().strip_prefix('=').map(str::trim_start);
    if !is_name(name, value) {
        return content;
    }
    let Some(value) = value else { return rest };
    let (word, after) = value.split_at(value.find(char::is_whitespace).unwrap_or(value.len()));
    match after.trim_start() {
        _ if !is_plain(name, word.trim_matches(['"', '\''])) => value,
        "" => "",
        after => after.strip_prefix('#').unwrap_or(value),
    }
}

/// A ruler, or a comment that silences a rule.
fn is_harmless_comment(text: &str) -> bool {
    let is_of_rules = |char: char| char.is_ascii_lowercase() || " ,-[]()".contains(char);
    text.chars().all(|char| "=-# ".contains(char))
        || text.strip_prefix("asmeant: ignore").is_some_and(|rules| rules.chars().all(is_of_rules))
}

/// A secret can end up before an `=` too, and Base64 ends in one.
fn is_name(word: &str, value: Option<&str>) -> bool {
    if variables::is_known(&word.to_uppercase()) {
        return true;
    }
    let Some(value) = value.filter(|value| !value.starts_with('=')) else { return false };
    let is_wordlike = |part: &str| part.len() <= 16 && !shape::looks_like_password(part);
    if word.contains('-') || shape::has_key_prefix(word) || !word.split('_').all(is_wordlike) {
        return false;
    }
    let is_capitals = word.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_telling = is_capitals || names::ends_in_secret_word(word) || names::setting_kind(word).is_some();
    names::is_variable(word) || (is_telling && !value.is_empty())
}

fn is_plain(name: &str, value: &str) -> bool {
    if value.is_empty() {
        return true;
    }
    match variables::form(name, Release::default()) {
        _ if value.contains('=') => false,
        Form::Switch | Form::Whole | Form::Number => value.len() <= LONGEST_AMOUNT,
        Form::Choice => value.len() <= 2 * LONGEST_AMOUNT && value.bytes().all(|byte| byte.is_ascii_alphabetic()),
        // Anyone may call a password a name or a type, so only Hermes's own names are taken at their word.
        _ if matches!(names::setting_kind(name), Some(names::Setting::Word)) && !variables::is_known(name) => false,
        _ => shape::is_plain_setting(name, value),
    }
}
