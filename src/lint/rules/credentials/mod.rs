//! Keys that are missing, or that lose to another.

mod advice;
pub mod missing_credential;
mod outranked;
pub mod undefined_variable;

use crate::lint::placed::Findings;

pub fn check(findings: &mut Findings) {
    missing_credential::check(findings);
    outranked::check(findings);
}
