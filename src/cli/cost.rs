//! `cost`.

use anyhow::{Result, bail};

use super::{Output, Status};

#[derive(clap::Args)]
pub struct CostArgs {}

pub fn run(_: &CostArgs, _: &mut Output) -> Result<Status> {
    bail!("`cost` is not built yet")
}
