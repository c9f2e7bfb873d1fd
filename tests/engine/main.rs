//! Tests of the library on text alone.

mod cases;
mod catalog;
mod comparing;
mod custom_catalogs;
mod edits;
mod fixes;
mod generator;
mod mistyping;
mod platforms;
mod random_edits;
mod releases;
mod safe_fixes;
mod secrets;
mod slips;
mod support;
mod syntax;
