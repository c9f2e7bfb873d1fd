//! The YAML files that differ between a revision and the working tree, by asking git.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::Side;
use crate::project::{Target, display};
use crate::{parallel, store};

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
    let untracked = list(&["ls-files", "--others", "--exclude-standard", "-z"])?;
    let listed = String::from_utf8([edited, untracked].concat()).context("a file's name is not UTF-8")?;
    let is_wanted = |file: &&str| *file == name || file.ends_with(".yaml") || file.ends_with(".yml");
    let files = Vec::from_iter(listed.split('\0').filter(is_wanted));
    let pair = |file: &&str| {
        let path: PathBuf = folder.join(file).components().collect();
        let target = if name == "." { Target::of_file(path.clone()) } else { target.clone() };
        let then = git(&folder, &["cat-file", "blob", &format!("{tree}:./{file}")])?.unwrap_or_default();
        let now = store::read_if_exists(&path)?.unwrap_or_default();
        let side = |name, bytes| Side { name, target: target.clone(), bytes, release: None };
        Ok([side(format!("{revision}:{}", display(&path)), then), side(display(&path), now)])
    };
    let mut pairs = parallel::map(&files, pair).into_iter().collect::<Result<Vec<_>>>()?;
    // `diff-index` also lists a file that was only touched.
    pairs.retain(|[then, now]| then.bytes != now.bytes);
    Ok(pairs)
}

/// What git prints, or `None` if it fails.
fn git(folder: &Path, args: &[&str]) -> Result<Option<Vec<u8>>> {
    match Command::new("git").arg("-C").arg(folder).arg("--literal-pathspecs").args(args).output() {
        Ok(done) => Ok(done.status.success().then_some(done.stdout)),
        Err(error) if error.kind() == ErrorKind::NotFound => bail!("`--rev` needs git, which is not on the PATH"),
        Err(error) => Err(error).context("cannot run git"),
    }
}
