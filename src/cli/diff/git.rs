//! The YAML files that differ between a revision and the working tree, by asking git.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::Side;
use crate::project::{Target, display};
use crate::{parallel, store};

const LINK_MODE: &str = "120000 ";
const MOST_LINKS: usize = 8;

/// Each file at or below the target, at the revision and now. One that is not there is empty.
pub fn changed(target: &Target, revision: &str) -> Result<Vec<[Side; 2]>> {
    // A profile's config is often a link into a repository.
    let path = if target.path.is_symlink() { store::real_path(&target.path)? } else { target.path.clone() };
    let (folder, name) = match path.file_name().filter(|_| !path.is_dir()) {
        Some(name) => (path.with_file_name("."), name.to_string_lossy().into_owned()),
        None => (path.clone(), ".".to_owned()),
    };
    if git(&folder, &["rev-parse", "--show-toplevel"])?.is_none() {
        bail!("{} is not in a git repository, which `--rev` needs", target.name());
    }
    let tree =
        git(&folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{tree}}")])?;
    let tree = String::from_utf8(tree.with_context(|| format!("git knows no revision `{revision}`"))?)?;
    let tree = tree.trim();
    let list = |args: &[&str]| git(&folder, &[args, &["--", &name]].concat())?.context("git cannot list the changes");
    let edited = list(&["diff-index", "--name-only", "-z", "--relative", tree])?;
    let renames =
        list(&["diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", "--relative", tree])?;
    let renames = String::from_utf8_lossy(&renames);
    let earlier_names = earlier_names(&renames);
    let moved_away = BTreeSet::from_iter(earlier_names.values().copied().filter(|old| !folder.join(old).exists()));
    let untracked = list(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    let listed = String::from_utf8([edited, untracked].concat()).context("a file's name is not UTF-8")?;
    if listed.is_empty() && target.profile.is_none() && !path.exists() {
        bail!("there is no {}, and there was none at `{revision}`", target.name());
    }
    // A link stays as it is when its file changes.
    let links = links_in(&folder, tree, &name)?;
    let is_wanted = |file: &&str| {
        (*file == name || file.ends_with(".yaml") || file.ends_with(".yml")) && !moved_away.contains(file)
    };
    let files = Vec::from_iter(BTreeSet::from_iter(
        listed.split('\0').chain(links.iter().map(String::as_str)).filter(is_wanted),
    ));
    let pair = |file: &&str| {
        let path: PathBuf = folder.join(file).components().collect();
        let target = if name == "." { Target::of_file(path.clone()) } else { target.clone() };
        let earlier = earlier_names.get(file).unwrap_or(file);
        let now = store::read_if_exists(&path)?;
        let then = match links.contains(*earlier) {
            // What lies outside the repository has no history.
            true => behind_link(&folder, tree, earlier)?.or_else(|| now.clone()),
            false => blob(&folder, tree, earlier)?,
        };
        // `diff-index` also lists a file that was only touched.
        if then == now && earlier == file {
            return Ok(None);
        }
        let side = |name: String, bytes: Option<Vec<u8>>| Side {
            name: if bytes.is_some() { name } else { name + " (no file)" },
            target: target.clone(),
            bytes: bytes.unwrap_or_default(),
            release: None,
        };
        let earlier_path: PathBuf = folder.join(earlier).components().collect();
        Ok(Some([side(format!("{revision}:{}", display(&earlier_path)), then), side(display(&path), now)]))
    };
    parallel::map(&files, pair).into_iter().filter_map(Result::transpose).collect()
}

/// The old path of each moved file, by its new one. Git gives a status and the two paths for each.
fn earlier_names(renames: &str) -> BTreeMap<&str, &str> {
    let fields = Vec::from_iter(renames.split('\0'));
    let names = fields.chunks_exact(3).map(|rename| (rename[2], rename[1]));
    // Under another name Hermes no longer reads the file, so only a move to another folder keeps its settings.
    names.filter(|(new, old)| Path::new(new).file_name() == Path::new(old).file_name()).collect()
}

fn blob(folder: &Path, tree: &str, file: &str) -> Result<Option<Vec<u8>>> {
    git(folder, &["cat-file", "blob", &format!("{tree}:./{file}")])
}

/// The symbolic links that a revision has at or below a path.
fn links_in(folder: &Path, tree: &str, path: &str) -> Result<BTreeSet<String>> {
    let listed = git(folder, &["ls-tree", "-r", "-z", tree, "--", path])?.unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    let links = listed.split('\0').filter_map(|entry| entry.strip_prefix(LINK_MODE)?.split_once('\t'));
    Ok(links.map(|(_, path)| path.to_owned()).collect())
}

/// The text that a link led to at a revision, if that was in the repository.
fn behind_link(folder: &Path, tree: &str, link: &str) -> Result<Option<Vec<u8>>> {
    let mut file = link.to_owned();
    for _ in 0..MOST_LINKS {
        let target = blob(folder, tree, &file)?.map(String::from_utf8).transpose()?;
        let Some(target) = target.filter(|target| !target.starts_with('/')) else { break };
        file = format!("{}/{target}", file.rsplit_once('/').map_or(".", |(parent, _)| parent));
        if links_in(folder, tree, &file)?.is_empty() {
            return blob(folder, tree, &file);
        }
    }
    Ok(None)
}

/// What git prints, or `None` if it fails.
fn git(folder: &Path, args: &[&str]) -> Result<Option<Vec<u8>>> {
    match Command::new("git").arg("-C").arg(folder).arg("--literal-pathspecs").args(args).output() {
        Ok(done) => Ok(done.status.success().then_some(done.stdout)),
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("`--rev` needs git, which is not on the PATH"),
        Err(error) => Err(error).context("cannot run git"),
    }
}
