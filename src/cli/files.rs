//! From the arguments to the files that a command works on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use super::args::{ProfileArgs, TargetArgs};
use crate::hermes::{CONFIG_NAME, Install};
use crate::project::{Mistake, Target, display};
use crate::report::{Report, Style};
use crate::secret::Secrets;
use crate::yaml::{Parsed, SyntaxError};

/// The real path of the install, by which the history tells one install from another.
pub fn install_folder() -> PathBuf {
    let root = Install::from_environment().root;
    root.canonicalize().unwrap_or(root)
}

/// The files of a key command.
pub fn targets(args: &TargetArgs) -> Result<Vec<Target>> {
    match &args.file {
        Some(path) if path.as_os_str() == "-" => bail!("this command works on a file, not on standard input"),
        Some(path) => Ok(vec![Target::of_file(path.clone())]),
        None => Ok(args.profiles.resolve()?.into_iter().map(Target::of_profile).collect()),
    }
}

/// The files of `check` and `fix` in a stable order, and what could not be listed.
pub fn discover(paths: &[PathBuf], profiles: &ProfileArgs) -> Result<(Vec<Target>, Vec<anyhow::Error>)> {
    let (mut targets, mut failures) = (Vec::new(), Vec::new());
    if paths.is_empty() || profiles.is_given() {
        for profile in (ProfileArgs { all_profiles: profiles.profiles.is_empty(), ..profiles.clone() }).resolve()? {
            let manifests = profile.manifests().map_err(|error| failures.push(error.into())).unwrap_or_default();
            let misnamed = profile.config().with_extension("yml");
            // A link that leads nowhere is reported; a profile without a config is in order.
            if profile.config().symlink_metadata().is_ok() {
                targets.push(Target::of_profile(profile));
            } else if misnamed.exists() {
                failures.push(anyhow!("Hermes does not read {}; rename it to {CONFIG_NAME}", misnamed.display()));
            }
            targets.extend(manifests.into_iter().map(Target::of_file));
        }
    }
    for path in paths {
        if !path.is_dir() {
            targets.push(Target::of_file(path.clone()));
            continue;
        }
        let (found, unlisted) = yaml_files(path);
        targets.extend(found.into_iter().map(Target::of_file));
        failures.extend(unlisted.into_iter().map(anyhow::Error::msg));
    }
    let mut seen = rustc_hash::FxHashSet::default();
    targets.retain(|target| seen.insert(target.name()));
    Ok((targets, failures))
}

/// The YAML files below a folder, and what could not be listed, each in order.
fn yaml_files(folder: &Path) -> (Vec<PathBuf>, Vec<String>) {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
    let (sender, receiver) = std::sync::mpsc::channel();
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            let _ = entry.as_ref().map_or(true, is_yaml_file).then(|| sender.send(entry));
            ignore::WalkState::Continue
        })
    });
    let (mut found, mut unlisted) = (Vec::new(), Vec::new());
    for entry in receiver.try_iter() {
        match entry {
            Ok(entry) => found.push(entry.into_path()),
            Err(error) => unlisted.push(error.to_string()),
        }
    }
    found.sort_unstable();
    unlisted.sort_unstable();
    (found, unlisted)
}

fn is_yaml_file(entry: &ignore::DirEntry) -> bool {
    entry.path().extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
        && (entry.file_type().is_some_and(|kind| kind.is_file()) || entry.path().is_file())
}

pub fn report_mistake(mistake: &Mistake, style: Style) -> Report {
    let unparsed = Parsed { source: &mistake.source, tree: Err(SyntaxError { offset: 0, reason: "not YAML".into() }) };
    let relative =
        std::env::current_dir().ok().and_then(|current| Some(mistake.path.strip_prefix(current).ok()?.to_owned()));
    let name = display(relative.as_ref().unwrap_or(&mistake.path));
    Report::of_file(style, &name, &Secrets::of(&unparsed, None), std::slice::from_ref(&mistake.diagnostic))
}
