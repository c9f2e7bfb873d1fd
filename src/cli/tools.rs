//! `tools`.

use anyhow::{Result, bail};

use super::{Output, Status};

#[derive(clap::Args)]
pub struct ToolsArgs {}

pub fn run(_: &ToolsArgs, _: &mut Output) -> Result<Status> {
    bail!("`tools` is not built yet")
}
