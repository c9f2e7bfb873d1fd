//! What the name of a key, variable or flag says about its value. The build script compiles this file too.

/// More letters than this are not looked at.
const LONGEST_NAME: usize = 96;

/// Words that make a name secret wherever they stand in it.
const STRONG: [&str; 9] =
    ["password", "passwd", "passphrase", "secret", "token", "apikey", "authorization", "bearer", "jwt"];
/// Words that do so only at its end.
const WEAK: [&str; 14] = [
    "key",
    "keys",
    "auth",
    "pass",
    "pw",
    "pwd",
    "pat",
    "credential",
    "credentials",
    "cookie",
    "dsn",
    "sig",
    "signature",
    "pin",
];
/// Last words that show the value to be about a secret, and not the secret itself.
const ABOUT: [&str; 19] = [
    "chars",
    "length",
    "ttl",
    "env",
    "file",
    "path",
    "url",
    "name",
    "limit",
    "budget",
    "count",
    "seconds",
    "mode",
    "type",
    "method",
    "threshold",
    "enabled",
    "usage",
    "analytics",
];
/// Password, key and token in the scripts that comments are often written in.
const FOREIGN: [&str; 9] = ["密码", "密碼", "密钥", "令牌", "パスワード", "비밀번호", "пароль", "токен", "contraseña"];
const NO_SECRETS: [&str; 5] = ["recordkey", "publickey", "hotkey", "sessionkey", "sortkey"];

/// Last words of the names of prose.
const PROSE: [&str; 12] = [
    "prompt",
    "prompts",
    "description",
    "message",
    "text",
    "instructions",
    "greeting",
    "comment",
    "title",
    "banner",
    "persona",
    "summary",
];
/// Last words of the names of ordinary values.
const ORDINARY: [&str; 22] = [
    "model",
    "models",
    "voice",
    "provider",
    "user",
    "username",
    "users",
    "path",
    "dir",
    "file",
    "name",
    "id",
    "ids",
    "image",
    "region",
    "project",
    "profile",
    "channel",
    "version",
    "revision",
    "deployment",
    "branch",
];
/// Last words of the variables and headers that hold a plain word.
const PLAIN_WORDS: [&str; 22] = [
    "env",
    "level",
    "mode",
    "region",
    "profile",
    "model",
    "provider",
    "voice",
    "lang",
    "language",
    "locale",
    "tz",
    "timezone",
    "prefix",
    "format",
    "transport",
    "version",
    "type",
    "accept",
    "encoding",
    "agent",
    "title",
];

/// Whether the value under this name is a credential. Misspelt names count, since findings point right at them.
pub fn is_secret(name: &str) -> bool {
    if !name.is_ascii() && FOREIGN.iter().any(|word| name.to_lowercase().contains(word)) {
        return true;
    }
    let (letters, last) = (squash(name), last_word(name));
    if is_one_of(last, &ABOUT) || NO_SECRETS.contains(&letters.as_str()) {
        return false;
    }
    let is_misspelt_key = last.len() < name.len() && matches!(last, "kye" | "ky" | "ke" | "keyy" | "kay");
    is_one_of(last, &WEAK)
        || is_misspelt_key
        || STRONG.iter().any(|word| holds_word(&letters, word) || is_typo_for(name, &letters, word))
}

/// `tokens` and `tokenizer` do not hold `token`.
fn holds_word(letters: &str, word: &str) -> bool {
    letters.contains(word) && letters.split_once(word).is_some_and(|(_, after)| !after.starts_with(['s', 'i']))
}

fn is_typo_for(name: &str, letters: &str, word: &str) -> bool {
    word.len() > 4
        && name.len() <= word.len() + 3
        && letters.len().abs_diff(word.len()) <= 1
        && letters.strip_suffix('s') != Some(word)
        // One typo leaves one end of the word as it is, and that is far quicker to see.
        && (letters.starts_with(&word[..2]) || letters.ends_with(&word[word.len() - 2..]))
        && strsim::osa_distance(word, letters) <= 1
}

