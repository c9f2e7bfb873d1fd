//! Settings that are valid on their own, and do nothing because of what stands around them. One rule a consequence.
//!
//! These checks start from the few keys that they concern, so their cost does not grow with the rest of the file.

pub mod fails_to_start;
pub mod locked_out;
pub mod misrouted_request;
pub mod overridden_setting;
pub mod skipped_fallback;
pub mod unsent_credential;

use crate::lint::Group;
use crate::lint::context::Context;

pub static GROUP: Group = Group {
    name: "ineffective-setting",
    summary: "A valid setting does nothing, because of what stands around it.",
    rules: &[
        &overridden_setting::RULE,
        &locked_out::RULE,
        &fails_to_start::RULE,
        &misrouted_request::RULE,
        &unsent_credential::RULE,
        &skipped_fallback::RULE,
    ],
};

pub fn check(cx: &mut Context) {
    overridden_setting::check(cx);
    fails_to_start::check(cx);
}
