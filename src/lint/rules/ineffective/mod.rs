//! Settings that are valid on their own, and do nothing because of what stands around them. One rule a consequence.
//!
//! These checks start from the few keys that they concern, so their cost does not grow with the rest of the file.

pub mod clamped_value;
mod dependency;
pub mod fails_to_start;
pub mod helpers;
pub mod inactive_safeguard;
pub mod ineffective_toolset;
pub mod locked_out;
pub mod misrouted_request;
pub mod missing_switch;
pub mod overridden_setting;
pub mod plugin_lists;
pub mod reserved_name;
mod shell_hooks;
pub mod skipped_fallback;
pub mod unknown_platform;
pub mod unknown_skill;
pub mod unmatchable_pattern;
pub mod unsent_credential;
pub mod unsupported_setting;

use crate::lint::Group;
use crate::lint::context::Context;

pub static GROUP: Group = Group {
    name: "ineffective-setting",
    summary: "A valid setting does nothing, because of what stands around it.",
    rules: &[
        &overridden_setting::RULE,
        &unknown_platform::RULE,
        &unknown_skill::RULE,
        &locked_out::RULE,
        &fails_to_start::RULE,
        &misrouted_request::RULE,
        &unsent_credential::RULE,
        &skipped_fallback::RULE,
        &inactive_safeguard::RULE,
        &missing_switch::RULE,
        &unmatchable_pattern::RULE,
        &reserved_name::RULE,
        &ineffective_toolset::RULE,
        &clamped_value::RULE,
        &unsupported_setting::RULE,
    ],
};

pub fn check(cx: &mut Context) {
    overridden_setting::check(cx);
    misrouted_request::check(cx);
    unsent_credential::check(cx);
    skipped_fallback::check(cx);
    unknown_platform::check(cx);
    unknown_skill::check(cx);
    locked_out::check(cx);
    fails_to_start::check(cx);
    inactive_safeguard::check(cx);
    missing_switch::check(cx);
    unmatchable_pattern::check(cx);
    reserved_name::check(cx);
    ineffective_toolset::check(cx);
    clamped_value::check(cx);
    unsupported_setting::check(cx);
    plugin_lists::check(cx);
    shell_hooks::check(cx);
}
