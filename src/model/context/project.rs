//! Which context files Hermes takes from the folder that it works in (`build_context_files_prompt`).

use std::path::{Path, PathBuf};

use super::{body, file_name};
use crate::catalog::Quirk;
use crate::model::{Effective, Entry, Home, Text};

pub(super) const OWN: [&str; 2] = [".hermes.md", "HERMES.md"];
pub const OVERRIDE: &str = "AGENTS.override.md";
const AGENTS: [&str; 3] = [OVERRIDE, "AGENTS.md", "agents.md"];
const CLAUDE: [&str; 2] = ["CLAUDE.md", "claude.md"];
const CURSOR: &str = ".cursorrules";
const CURSOR_FOLDER: &str = ".cursor/rules";

/// The names, the strongest first.
pub fn names() -> impl Iterator<Item = &'static str> {
    OWN.into_iter().chain(AGENTS).chain(CLAUDE).chain([CURSOR])
}

pub fn is_cursor_rule(path: &Path) -> bool {
    file_name(path).ends_with(".mdc") && path.parent().is_some_and(|folder| folder.ends_with(CURSOR_FOLDER))
}

/// The folder that the home names, if it is on this machine. Without one, it depends on how Hermes is started.
pub fn working_folder(effective: &Effective) -> Option<PathBuf> {
    let written = Some(effective.at(&["terminal", "cwd"]).text().into_owned())
        .filter(|written| !["", ".", "auto", "cwd"].contains(&written.as_str()))
        .or_else(|| effective.home.variable("MESSAGING_CWD").filter(|it| it.place.is_some()).map(|it| it.value))?;
    let folder: PathBuf = effective.home.expand_user(&written)?.components().collect();
    (folder.is_absolute() && effective.home.entry(&folder) == Some(Entry::Folder)).then_some(folder)
}

/// The files that go into the prompt, in order. They are all of one kind: the first that has any text.
pub fn loaded(effective: &Effective, folder: &Path) -> Vec<Text> {
    let home = effective.home;
    let read = |path: PathBuf| home.read_at(&path).filter(|text| !body(&path, &text.source).is_empty());
    let first = |folder: &Path, names: &[&str]| names.iter().find_map(|name| read(folder.join(name)));
    let upwards = up_to_repository(home, folder);

    // The search ends at the nearest, even if that is empty.
    let mut own = upwards.iter().flat_map(|folder| OWN.map(|name| folder.join(name)));
    if let Some(text) = own.find(|path| matches!(home.entry(path), Some(Entry::File { .. }))).and_then(read) {
        return vec![text];
    }
    let agents = if effective.release.has(Quirk::ChainsAgentsFiles) {
        Vec::from_iter(upwards.iter().rev().filter_map(|folder| first(folder, &AGENTS)))
    } else {
        Vec::from_iter(first(folder, &AGENTS[1..]))
    };
    if !agents.is_empty() {
        return agents;
    }
    if let Some(text) = first(folder, &CLAUDE) {
        return vec![text];
    }
    let rules = home.list(&folder.join(CURSOR_FOLDER)).into_iter().filter(|path| is_cursor_rule(path));
    std::iter::once(folder.join(CURSOR)).chain(rules).filter_map(read).collect()
}

/// Outside a repository, that is the folder alone.
fn up_to_repository<'p>(home: &Home, folder: &'p Path) -> Vec<&'p Path> {
    let root = folder.ancestors().position(|above| home.entry(&above.join(".git")).is_some());
    folder.ancestors().take(root.unwrap_or(0) + 1).collect()
}

/// What the prompt calls a file, when the agent works in `folder`, or else in the file's own.
pub(super) fn label(path: &Path, folder: Option<&Path>) -> String {
    let name = file_name(path);
    if is_cursor_rule(path) {
        return format!("{CURSOR_FOLDER}/{name}");
    }
    let levels = folder.and_then(|folder| folder.ancestors().position(|above| Some(above) == path.parent()));
    "../".repeat(levels.filter(|_| !OWN.contains(&name)).unwrap_or(0)) + name
}

/// What stands above a file in the prompt. It counts against the limit.
pub fn heading(path: &Path, folder: Option<&Path>) -> String {
    format!("## {}\n\n", label(path, folder))
}

/// Whether it is one of those that are joined before they are cut.
pub(super) fn is_of_cursor(path: &Path) -> bool {
    path.ends_with(CURSOR) || is_cursor_rule(path)
}
