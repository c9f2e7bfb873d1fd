//! Credentials inside a longer text: a URL, a command line, a JSON string, a prompt or a comment.

use super::arguments::Arguments;
use super::place::Reading;
use super::{label, shape, url};
use crate::catalog::names;
use crate::text::Span;

/// How many words after "password" may be the password.
const ANNOUNCED_WORDS: usize = 3;

/// The spans of the credentials in `text`. Each is whole, since a part of one gives away too much.
pub fn scan(text: &str, reading: Reading) -> Vec<Span> {
    let mut scanner =
        Scanner { text, reading, spans: Vec::new(), token: 0, announced: 0, arguments: Arguments::default() };
    let mut offset = 0;
    while let Some(word) = next_word(text, offset) {
        if let Some(gap) =
            text[offset..word.start].rmatch_indices(|char| ends_token(char) || "=,[".contains(char)).next()
        {
            scanner.token = offset + gap.0 + gap.1.len();
        }
        offset = scanner.read(word).max(word.end);
    }
    scanner.spans
}

struct Scanner<'a> {
    text: &'a str,
    reading: Reading,
    spans: Vec<Span>,
    /// Where the run of characters without a blank begins that the current word is in.
    token: usize,
    /// How many of the next words may be the credential that a sentence has announced.
    announced: usize,
    arguments: Arguments<'a>,
}

impl Scanner<'_> {
    /// Looks at what begins with this word, and returns where to go on.
    fn read(&mut self, word: Span) -> usize {
        let (text, name) = (self.text, word.slice(self.text));
        if text[word.end..].starts_with("://") {
            return url::scan(text, name, word.end + "://".len(), &mut self.spans);
        }
        if let Some(key) = private_key(text, word) {
            return self.hide(key);
        }
        if shape::has_known_format(&text[word.start..]) {
            return self.hide(Span::new(self.token, end_of_token(text, word.end)));
        }
        let is_guess = self.reading == Reading::Unknown && self.looks_secret(word);
        // A dash alone is that of a list's item, which wrong indentation has made a part of the text.
        if name != "-" && (word.start == self.token || name.starts_with('-')) {
            self.arguments.push(name);
        }
        if let Some(value) = label::secret_after(text, word, self.reading, &self.arguments) {
            if is_guess {
                self.hide(Span::new(self.token, value.start));
            }
            return self.hide(value);
        }
        if is_guess {
            return self.hide(Span::new(self.token, end_of_token(text, word.end)));
        }
        if let Some(end) = self.login_without_scheme(word) {
            return end;
        }
        self.announced = if names::is_secret(name) { ANNOUNCED_WORDS } else { self.announced.saturating_sub(1) };
        word.end
    }

    fn hide(&mut self, span: Span) -> usize {
        self.spans.push(span);
        (self.token, self.announced) = (span.end, 0);
        self.arguments.push("");
        span.end
    }

    /// Whether only its looks suggest that a word is a credential.
    fn looks_secret(&self, word: Span) -> bool {
        let (name, after) = (word.slice(self.text), &self.text[word.end..]);
        let is_random = shape::is_random(name) || name.split(['-', '_']).any(shape::is_random);
        let is_announced = self.announced > 0 && shape::looks_like_password(name);
        if !(is_random || is_announced || shape::is_mixed(name)) || self.arguments.expects_ordinary() {
            return false;
        }
        let before = &self.text[self.token..word.start];
        let beginning = &self.text[self.token..self.text.floor_char_boundary(word.end.min(self.token + 64))];
        if before.ends_with("sha256:") || before.ends_with('@') && before.len() > 1 || shape::is_path(beginning) {
            return false;
        }
        // `vendor/Qwen35Coder` and `Qwen35Coder:latest` are models, and `scott/Tiger2024x@db` is a login.
        let is_in_name =
            after.starts_with(['/', '.', ':']) || (before.ends_with(['/', '.']) && !after.starts_with('@'));
        let is_user = before.is_empty() && after.starts_with('@');
        is_random || is_announced || !(is_in_name || is_user)
    }

    /// Hides the password in `me:password@host`, and returns where that address ends.
    fn login_without_scheme(&mut self, word: Span) -> Option<usize> {
        if word.start != self.token || self.reading != Reading::Unknown || !self.text[word.end..].starts_with(':') {
            return None;
        }
        let nearby = &self.text[word.start..self.text.floor_char_boundary(word.end + url::LONGEST_LOGIN)];
        let token = nearby.split(ends_token).next()?;
        let (login, host) = token.rsplit_once('@')?;
        // `python:3@sha256:...` and `npm:notes@latest` name a version.
        let is_version = host.starts_with("sha256:") || host == "latest" || login.starts_with("npm:");
        (!is_version && !token.contains("://")).then(|| url::scan(self.text, "", word.start, &mut self.spans))
    }
}

