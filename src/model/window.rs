//! The bounds that Hermes puts on the context window, and on the share of it at which compression starts.

/// `MINIMUM_CONTEXT_LENGTH`, in tokens.
pub const SMALLEST_WINDOW: i128 = 64_000;

/// In a window below this size, compression never starts before [`LOWEST_THRESHOLD`] (`_effective_threshold_percent`).
pub const LARGE_WINDOW: i128 = 512_000;
pub const LOWEST_THRESHOLD: f64 = 0.75;

/// The usual size of a large window, for a model whose own the file does not give.
pub const USUAL_LARGE_WINDOW: i128 = 1_000_000;

/// Whether a name in `compression.model_thresholds` is for this model: a part of its name, perhaps after `provider:`.
pub fn is_threshold_for(name: &str, model: &str) -> bool {
    model.contains(name.split_once(':').map_or(name, |(_, part)| part))
}

/// The request for a summary gets at least this many seconds (`_effective_aux_timeout`).
pub const SHORTEST_SUMMARY_TIMEOUT: f64 = 300.0;
