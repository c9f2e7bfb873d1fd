//! `audit`.

use anyhow::{Result, bail};

use super::{Output, Status};

#[derive(clap::Args)]
pub struct AuditArgs {}

pub fn run(_: &AuditArgs, _: &mut Output) -> Result<Status> {
    bail!("`audit` is not built yet")
}
