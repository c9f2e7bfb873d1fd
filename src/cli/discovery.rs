//! Which files `check` and `fix` take from a profile, and which from a folder.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rustc_hash::{FxHashMap, FxHashSet};

use super::args::ProfileArgs;
use crate::hermes::{self, CONFIG_NAME, Install, Profile};
use crate::model::Document;
use crate::project::{Project, Target, normalised};
use crate::{parallel, store};

/// Folders in which Hermes keeps earlier states of a home.
const COPIES: [&str; 2] = ["state-snapshots", "backups"];

/// The files in a stable order, and what could not be listed.
pub fn discover(paths: &[PathBuf], args: &ProfileArgs, project: &Project) -> Result<(Vec<Target>, Vec<anyhow::Error>)> {
    let (mut targets, mut failures) = (Vec::new(), Vec::new());
    if paths.is_empty() || args.is_given() {
        for (found, failure) in parallel::map(&profiles(args)?, |profile| files_of(profile, project)) {
            targets.extend(found);
            failures.extend(failure);
        }
    }
    for path in paths {
        if !path.is_dir() {
            targets.push(Target::of_file(path.clone()));
            continue;
        }
        let (found, unlisted) = walk_with_linked_profiles(path, project);
        targets.extend(worth_checking(found, project).into_iter().map(Target::of_file));
        failures.extend(unlisted.into_iter().map(anyhow::Error::msg));
    }
    let mut seen = FxHashSet::default();
    targets.retain(|target| seen.insert(target.name()));
    Ok((targets, failures))
}

fn profiles(args: &ProfileArgs) -> Result<Vec<Profile>> {
    let takes_all = args.profiles.is_empty();
    let mut profiles = ProfileArgs { all_profiles: takes_all, ..args.clone() }.resolve()?;
    // `HERMES_HOME` may name a folder of the install that is no profile.
    if takes_all
        && let Ok(active) = Install::from_environment().active()
        && profiles.iter().all(|profile| profile.home != active.home)
    {
        profiles.push(active);
    }
    Ok(profiles)
}

fn files_of(profile: &Profile, project: &Project) -> (Vec<Target>, Vec<anyhow::Error>) {
    let (mut targets, mut failures) = (Vec::new(), Vec::new());
    let misnamed = profile.config().with_extension("yml");
    // A link that leads nowhere is reported; a profile without a config is in order.
    if profile.config().symlink_metadata().is_ok() {
        targets.push(Target::of_profile(profile.clone()));
    } else if misnamed.exists() {
        failures.push(anyhow!("Hermes does not read {}; rename it to {CONFIG_NAME}", misnamed.display()));
    }
    let manifests = profile.manifests().map_err(|error| failures.push(error.into())).unwrap_or_default();
    let documents = project.home_at(&normalised(&profile.home)).home.documents();
    targets.extend(manifests.into_iter().chain(documents).map(Target::of_file));
    (targets, failures)
}

/// Hermes takes a link in `profiles` for a profile. No other link to a folder is followed.
fn walk_with_linked_profiles(folder: &Path, project: &Project) -> (Vec<PathBuf>, Vec<String>) {
    let Walked { mut files, mut unlisted, linked_profiles } = walk(folder, project);
    let leads_elsewhere = |link: &&PathBuf| match (store::canonical(link), store::canonical(folder)) {
        (Ok(target), Ok(walked)) => !target.starts_with(&walked) && !walked.starts_with(&target),
        _ => false,
    };
    for link in linked_profiles.iter().filter(leads_elsewhere) {
        let behind = walk(link, project);
        files.extend(behind.files);
        unlisted.extend(behind.unlisted);
    }
    files.sort_unstable();
    unlisted.sort_unstable();
    (files, unlisted)
}

#[derive(Default)]
struct Walked {
    /// Those that may be worth checking, going by their names.
    files: Vec<PathBuf>,
    /// What could not be listed.
    unlisted: Vec<String>,
    linked_profiles: Vec<PathBuf>,
}

