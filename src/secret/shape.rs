//! What a text looks like: a credential of a known format, a random string, a reference, or a plain setting.

use crate::catalog::names;
use crate::model::variables;

/// Beginnings that only keys have.
const KEY_PREFIXES: [&str; 22] = [
    "sk-",
    "sk_",
    "rk_",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "xoxa-",
    "xoxb-",
    "xoxp-",
    "xoxr-",
    "xoxs-",
    "xapp-",
    "gsk_",
    "tvly-",
    "nvapi-",
    "AKIA",
    "AIza",
    "GOCSPX-",
];
/// Beginnings that a vendor's keys share with its models or packages, as in `xai-grok-4`.
const VENDOR_PREFIXES: [&str; 25] = [
    "xai-", "hf_", "pplx-", "fal_", "fc-", "bb_live_", "gAAAA", "r8_", "npm_", "pypi-", "dop_v1_", "doo_v1_", "exa_",
    "syt_", "hsk-", "mem0_", "brv_", "ntn_", "fw-", "fw_", "fpk_", "ops_", "lin_api_", "whsec_", "csk-",
];
/// No word or version number has a longer run of letters and digits than this.
const LONGEST_WORD: usize = 15;
const SHORTEST_KEY: usize = 12;

pub fn is_word_char(char: char) -> bool {
    char.is_ascii_alphanumeric() || char == '_' || char == '-'
}

/// The letters, digits, `-` and `_` that a text begins with.
pub fn first_word(text: &str) -> &str {
    &text[..text.bytes().position(|byte| !is_word_char(byte.into())).unwrap_or(text.len())]
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !char.is_ascii_alphanumeric())
}

fn has_digit(text: &str) -> bool {
    text.contains(|char: char| char.is_ascii_digit())
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a text begins with a key of a well-known service.
pub fn has_key_prefix(text: &str) -> bool {
    if text.len() < SHORTEST_KEY {
        return false;
    }
    let begins_with = |prefix: &&str| prefix.as_bytes()[..2] == text.as_bytes()[..2] && text.starts_with(prefix);
    let only_keys_begin_so = KEY_PREFIXES.iter().any(begins_with);
    if !only_keys_begin_so && !VENDOR_PREFIXES.iter().any(begins_with) {
        return false;
    }
    let word = first_word(text);
    // `sk-SK-LukasNeural` is a Slovak voice.
    let has_long_run = runs(word).any(|run| run.len() > LONGEST_WORD);
    word.len() >= SHORTEST_KEY && (has_long_run || (only_keys_begin_so && has_digit(word)))
}

/// Whether a text begins with a credential whose format alone gives it away, wherever it stands.
pub fn has_known_format(text: &str) -> bool {
    let word = first_word(text);
    let rest = &text[word.len()..];
    let after = |separator: char| rest.strip_prefix(separator).map_or("", first_word);
    let is_jwt = word.len() >= 12 && word.starts_with("eyJ");
    let is_telegram = word.len() >= 6 && is_number(word) && after(':').len() >= 30;
    let is_discord = word.len() >= 23 && word.starts_with(['M', 'N', 'O']) && after('.').len() == 6 && is_random(word);
    let is_sendgrid = word == "SG" && after('.').len() >= 20;
    let is_bitwarden = word == "0" && is_uuid(after('.'));
    has_key_prefix(word) || is_jwt || is_telegram || is_discord || is_sendgrid || is_bitwarden
}

fn is_uuid(word: &str) -> bool {
    word.split('-').map(str::len).eq([8, 4, 4, 4, 12])
}

/// Whether a machine made this up, as it did not `Qwen3Coder30BInstruct`.
pub fn is_random(text: &str) -> bool {
    if text.len() <= LONGEST_WORD {
        return false;
    }
    if is_uuid(text) || alternates(text) {
        return true;
    }
    let has_both_cases = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    if !has_both_cases {
        return runs(text).any(|run| run.len() > LONGEST_WORD && looks_like_password(run));
    }
    if runs(text).any(|run| run.len() >= 28 && has_digit(run)) {
        return true;
    }
    // Names are mostly made of words, and random text seldom has three small letters in a row.
    let syllables = text.split(|char: char| !char.is_ascii_lowercase()).map(str::len).filter(|&length| length >= 3);
    let letters_and_digits: usize = runs(text).map(str::len).sum();
    // `Qwen-2.5-72B-AWQ-GPTQ-Int4` has few words too, but its pieces are short and their cases orderly.
    let is_jumbled =
        |run: &str| run.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    let is_model_like = letters_and_digits <= LONGEST_WORD || runs(text).all(|run| run.len() < 8 && !is_jumbled(run));
    !is_model_like && 2 * syllables.sum::<usize>() < letters_and_digits
}

/// Whether letters and digits take turns more often than in any version number.
fn alternates(text: &str) -> bool {
    let is_turn = |pair: &&[u8]| pair[0].is_ascii_digit() != pair[1].is_ascii_digit();
    let turns: usize = runs(text).map(|run| run.as_bytes().windows(2).filter(is_turn).count()).sum();
    turns >= 7 && 4 * turns > text.len()
}

pub fn looks_like_password(word: &str) -> bool {
    word.len() >= 7 && has_digit(word) && word.contains(|char: char| char.is_ascii_alphabetic())
}

/// `Summer2024x`: one run of both cases and digits.
pub fn is_mixed(word: &str) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let has_both_cases = word.contains(char::is_lowercase) && word.contains(char::is_uppercase);
    word.len() >= 8 && digits > 1 && has_both_cases && !word.contains(['-', '_'])
}

