//! Checks of Hermes's own keys that report under a general rule, with a module for each such rule.
//!
//! The general rules also run on users' catalogues, so they name no key themselves.

mod missing_key;

use crate::lint::context::Context;

pub fn check(cx: &mut Context) {
    missing_key::check(cx);
}