fn walk(folder: &Path, project: &Project) -> Walked {
    let recogniser = project.recogniser.clone();
    let holds_copies = move |entry: &ignore::DirEntry| {
        COPIES.iter().any(|name| entry.file_name() == *name)
            && normalised(entry.path()).parent().is_some_and(|home| recogniser.is_home(home))
    };
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.hidden(false)
        .require_git(false)
        .filter_entry(move |entry| entry.file_name() != ".git" && !holds_copies(entry));
    let is_wanted = |entry: &ignore::DirEntry| {
        let path = entry.path();
        let is_file = || entry.file_type().is_some_and(|kind| kind.is_file()) || path.is_file();
        let is_named = is_yaml(path) || is_variant(path) || Document::named(path).is_some();
        !entry.file_type().is_some_and(|kind| kind.is_dir()) && (is_named || is_stated(path, project)) && is_file()
    };
    let (sender, receiver) = std::sync::mpsc::channel();
    walk.build_parallel().run(|| {
        Box::new(|entry| {
            let is_sent = entry.as_ref().map_or(true, |entry| is_wanted(entry) || is_linked_profile(entry));
            let _ = is_sent.then(|| sender.send(entry));
            ignore::WalkState::Continue
        })
    });
    let mut walked = Walked::default();
    for entry in receiver.try_iter() {
        match entry {
            Ok(entry) if is_linked_profile(&entry) => walked.linked_profiles.push(entry.into_path()),
            Ok(entry) => walked.files.push(entry.into_path()),
            Err(error) => walked.unlisted.push(error.to_string()),
        }
    }
    walked
}

fn is_linked_profile(entry: &ignore::DirEntry) -> bool {
    let path = entry.path();
    entry.path_is_symlink() && hermes::profiles_root(&normalised(path)).is_some() && path.join(CONFIG_NAME).is_file()
}

/// Leaves out the documents that no home reads, the YAML that a skill ships, and templates that are no Hermes config.
fn worth_checking(found: Vec<PathBuf>, project: &Project) -> Vec<PathBuf> {
    let is_skill = |path: &&PathBuf| path.ends_with(crate::model::document::SKILL);
    let skills: FxHashSet<&Path> = found.iter().filter(is_skill).filter_map(|skill| skill.parent()).collect();
    let home_of = |path: &PathBuf| {
        let document = Document::named(path)?;
        let path = normalised(path);
        Some((project.recogniser.home_of(document, &path)?.to_owned(), path))
    };
    let in_homes = parallel::map(&found, home_of);
    let homes = Vec::from_iter(FxHashSet::from_iter(in_homes.iter().flatten().map(|(home, _)| home)));
    let listed = parallel::map(&homes, |home| FxHashSet::from_iter(project.home_at(home).home.documents()));
    let documents = FxHashMap::from_iter(homes.into_iter().zip(listed));
    let is_kept = |path: &Path, in_home: &Option<(PathBuf, PathBuf)>| match in_home {
        Some((home, path)) => documents[home].contains(path),
        None if Document::named(path).is_some() => false,
        None if is_yaml(path) => {
            let is_asset = !skills.is_empty() && path.ancestors().skip(1).any(|folder| is_in_skills(folder, &skills));
            !is_asset || is_stated(path, project)
        }
        None => is_stated(path, project) || is_hermes_config(path, project),
    };
    found.iter().zip(&in_homes).filter(|(path, in_home)| is_kept(path, in_home)).map(|(path, _)| path.clone()).collect()
}

/// A repository may be one skill as a whole, and its workflows are no assets.
fn is_in_skills(folder: &Path, skills: &FxHashSet<&Path>) -> bool {
    skills.contains(folder) && normalised(folder).ancestors().any(|above| above.ends_with("skills"))
}

fn is_yaml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "yaml" || extension == "yml")
}

fn is_variant(path: &Path) -> bool {
    path.file_name().and_then(|name| name.to_str()).is_some_and(hermes::is_variant_name)
}

/// Whether the settings name this very file, and not just a folder that it is in.
fn is_stated(path: &Path, project: &Project) -> bool {
    project.settings(path).is_ok_and(|settings| settings.names(path))
}

fn is_hermes_config(path: &Path, project: &Project) -> bool {
    let (target, bytes) = (Target::of_file(path.to_owned()), store::read(path).unwrap_or_default());
    project.load(&target, &bytes, None).is_ok_and(|loaded| loaded.options.dialect.is_hermes_config())
}
