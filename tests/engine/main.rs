//! Tests of the library on text alone.

mod cases;
mod catalog;
mod edits;
mod fixes;
mod generator;
mod random_edits;
mod support;
mod syntax;
