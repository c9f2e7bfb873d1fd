//! What the key commands mean, on text alone: which key is named, which value is given, and whether an edit is wise.

pub mod condition;
pub mod input;
pub mod objection;
pub mod request;
mod resolve;

pub use resolve::{resolve, suggest};
