//! Tests of the library on text alone.

mod cases;
mod catalog;
mod edits;
mod fixes;
mod generator;
mod mistyping;
mod random_edits;
mod safe_fixes;
mod slips;
mod secrets;
mod support;
mod syntax;
