//! Tests of the built binary, as a user runs it. They are one program, so that they link once.

mod audit;
mod cost;
mod lsp;
mod support;
mod tools;
