//! A strict linter and safe editor for the YAML config of AI agents. `docs/architecture.md` is the map.

#![forbid(unsafe_code)]

pub mod audit;
pub mod budget;
pub mod catalog;
pub mod cli;
pub mod edit;
pub mod hermes;
pub mod key;
pub mod lint;
pub mod lsp;
pub mod model;
mod parallel;
pub mod project;
pub mod report;
pub mod secret;
pub mod store;
pub mod text;
pub mod yaml;

/// What a setting or an `ignore` comment may name.
pub fn rule_and_group_names() -> impl Iterator<Item = &'static str> {
    all_rules().map(|rule| rule.name).chain(lint::rules::GROUPS.iter().map(|group| group.name))
}

/// Every rule that has a name: those for config files, then the others.
pub fn all_rules() -> impl Iterator<Item = &'static lint::Rule> {
    lint::rules::all().chain([&project::SETTINGS_RULE]).chain(audit::RULES.iter().copied())
}
