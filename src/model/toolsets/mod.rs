//! The toolsets in effect: what the config says of them, and the tools that each platform gets from that.

pub mod browser;
pub mod names;
mod search;
mod selection;
mod setup;

pub use search::Deferral;
pub use selection::{Selection, is_everything, removed_by};
pub use setup::{DISABLED_KEY, LISTS_KEY, SECTIONS, ServerTool, Setup, default_list, is_server_enabled, python_list};
