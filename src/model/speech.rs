//! What the built-in speech providers and the voice mode read.

use std::net::IpAddr;

use super::provider::address;

/// Where a built-in provider of speech-to-text takes its language from.
pub enum Language {
    /// A block under `stt`, and the key in it.
    Key(&'static str, &'static str),
    /// It always detects the language.
    Detected,
}

/// `None` for a command or a plugin, which gets `stt.language`.
pub fn language_of(provider: &str) -> Option<Language> {
    match provider {
        "local" | "local_command" => Some(Language::Key("local", "language")),
        "xai" => Some(Language::Key("xai", "language")),
        "elevenlabs" => Some(Language::Key("elevenlabs", "language_code")),
        "openai" | "groq" | "mistral" | "deepinfra" => Some(Language::Detected),
        _ => None,
    }
}

/// The block that holds a built-in provider's settings. Nous serves OpenAI's models.
pub fn block_of(provider: &str) -> &str {
    match provider {
        "nous" => "openai",
        "local_command" => "local",
        _ => provider,
    }
}

/// The transcriber that is tried first where none is named.
pub const FIRST_TRANSCRIBER: &str = "local";

/// Whether a transcriber at this address is taken to want no key (`_is_local_or_private_url`).
pub fn is_private_address(url: &str) -> bool {
    let host = address::host(url);
    match host.parse() {
        Ok(IpAddr::V4(ip)) => {
            ip.is_private() || ip.is_loopback() || ip.is_link_local() || ip.is_unspecified() || ip.is_documentation()
        }
        Ok(IpAddr::V6(ip)) => {
            ip.is_unique_local() || ip.is_loopback() || ip.is_unicast_link_local() || ip.is_unspecified()
        }
        Err(_) => host == "localhost" || [".local", ".lan", ".internal"].iter().any(|end| host.ends_with(end)),
    }
}

/// Why the voice mode cannot bind this chord, if it cannot (`normalize_voice_record_key_for_prompt_toolkit`).
pub fn record_key_fault(text: &str) -> Option<&'static str> {
    // Only the TUI takes the last three.
    const MODIFIERS: [&str; 8] = ["ctrl", "control", "alt", "option", "opt", "super", "win", "windows"];
    const NAMED_KEYS: [&str; 12] =
        ["space", "spc", "enter", "return", "ret", "tab", "escape", "esc", "backspace", "bs", "delete", "del"];
    let text = text.to_lowercase();
    let parts: Vec<&str> = text.split('+').map(str::trim).filter(|part| !part.is_empty()).collect();
    match parts[..] {
        ["ctrl" | "control", "c" | "d" | "l"] => Some("has another job"),
        [modifier, key] if MODIFIERS.contains(&modifier) => {
            (key.chars().count() > 1 && !NAMED_KEYS.contains(&key)).then_some("names a key that cannot be bound")
        }
        _ => Some("is not ctrl or alt and one key"),
    }
}

/// The built-in transcribers that show no text until the speaker is done (`open_streaming_session`).
pub const TRANSCRIBERS_WITHOUT_STREAMING: [&str; 6] =
    ["local", "local_command", "groq", "mistral", "deepinfra", "nous"];

/// The names of the one wake word engine that listens for a phrase as it is typed.
pub const PHRASE_ENGINES: [&str; 4] = ["sherpa", "sherpa-onnx", "kws", "open"];

/// Whether this has the shape of a code that Whisper takes as a language.
pub fn is_language_code(text: &str) -> bool {
    (text.len() == 2 && text.bytes().all(|byte| byte.is_ascii_lowercase())) || matches!(text, "haw" | "yue")
}
