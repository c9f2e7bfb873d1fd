//! Why a message gets no result.

use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::ErrorCode;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("`initialize` has to come first")]
    NotInitialized,
    #[error("the server is already initialized")]
    Initialized,
    #[error("the server has been shut down")]
    ShutDown,
    #[error("there is no such method")]
    UnknownMethod,
    /// The reason is left out, since serde's may quote the document.
    #[error("the parameters do not have the form that the protocol gives them")]
    Params,
    #[error("asmeant met a bug of its own; please report it, with the place that the server's log names")]
    Panic,
}

impl Failure {
    pub fn code(&self) -> ErrorCode {
        match self {
            Failure::NotInitialized => ErrorCode::ServerNotInitialized,
            Failure::Initialized | Failure::ShutDown => ErrorCode::InvalidRequest,
            Failure::UnknownMethod => ErrorCode::MethodNotFound,
            Failure::Params => ErrorCode::InvalidParams,
            Failure::Panic => ErrorCode::InternalError,
        }
    }
}

pub fn decode<T: DeserializeOwned>(params: Value) -> Result<T, Failure> {
    serde_json::from_value(params).map_err(|_| Failure::Params)
}

/// Stops a panic at the piece of work that caused it.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Failure::Panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error_without_its_message() {
        let failure = guarded::<()>(|| panic!("api_key: hunter2")).unwrap_err();
        assert_eq!(failure.code() as i32, ErrorCode::InternalError as i32);
        assert!(!failure.to_string().contains("hunter2"));
    }
}
