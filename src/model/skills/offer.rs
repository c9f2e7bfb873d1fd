//! What decides whether a skill is offered, and how much of its description.

use super::FrontMatter;

/// A description of more characters is cut.
const DESCRIPTION_LIMIT: usize = 60;
pub const ELLIPSIS: &str = "...";
pub const KEPT_CHARACTERS: usize = DESCRIPTION_LIMIT - ELLIPSIS.len();

/// The keys under `metadata.hermes` that tie a skill to tools.
pub const CONDITIONS: [&str; 4] =
    ["requires_toolsets", "requires_tools", "fallback_for_toolsets", "fallback_for_tools"];
pub const SESSION_PLATFORMS: &str = "session_platforms";

/// What Python calls the systems that it runs on, and Hermes's own word for Android.
const SYSTEMS: [&str; 9] = ["linux", "darwin", "win32", "android", "termux", "cygwin", "freebsd", "openbsd", "netbsd"];

/// What the index keeps of a description that it cuts.
pub fn kept_part(description: &str) -> Option<&str> {
    description.chars().nth(DESCRIPTION_LIMIT)?;
    description.char_indices().nth(KEPT_CHARACTERS).map(|(end, _)| &description[..end])
}

/// Whether an item of `platforms` stands for this system (`skill_matches_platform_list`).
pub fn means_system(word: &str, system: &str) -> bool {
    system.starts_with(match word.to_lowercase().trim() {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    })
}

pub fn is_system(word: &str) -> bool {
    SYSTEMS.iter().any(|system| means_system(word, system))
}

pub fn runs_nowhere(front: &FrontMatter) -> bool {
    front.get("platforms").is_some_and(|field| field.is_set() && !field.words().iter().any(|word| is_system(word)))
}

/// Whether some system has both skills.
pub fn share_a_system(one: &FrontMatter, other: &FrontMatter) -> bool {
    SYSTEMS.iter().any(|system| runs_on(one, system) && runs_on(other, system))
}

pub fn runs_on(front: &FrontMatter, system: &str) -> bool {
    let platforms = front.get("platforms").filter(|field| field.is_set());
    platforms.is_none_or(|field| field.words().iter().any(|word| means_system(word, system)))
}
