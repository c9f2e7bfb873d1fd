//! Why a file cannot be audited.

use crate::yaml::Limit;

/// None of these quotes the file.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error("it is not valid JSON: {0}")]
    Json(serde_json::Error),
    #[error("it is not valid YAML: {reason} at line {line} column {column}")]
    Yaml { reason: String, line: usize, column: usize },
    #[error(transparent)]
    Limit(#[from] Limit),
    #[error("it declares no tools; give an MCP `tools/list` result, an array of tools, or a request with `tools`")]
    NoTools,
}

impl From<serde_json::Error> for ReadError {
    fn from(error: serde_json::Error) -> ReadError {
        ReadError::Json(error)
    }
}
