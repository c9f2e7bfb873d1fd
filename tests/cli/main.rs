//! Tests of the built binary, as a user runs it. They are one program, so that they link once.

mod audit;
mod backups;
mod check;
mod cost;
mod discovery;
mod docs;
mod dotenv;
mod fix;
mod fleet;
mod groups;
mod guards;
mod homes;
mod key_moves;
mod keys;
mod lsp;
mod model;
mod overlay_rules;
mod platforms;
mod prompt_parts;
mod providers;
mod releases;
mod secrets;
mod settings;
mod skills;
mod slips;
mod store;
#[cfg(unix)]
mod store_unix;
mod support;
mod tools;
mod undo;