fn ends_in(name: &str, words: &[&str]) -> bool {
    is_one_of(last_word(name), words)
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

/// `passwords` or `api_tokens`, but also `max_tokens`, which only its value tells from those.
pub fn is_secret_plural(name: &str) -> bool {
    ends_in(name, &["passwords", "secrets", "tokens", "apikeys", "cookies", "logins"])
}

/// `LAB_KEY`, but not `KEY_WEST_1`.
pub fn ends_in_secret_word(name: &str) -> bool {
    is_secret(last_word(name))
}

/// Whether any word of a name suggests a secret, as in `TOKEN_URL`.
pub fn has_secret_word(name: &str) -> bool {
    name.split(['_', '-']).any(|word| is_secret(word) || word.eq_ignore_ascii_case("webhook"))
}

/// Whether a secret of this name is often kept in a file, whose path is then given under the same name.
pub fn may_name_a_file(name: &str) -> bool {
    ends_in(name, &["key", "keys", "credential", "credentials", "secrets"]) && !squash(name).contains("api")
}

/// Whether a key such as `key_env` takes the name of the variable that holds a secret.
pub fn names_a_variable(name: &str) -> bool {
    ends_in(name, &["env", "var"]) && name.contains(char::is_lowercase) && {
        let name = name.to_lowercase();
        name.contains("key") || name.contains("header") || has_secret_word(&name)
    }
}

/// Whether this names a collection of variables or headers, any of which may be a credential.
pub fn is_container(name: &str) -> bool {
    let ends_with = |word: &&str| {
        name.len() >= word.len() && name.as_bytes()[name.len() - word.len()..].eq_ignore_ascii_case(word.as_bytes())
    };
    let is_misspelt =
        || (6..=8).contains(&name.len()) && name.starts_with('h') && strsim::osa_distance(name, "headers") <= 1;
    ["headers", "header", "envs", "environment", "vars"].iter().any(ends_with)
        || matches!(name, "env" | "Env" | "evn" | "docker_env" | "extra_env" | "stringData")
        || is_misspelt()
}

/// `X-Auth-Id` or `x-tenant-id`.
pub fn is_header(name: &str) -> bool {
    let is_capitalised = |word: &str| word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphabetic);
    name.starts_with("X-") || (name.contains('-') && name.split('-').all(is_capitalised))
}

/// Whether this names a command or its arguments.
pub fn is_command(name: &str) -> bool {
    ends_in(name, &["command", "cmd", "args", "argv", "arguments"])
}

/// Whether this names a text for people or models.
pub fn is_prose(name: &str) -> bool {
    ends_in(name, &PROSE)
}

/// Whether this names something that is no secret, however random it looks.
pub fn is_ordinary(name: &str) -> bool {
    ends_in(name, &ORDINARY) && !has_secret_word(name)
}

/// The kinds of plain setting that a variable or a header may hold.
pub enum Setting {
    Path,
    Number,
    Address,
    Word,
}

/// What a variable or header of this name holds, if that is known to be no secret.
pub fn setting_kind(name: &str) -> Option<Setting> {
    let lower = name.to_lowercase();
    // The name of an account is half of a login.
    let names_account = ["user", "login", "account"].iter().any(|word| lower.contains(word));
    if lower.ends_with("path") || ends_in(name, &["dir", "directory", "folder", "root", "home", "workspace", "file"]) {
        Some(Setting::Path)
    } else if ends_in(
        name,
        &["port", "timeout", "limit", "size", "seconds", "ms", "retries", "debug", "pythonunbuffered"],
    ) {
        Some(Setting::Number)
    } else if ends_in(name, &["url", "uri", "host", "addr", "address", "endpoint", "proxy", "referer"]) {
        Some(Setting::Address)
    } else if ends_in(name, &PLAIN_WORDS) || (ends_in(name, &["name"]) && !names_account) {
        Some(Setting::Word)
    } else {
        None
    }
}

/// `GITHUB_PAT`, but not `NOTE`.
pub fn is_variable(name: &str) -> bool {
    is_upper_case(name) && name.contains('_')
}

pub fn is_upper_case(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    name.starts_with(|first: char| first.is_ascii_uppercase() || first == '_') && name.bytes().all(is_allowed)
}

/// Whether the name of a key suggests that there are secrets under it.
pub fn is_telling(name: &str) -> bool {
    is_secret(name) || is_container(name) || is_secret_plural(name) || is_upper_case(name)
}

/// The letters of a name in lower case: `X-Api-Key` gives `xapikey`.
fn squash(name: &str) -> String {
    let mut letters = String::with_capacity(name.len().min(LONGEST_NAME));
    for letter in name.bytes().filter(u8::is_ascii_alphabetic).take(LONGEST_NAME) {
        letters.push(letter.to_ascii_lowercase().into());
    }
    letters
}

/// The last word of `snake_case`, `kebab-case` or `camelCase`, without a number after it.
fn last_word(name: &str) -> &str {
    let bytes = name.as_bytes();
    let end = bytes.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1);
    let begins_word = |&at: &usize| {
        !bytes[at - 1].is_ascii_alphabetic() || (bytes[at - 1].is_ascii_lowercase() && bytes[at].is_ascii_uppercase())
    };
    &name[(1..end).rev().find(begins_word).unwrap_or(0)..end]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_credentials() {
        for name in
            ["api_key", "X-Api-Key", "clientSecret", "password_hash", "GITHUB_PAT", "TOKEN_2", "api_kye", "pasword"]
        {
            assert!(is_secret(name), "{name}");
        }
    }

    #[test]
    fn names_that_only_look_like_them() {
        for name in ["key_env", "max_tokens", "record_key", "secrets", "token_url", "auth_mode", "tokenizer", "bypass"]
        {
            assert!(!is_secret(name), "{name}");
        }
    }
}
