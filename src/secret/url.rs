//! The credentials in a URL: its login, a token among its path's segments, and secret parameters.

use super::shape;
use crate::catalog::names;
use crate::model::variables;
use crate::text::Span;

/// How far a password with spaces or quotes in it is followed to its `@`.
pub const LONGEST_LOGIN: usize = 256;
/// Segments after which a long id names a thing and opens nothing.
const BEFORE_AN_ID: [&str; 9] =
    ["accounts", "projects", "tenants", "deployments", "models", "commit", "blob", "tree", "resolve"];

/// Adds the credentials of the URL whose authority begins at `start`, and returns where the URL ends.
pub fn scan(text: &str, scheme: &str, start: usize, spans: &mut Vec<Span>) -> usize {
    let mut host = start;
    if let Some(password) = password(text, scheme, start) {
        host = password.end + 1;
        if !shape::is_harmless(password.slice(text)) {
            spans.push(password);
        }
    }
    let end = end_of_url(text, host);
    let query = text[host..end].find(['?', '#', ';']).map_or(end, |at| host + at);
    in_path(text, Span::new(host, query), spans);
    in_parameters(text, Span::new(query, end), spans);
    end
}

fn end_of_url(text: &str, start: usize) -> usize {
    let length = text[start..].find(|char: char| char.is_whitespace() || "\"'<>`\\".contains(char));
    length.map_or(text.len(), |length| start + length)
}

/// The password in `user:password@host`, or the whole of a token in `token@host`.
fn password(text: &str, scheme: &str, start: usize) -> Option<Span> {
    let url = &text[start..end_of_url(text, start)];
    let authority = url.split('/').next().unwrap_or_default();
    let colon = authority.find(':').filter(|&colon| !authority[..colon].contains('['));
    let Some(colon) = colon else {
        // Over SSH and in a database's address, a name alone is a user's.
        let user = &authority[..authority.rfind('@')?];
        let is_token = scheme.starts_with("http") || scheme.starts_with("redis") || shape::looks_like_password(user);
        return is_token.then_some(Span::new(start, start + user.len()));
    };
    // A password may hold a slash, so what looks like `host:port/path` may be a login.
    let (before, after) = (&authority[..colon], &authority[colon + 1..]);
    let port = after.trim_end_matches(|char: char| ".,;)]}".contains(char));
    let is_port = shape::is_number(port) || variables::starts_with_reference(after);
    let is_web_host = scheme.starts_with("http") && (before.contains('.') || before == "localhost");
    if is_port && is_web_host && !authority.contains('@') {
        return None;
    }
    let at = match url.rfind('@') {
        Some(at) if is_port && url[..at].ends_with('/') => return None,
        Some(at) => at,
        None if is_port || scheme.is_empty() => return None,
        None => {
            let nearby = &text[start..text.floor_char_boundary(start + LONGEST_LOGIN)];
            nearby.lines().next()?.find('@')?
        }
    };
    if at < colon {
        return Some(Span::new(start, start + at)).filter(|user| shape::looks_like_password(user.slice(text)));
    }
    // Some services take the key for the user's name, with any password.
    let user_is_key = shape::has_known_format(before) || shape::is_random(before) || at == colon + 1;
    Some(Span::new(if user_is_key { start } else { start + colon + 1 }, start + at))
}

/// The pieces of `span` between separators.
fn pieces(text: &str, span: Span, separators: &[char]) -> Vec<Span> {
    let mut start = span.start;
    let mut pieces = Vec::new();
    for piece in span.slice(text).split(separators) {
        pieces.push(Span::new(start, start + piece.len()));
        start += piece.len() + 1;
    }
    pieces
}

/// `span` is the host and the path.
fn in_path(text: &str, span: Span, spans: &mut Vec<Span>) {
    let segments = pieces(text, span, &['/']);
    let is_webhook = span.slice(text).contains("hook");
    let is_plain_word = |index: usize| segments[index].slice(text).bytes().all(|byte| byte.is_ascii_lowercase());
    let mut index = 1;
    while index < segments.len() {
        let (before, segment) = (segments[index - 1].slice(text), segments[index].slice(text));
        // A revision may follow the name of a repository.
        let segment = segment.split('@').next().unwrap_or_default();
        let is_announced = index > 1 && names::is_secret(before) && !before.contains("auth") && segment.len() > 5;
        let is_token = shape::has_known_format(segment.strip_prefix("bot").unwrap_or(segment))
            || (shape::is_random(segment) && !BEFORE_AN_ID.contains(&before))
            || (is_webhook && shape::looks_like_password(segment))
            || is_announced;
        if !is_token || shape::is_harmless(segment) {
            index += 1;
            continue;
        }
        // A token may hold slashes, so its neighbours go with it unless they are words such as `mcp` or `v1`.
        let is_part = |index: usize| !is_plain_word(index) && segments[index].slice(text).len() > 2;
        let (mut first, mut last) = (index, index);
        while first > 1 && is_part(first - 1) {
            first -= 1;
        }
        while last + 1 < segments.len() && is_part(last + 1) {
            last += 1;
        }
        spans.push(Span::new(segments[first].start, segments[last].end));
        index = last + 1;
    }
}

fn in_parameters(text: &str, span: Span, spans: &mut Vec<Span>) {
    let mut follows_secret = false;
    for parameter in pieces(text, span, &['?', '&', '#', ';']) {
        let written = parameter.slice(text);
        let name = written.split_once('=').map_or("", |(name, _)| name);
        if name.is_empty() && follows_secret {
            // The separator was a character of the secret.
            spans.push(Span::new(parameter.start - 1, parameter.end));
            continue;
        }
        let value = Span::new(parameter.start + written.find('=').map_or(0, |at| at + 1), parameter.end);
        let shown = value.slice(text);
        let is_named = names::is_secret(name) || name == "code";
        let is_guessed = shape::is_random(shown) && !names::is_ordinary(name);
        let holds_login = shown.contains("://") && shown.contains('@');
        follows_secret =
            (is_named || is_guessed || holds_login || shape::has_known_format(shown)) && !shape::is_harmless(shown);
        if follows_secret {
            spans.push(value);
        }
    }
}
