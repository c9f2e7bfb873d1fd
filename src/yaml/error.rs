//! Why a text has no tree.

pub const MAX_BYTES: usize = 64 << 20;
pub const MAX_DEPTH: usize = 256;
/// The one reason for a [`SyntaxError`] that is not saphyr's.
pub const RECURSIVE_ALIAS: &str = "recursive alias";

#[derive(Clone, Debug, thiserror::Error)]
pub enum ParseError {
    #[error(transparent)]
    Syntax(SyntaxError),
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// Where saphyr gave up, and its reason. The reason quotes at most one character of the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{reason}")]
pub struct SyntaxError {
    pub offset: usize,
    pub reason: String,
}

/// A bound that keeps time and memory in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Limit {
    #[error("it is larger than the limit of 64 MiB")]
    Size,
    #[error("it is nested deeper than the limit of 256 levels")]
    Depth,
    #[error("its aliases expand past the limit of a million nodes or 64 MiB")]
    Aliases,
}
