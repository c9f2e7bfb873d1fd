//! What an audit is asked to do.

use crate::lint::Severities;

pub const DEFAULT_DESCRIPTION_LIMIT: usize = 200;

pub struct Options {
    /// The most tokens that one description may take.
    pub description_limit: usize,
    pub severities: Severities,
    /// Whether excerpts of the file will be shown, which takes a mask.
    pub shows_excerpts: bool,
}
