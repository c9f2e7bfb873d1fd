//! A linter for tool declarations.

pub static RULES: &[&crate::lint::Rule] = &[];
