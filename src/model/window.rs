//! The bounds that Hermes puts on the context window, and on the share of it at which compression starts.

/// `MINIMUM_CONTEXT_LENGTH`, in tokens.
pub const SMALLEST_WINDOW: i128 = 64_000;

/// In a window below this size, compression never starts before [`LOWEST_THRESHOLD`] (`_effective_threshold_percent`).
pub const LARGE_WINDOW: i128 = 512_000;
pub const LOWEST_THRESHOLD: f64 = 0.75;
