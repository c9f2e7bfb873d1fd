//! How a command ends.

use crate::store::StoreError;

/// The exit status. Of two, the later one here wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// Errors were found, or the edit was refused.
    Failed = 1,
    CouldNotRun = 2,
}

/// An error that means "no" and not "could not".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refused(pub String);

impl Status {
    pub fn of_error(error: &anyhow::Error) -> Status {
        let is_refusal = matches!(
            error.downcast_ref(),
            Some(StoreError::ReadOnly(_) | StoreError::NoState(..) | StoreError::Changed(_))
        );
        if is_refusal || error.is::<Refused>() { Status::Failed } else { Status::CouldNotRun }
    }
}
