//! A Hermes install as it lies on the disk.

mod install;
mod recognise;
pub mod surroundings;

pub use install::{CONFIG_NAME, Install, InstallError, Profile};
pub use recognise::Recogniser;
