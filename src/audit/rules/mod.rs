//! The rules for tool declarations, one a file.

pub(super) mod call_example;
mod cryptic_parameter;
pub(super) mod default_in_prose;
mod duplicate_key;
pub(super) mod enum_in_prose;
mod long_description;
mod near_duplicate_tool;
pub(super) mod redundant_description;
mod required_with_default;
pub mod token_budget;

use super::Size;
use super::context::{Context, Subject};
use super::passages::passages;
use super::tool::Tool;
use crate::lint::Rule;

/// Every rule of the audit, in the order of the reference.
pub static RULES: &[&Rule] = &[
    &long_description::RULE,
    &call_example::RULE,
    &default_in_prose::RULE,
    &enum_in_prose::RULE,
    &required_with_default::RULE,
    &cryptic_parameter::RULE,
    &redundant_description::RULE,
    &near_duplicate_tool::RULE,
    &token_budget::RULE,
];

pub(super) fn run(cx: &mut Context, tools: &[Tool], sizes: &[Size]) {
    for tool in tools {
        let subject = Subject { tool, parameter: None };
        duplicate_key::check(cx, subject);
        if let Some(description) = tool.description {
            long_description::check(cx, subject, description);
            call_example::check(cx, subject, description);
        }
        for (parameter, passages) in tool.parameters.iter().zip(passages(tool)) {
            let subject = Subject { tool, parameter: Some(parameter) };
            default_in_prose::check(cx, subject, parameter, &passages);
            enum_in_prose::check(cx, subject, parameter, &passages);
            required_with_default::check(cx, subject, parameter, &passages);
            cryptic_parameter::check(cx, subject, parameter);
            if let Some(description) = parameter.description {
                long_description::check(cx, subject, description);
                call_example::check(cx, subject, description);
                redundant_description::check(cx, subject, parameter, description);
            }
        }
    }
    near_duplicate_tool::check(cx, tools, sizes);
}
