//! The sections whose `provider` makes or transcribes speech, images or video.

pub struct Medium {
    pub section: &'static str,
    /// The toolset that turns it off, or `None` if the section has an `enabled` for that.
    pub toolset: Option<&'static str>,
    /// What follows from a name that no provider has.
    pub if_unknown: &'static str,
    /// What follows from a boolean, where that is taken as no choice at all.
    pub if_false: Option<&'static str>,
}

pub static MEDIA: [Medium; 4] = [
    Medium {
        section: "tts",
        toolset: Some("tts"),
        if_unknown: "the speech tool is hidden, and Edge speaks the replies of /voice",
        if_false: Some("Edge speaks, as by default"),
    },
    Medium {
        section: "stt",
        toolset: None,
        if_unknown: "each transcription fails or falls back to local Whisper",
        if_false: None,
    },
    Medium {
        section: "image_gen",
        toolset: Some("image_gen"),
        if_unknown: "the image tool fails wherever it is offered",
        if_false: Some("FAL makes the images, as by default"),
    },
    Medium {
        section: "video_gen",
        toolset: Some("video_gen"),
        if_unknown: "the video tool fails wherever it is offered",
        if_false: Some("the one provider that has a key makes the videos"),
    },
];

/// What people write as a provider to have none. Hermes knows none of these.
pub fn means_none(provider: &str) -> bool {
    ["none", "off", "no", "false", "disabled", "disable"].iter().any(|word| word.eq_ignore_ascii_case(provider))
}
