//! A Hermes install as it lies on the disk.

mod calls;
mod code;
mod disk;
pub mod history;
mod install;
pub mod jobs;
mod privacy;
pub mod prompt_size;
pub mod python;
mod recognise;
mod sessions;
mod siblings;

pub use code::{Code, last_run};
pub use disk::{HomeOnDisk, managed_reason};
pub use install::{CONFIG_NAME, Install, InstallError, Profile, profiles_root};
pub use recognise::{Recogniser, has_telling_key, is_variant_name};
