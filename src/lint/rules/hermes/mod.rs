//! Checks of Hermes's own keys that report under a general rule, with a module for each such rule.
//!
//! The general rules also run on users' catalogues, so they name no key themselves.

mod bad_value;
mod dropped_setting;
mod missing_key;
mod null_section;
mod unexpanded_variable;

use crate::lint::context::Context;

pub fn check(cx: &mut Context) {
    bad_value::check(cx);
    dropped_setting::check(cx);
    missing_key::check(cx);
    null_section::check(cx);
    unexpanded_variable::check(cx);
}