/// `~/.ssh/id_ed25519` or `C:\keys\a.pem`, but not Base64 that happens to begin with a slash.
pub fn is_path(text: &str) -> bool {
    if let Some(rest) = text.strip_prefix('/') {
        let folder = rest.split('/').next().unwrap_or_default();
        let is_folder = folder.chars().skip(1).all(|char| char.is_ascii_lowercase() || "._-".contains(char));
        return is_folder && !text.ends_with('=');
    }
    let has_drive = matches!(text.as_bytes(), [drive, b':', b'\\' | b'/', ..] if drive.is_ascii_alphabetic());
    let variable =
        text.strip_prefix('$').and_then(|rest| rest.split_once('/')).map(|(name, _)| name.trim_matches(['{', '}']));
    has_drive
        || variable.is_some_and(names::is_upper_case)
        || ["~/", "./", "../"].iter().any(|start| text.starts_with(start))
}

/// Whether a value in a secret's place is plainly none: a reference to one, a switch or a scheme.
pub fn is_harmless(value: &str) -> bool {
    let value = value.trim().trim_matches(['"', '\'']);
    let value = ["Bearer ", "Basic ", "Token "].iter().find_map(|scheme| value.strip_prefix(scheme)).unwrap_or(value);
    if let Some(name) = variables::referenced_name(value) {
        let name = name.strip_prefix("env:").unwrap_or(name);
        return name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') && !has_key_prefix(name);
    }
    // A password may begin with a dollar sign too, so only a name such as `$LAB_KEY` counts.
    if let Some(name) = value.strip_prefix('$') {
        return names::is_variable(name) && names::ends_in_secret_word(name);
    }
    (value.ends_with("_API_KEY") && names::is_upper_case(value))
        || value.starts_with("op://")
        || matches!(value, "" | "~" | "null" | "none" | "oauth" | "header" | "bearer" | "{}" | "[]")
        || crate::yaml::scalar::read_bool(value).is_some()
}

/// Whether the value of a key such as `key_env` is the name of a variable, and not what the variable should hold.
pub fn is_variable_name(value: &str) -> bool {
    let value = value.trim();
    if variables::starts_with_reference(value) {
        return is_harmless(value);
    }
    let name = value.trim_start_matches('$').trim_end_matches('*');
    if has_key_prefix(name) || is_random(name) || name.contains('-') || first_word(name) != name {
        return false;
    }
    if names::is_upper_case(name) {
        return name.contains('_') || !looks_like_password(name);
    }
    // Few variables have small letters, and most passwords do.
    name.is_empty() || (name.contains('_') && (names::ends_in_secret_word(name) || name.ends_with("_proxy")))
}

/// Whether a variable or header is known by its name to hold a plain setting, and has a value of that kind.
pub fn is_plain_setting(name: &str, value: &str) -> bool {
    let value = value.trim().trim_matches(['"', '\'']);
    if names::has_secret_word(name) && !is_path(value) {
        return false;
    }
    match names::setting_kind(name) {
        Some(names::Setting::Path) => is_path(value),
        Some(names::Setting::Number) => is_number(value),
        Some(names::Setting::Address) => is_bare_address(value),
        Some(names::Setting::Word) => !value.contains('\n') && !value.split('/').any(is_random),
        None => false,
    }
}

/// A host, perhaps with a scheme, a port and a path such as `/api/v1`: nothing that could hold a credential.
fn is_bare_address(value: &str) -> bool {
    let rest = value.split_once("://").map_or(value, |(_, rest)| rest);
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (host, port) = authority.split_once(':').unwrap_or((authority, "0"));
    let is_host = host.split('.').all(|label| first_word(label) == label && !is_random(label));
    is_host && is_number(port) && path.split('/').all(|segment| segment.len() <= 3)
}
