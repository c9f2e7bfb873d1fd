//! From the arguments to the files that a command works on.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::args::TargetArgs;
use crate::hermes::Install;
use crate::project::{Mistake, Target, display};
use crate::report::{Report, Style};
use crate::secret::Secrets;
use crate::store;
use crate::yaml::Parsed;

/// The real path of the install, by which the history tells one install from another.
pub fn install_folder() -> PathBuf {
    let root = Install::from_environment().root;
    store::canonical(&root).unwrap_or(root)
}

/// The files of a key command.
pub fn targets(args: &TargetArgs) -> Result<Vec<Target>> {
    let named = Vec::from_iter(args.files.iter().cloned().map(Target::of_file));
    if named.iter().any(Target::is_stdin) {
        bail!("this command works on a file, not on standard input");
    }
    Ok(if named.is_empty() { args.profiles.resolve()?.into_iter().map(Target::of_profile).collect() } else { named })
}

pub fn report_mistake(mistake: &Mistake, style: Style) -> Report {
    let unparsed = Parsed::not_yaml(&mistake.source);
    let relative =
        std::env::current_dir().ok().and_then(|current| Some(mistake.path.strip_prefix(current).ok()?.to_owned()));
    let name = display(relative.as_ref().unwrap_or(&mistake.path));
    Report::of_file(style, &name, &Secrets::of(&unparsed, None), std::slice::from_ref(&mistake.diagnostic))
}
