//! What the backends of the terminal and web tools can do.

/// The web backends whose `supports_extract` is false.
pub const SEARCH_ONLY_BACKENDS: [&str; 4] = ["searxng", "brave-free", "ddgs", "xai"];
