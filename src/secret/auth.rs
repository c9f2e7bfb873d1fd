//! `auth.json`. Only the words that Hermes itself writes there are shown, so a file that is broken gives nothing away.

use crate::catalog::providers;
use crate::text::{Span, lines};

const KNOWN_WORDS: &str = "access_token active_provider agent_key api_key auth_type base_url client_id credential_pool \
dead device_code exhausted expires_at false id id_token key label last_error_code last_error_message last_error_reason \
last_error_reset_at last_refresh last_status last_status_at manual null oauth ok priority providers refresh_token \
request_count scope secret_fingerprint source suppressed_sources token token_type tokens true updated_at version";

pub fn hidden(source: &str) -> Vec<Span> {
    let mut spans = Vec::new();
    for line in lines::all(source) {
        let mut name = "";
        for word in words(line.slice(source)).map(|word| word.shifted(line.start)) {
            let text = word.slice(source);
            let is_count = matches!(name, "version" | "priority") && text.parse::<u8>().is_ok();
            let is_known = KNOWN_WORDS.split(' ').any(|known| known == text) || providers::range_of(text).is_some();
            if !is_count && !is_known && !text.is_empty() {
                spans.push(word);
            }
            name = text;
        }
    }
    spans
}

/// The content of each string, which ends with its line at the latest, and each run of text outside of strings.
fn words(line: &str) -> impl Iterator<Item = Span> {
    let is_frame = |char: char| char.is_whitespace() || "{}[],:\u{feff}".contains(char);
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + line[at..].find(|char| !is_frame(char))?;
        let Some(content) = line[start..].strip_prefix('"') else {
            at = line[start..].find(|char| is_frame(char) || char == '"').map_or(line.len(), |end| start + end);
            return Some(Span::new(start, at));
        };
        let mut is_escaped = false;
        let length = content.find(|char| {
            let closes = char == '"' && !is_escaped;
            is_escaped = char == '\\' && !is_escaped;
            closes
        });
        let end = start + 1 + length.unwrap_or(content.len());
        at = line.len().min(end + 1);
        Some(Span::new(start + 1, end))
    })
}
