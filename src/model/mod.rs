//! What Hermes reads, written down once and without I/O.
//!
//! ```text
//! Release ─┐
//! config  ─┼─ Effective ─ check, fix, get, the gates, tools, the language server
//! Home    ─┘
//! ```
//!
//! Nothing is resolved before it is asked for, so a check pays only for the keys that its rules look at.

mod aliases;
pub mod auth;
pub mod backends;
pub mod claims;
pub mod consent;
pub mod context;
mod data;
pub mod dependencies;
pub mod document;
pub mod dotenv;
mod effective;
pub mod extensions;
mod home;
pub mod jobs;
pub mod json;
pub mod meaning;
pub mod media;
pub mod personality;
pub mod platform;
pub mod plugins;
pub mod provider;
pub mod reasoning;
mod setting;
pub mod skills;
pub mod speech;
pub mod supply;
pub mod tools;
pub mod toolsets;
pub mod variables;
pub mod window;

pub use document::Document;
pub use effective::Effective;
pub use home::{Disk, Entry, File, Home, Listed, Location, Place, Text, Variable};
pub use setting::{Setting, Written};