fn next_word(text: &str, offset: usize) -> Option<Span> {
    let mut start = offset + text[offset..].find(shape::is_word_char)?;
    // In double quotes a line break is spelled `\n`, whose letter is no part of the next word.
    if text[..start].ends_with('\\')
        && text[start..].starts_with(['n', 't'])
        && shape::has_known_format(&text[start + 1..])
    {
        start += 1;
    }
    Some(Span::new(start, start + shape::first_word(&text[start..]).len()))
}

fn ends_token(char: char) -> bool {
    char.is_whitespace() || "\"'`".contains(char) || (!char.is_ascii() && !char.is_alphanumeric())
}

/// Where the run of characters without a blank ends. Punctuation that closes a sentence or a list is left out.
pub fn end_of_token(text: &str, from: usize) -> usize {
    let end = text[from..].find(ends_token).map_or(text.len(), |length| from + length);
    from + text[from..end].trim_end_matches(['.', ',', ']', '}', ')', '\\']).len()
}

/// A block from `-----BEGIN ... PRIVATE KEY-----` to its end.
fn private_key(text: &str, word: Span) -> Option<Span> {
    let heading = &text[word.end..text.floor_char_boundary(word.end + 32)];
    if !word.slice(text).ends_with("--BEGIN") || !heading.contains("PRIVATE KEY") {
        return None;
    }
    let Some(footer) = text[word.end..].find("-----END") else { return Some(Span::new(word.start, text.len())) };
    let name = word.end + footer + "-----END".len();
    Some(Span::new(word.start, text[name..].find("-----").map_or(name, |at| name + at + "-----".len())))
}

#[cfg(test)]
mod tests {
    use crate::secret::scrub;

    #[test]
    fn credentials_are_hidden_and_their_context_stays() {
        for (text, shown) in [
            ("postgres://me:hun/ter@db/x", "postgres://me:********@db/x"),
            ("https://h/mcp?apiKey=hunter&a=b", "https://h/mcp?apiKey=********&a=b"),
            ("run --token hunter --fast", "run --token ******** --fast"),
            (r#"["--password", "hun ter", "x"]"#, r#"["--password", "********", "x"]"#),
            (r#"{"name": "a", "api_key": "hunter"}"#, r#"{"name": "a", "api_key": "********"}"#),
            ("docker -e MY_VAR=hunter img", "docker -e ******** img"),
            ("MY_VAR=hunter run", "MY_VAR=******** run"),
            ("the old password was hunter22", "the old password was ********"),
            ("sshpass -p hunter ssh h", "sshpass -p ******** ssh h"),
            ("mysql -phun!ter db", "mysql -p******** db"),
            ("redis-cli -a Hunter2024x ping", "redis-cli -a ******** ping"),
            ("scott/Hunter2024x@db", "********"),
            ("use sk-or-v1-abc123 here", "use ******** here"),
            ("id ab.cd/Made9Up8Made7Up6+ef== here", "id ******** here"),
        ] {
            assert_eq!(scrub(text), shown);
        }
    }

    #[test]
    fn ordinary_text_stays() {
        for text in [
            "meta-llama/Llama-3.1-70B-Instruct-Turbo",
            "http://localhost:8080/@me",
            "api_key: ${KEY}",
            "max_tokens: 5",
            "docker run -p 8080:80",
            "find . -path x",
            "vendor/Qwen35Coder",
            "Qwen35Coder:latest",
            "${A}-prefix",
        ] {
            assert_eq!(scrub(text), text);
        }
    }
}
