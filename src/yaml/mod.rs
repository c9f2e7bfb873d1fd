//! YAML as Hermes reads it: a tree with exact byte spans that keeps duplicates, typed by the rules of YAML 1.1.

mod builder;
pub mod core_schema;
mod entry;
mod error;
pub mod extent;
mod input;
mod node;
mod parse;
mod path;
pub mod scalar;
mod tree;
mod value;
pub mod write;

pub use builder::without_implied_break;
pub use entry::Entry;
pub use error::{Limit, MAX_BYTES, MAX_DEPTH, ParseError, RECURSIVE_ALIAS, SyntaxError};
pub use node::Node;
pub use parse::{Parsed, parse};
pub use path::{KeyPath, PathError, Step};
pub use scalar::{Type, Typing};
pub use tree::{Document, Kind, NodeId, Style, Tree};
pub use value::{MapKey, Mapping, Value};
