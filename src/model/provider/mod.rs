//! The provider that serves a model, with its address, key and protocol (`resolve_runtime_provider`).
//!
//! Logins and the keys in `auth.json` are not looked at. What depends on them is [`Source::NotKnown`].

pub mod address;
mod custom;
mod entries;
mod pool;
mod resolved;
mod resolver;
pub mod sections;
mod vendor;

pub use entries::{Choice, Entries, Entry, normalised};
pub use resolved::{Resolved, Source};
pub use resolver::{Provider, Resolver, Route, Variables, api_mode_named, is_usable_secret};

pub const CHAT_COMPLETIONS: &str = "chat_completions";
pub const CODEX_RESPONSES: &str = "codex_responses";
pub const ANTHROPIC_MESSAGES: &str = "anthropic_messages";
