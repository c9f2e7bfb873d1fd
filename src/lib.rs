//! A strict linter and safe editor for the YAML config of AI agents. `docs/architecture.md` is the map.

pub mod audit;
pub mod budget;
pub mod catalog;
pub mod cli;
pub mod compare;
pub mod edit;
pub mod hermes;
pub mod key;
pub mod lint;
pub mod lsp;
pub mod model;
mod parallel;
pub mod project;
pub mod registry;
pub mod report;
pub mod secret;
pub mod store;
pub mod text;
pub mod yaml;
