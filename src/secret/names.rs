//! What the name of a key, variable or flag says about its value.

/// Words that make a name secret wherever they stand in it.
const STRONG: [&str; 9] =
    ["password", "passwd", "passphrase", "secret", "token", "apikey", "authorization", "bearer", "jwt"];
/// Words that do so only at its end.
const WEAK: [&str; 13] = [
    "key",
    "keys",
    "auth",
    "pass",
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
const ABOUT: [&str; 16] = [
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
const NO_SECRETS: [&str; 5] = ["recordkey", "publickey", "hotkey", "sessionkey", "sortkey"];

/// Whether the value under this name is a credential. Misspelt names count, since findings point right at them.
pub fn is_secret(name: &str) -> bool {
    if name.len() > 64 {
        return false;
    }
    let mut buffer = [0; 64];
    let letters = squash(name, &mut buffer);
    let last = last_word(name);
    let is_last = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(last));
    let holds = |word: &&str| {
        word.len() <= letters.len() && letters.split_once(word).is_some_and(|(_, rest)| !rest.starts_with(['s', 'i']))
    };
    let is_near = |word: &&str| {
        word.len().abs_diff(letters.len()) <= 1
            && letters.strip_suffix('s') != Some(word)
            && word.bytes().take(2).any(|first| letters.bytes().take(2).any(|other| other == first))
            && strsim::osa_distance(word, letters) <= 1
    };
    let misspelt_key = || last.len() < name.len() && matches!(last, "kye" | "ky" | "ke" | "keyy" | "kay");
    (is_last(&WEAK) || STRONG.iter().any(holds) || STRONG[..7].iter().any(is_near) || misspelt_key())
        && !is_last(&ABOUT)
        && !NO_SECRETS.contains(&letters)
}

/// Whether this names a collection of variables or headers, any of which may be a credential.
pub fn is_container(name: &str) -> bool {
    let last = last_word(name);
    ["headers", "header", "envs", "environment", "vars"].iter().any(|word| word.eq_ignore_ascii_case(last))
        || matches!(name, "env" | "docker_env" | "extra_env" | "stringData")
}

/// Whether the argument after this one is a credential.
pub fn is_secret_flag(argument: &str) -> bool {
    argument.starts_with('-')
        && !argument.contains(['=', ' '])
        && (matches!(argument, "-H" | "--header" | "-u" | "--user") || is_secret(argument.trim_start_matches('-')))
}

/// `GITHUB_PAT`, but not `NOTE`.
pub fn is_variable(name: &str) -> bool {
    name.contains('_') && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}

/// Whether a value in a secret's place is plainly none: a reference to a variable, a switch or a scheme.
pub fn is_harmless(value: &str) -> bool {
    let value = value.trim().trim_matches(['"', '\'']);
    let value = value.strip_prefix("Bearer ").unwrap_or(value);
    let braced = value.strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    braced.is_some_and(|name| is_name(name.strip_prefix("env:").unwrap_or(name)))
        || value.strip_prefix('$').is_some_and(is_variable)
        || matches!(
            value,
            "" | "~" | "null" | "none" | "oauth" | "header" | "bearer" | "{}" | "[]" | "|" | "|-" | ">" | ">-"
        )
        || crate::yaml::scalar::read_bool(value).is_some()
}

/// The letters of a name in lower case: `X-Api-Key` gives `xapikey`.
fn squash<'a>(name: &str, buffer: &'a mut [u8; 64]) -> &'a str {
    let letters = name.bytes().filter(u8::is_ascii_alphabetic);
    let length = buffer.iter_mut().zip(letters).map(|(slot, letter)| *slot = letter.to_ascii_lowercase()).count();
    std::str::from_utf8(&buffer[..length]).unwrap_or_default()
}

/// The last word of `snake_case`, `kebab-case` or `camelCase`, without a number after it.
fn last_word(name: &str) -> &str {
    let name = name.trim_end_matches(|char: char| !char.is_ascii_alphabetic());
    let word = &name[name.trim_end_matches(|char: char| char.is_ascii_alphabetic()).len()..];
    let hump =
        word.as_bytes().windows(2).rposition(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    &word[hump.map_or(0, |at| at + 1)..]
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
