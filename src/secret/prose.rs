//! Secrets that a sentence gives away, as a memory may: "the password is …".

use crate::text::{Span, lines};

const NOUNS: [&str; 11] =
    ["password", "passphrase", "passwd", "secret", "token", "key", "pin", "密码", "密钥", "口令", "令牌"];
const LINKS: [&str; 6] = [":", "=", "is ", "：", "是", "为"];

/// The rest of each line after such words.
pub fn told_secrets(source: &str) -> Vec<Span> {
    let told = |line: Span| {
        let text = line.slice(source).to_ascii_lowercase();
        let ends = NOUNS.iter().flat_map(|noun| text.match_indices(noun).map(|(start, noun)| start + noun.len()));
        let value = |end: usize| {
            let rest = text[end..].trim_start_matches([' ', '\t', '*', '`', '"', '\'']);
            LINKS.iter().find_map(|link| rest.strip_prefix(link)).map(|value| value.trim_start().len())
        };
        ends.filter_map(value).max().filter(|&length| length > 0).map(|length| Span::new(line.end - length, line.end))
    };
    lines::all(source).filter_map(told).collect()
}
