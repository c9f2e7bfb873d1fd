//! What the built-in speech providers and the voice mode read.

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

/// One modifier and one key (`normalize_voice_record_key_for_prompt_toolkit`). The TUI also takes `super`.
pub fn is_record_key(text: &str) -> bool {
    const MODIFIERS: [&str; 8] = ["ctrl", "control", "alt", "option", "opt", "super", "win", "windows"];
    let Some((modifier, key)) = text.split_once('+') else { return false };
    MODIFIERS.contains(&modifier.trim().to_lowercase().as_str()) && !key.contains('+')
}
