//! Which tools a platform gains. The marks cannot tell, since a platform's list may hold more or less than its default.

use std::collections::BTreeSet;

use crate::catalog::Quirk;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::model::Effective;
use crate::model::toolsets::Selection;
use crate::model::toolsets::{DISABLED_KEY, LISTS_KEY, Setup};
use crate::yaml::{KeyPath, Value};

/// Replaces what the marks say of the platforms' lists with what Hermes selects from them.
pub fn judge(effective: &Effective, old: &Value, new: &Value, found: &mut Vec<KeyPath>) {
    let (lists_key, disabled_key) = (KeyPath::from_names([LISTS_KEY]), KeyPath::from_names(DISABLED_KEY));
    if [&lists_key, &disabled_key].iter().all(|key| old.get(key) == new.get(key)) {
        return;
    }
    found.retain(|key| !key.starts_with(&lists_key));
    let read = |release| [old, new].map(|data| Setup::read(data, release, &|name| effective.variable(name)));
    // A change must grant nothing on any of the releases that may read the file.
    for [old, new] in effective.release.each().map(read) {
        let platforms: BTreeSet<&String> = old.lists.keys().chain(new.lists.keys()).collect();
        for platform in platforms.into_iter().filter(|&platform| old.lists.get(platform) != new.lists.get(platform)) {
            let key = lists_key.join(platform.as_str());
            if !found.contains(&key) && list_gains(&old, &new, platform) {
                found.push(key);
            }
        }
        let is_unlisted = |name: &String| !new.disabled.contains(name) && toolsets::find(name, new.release).is_some();
        if old.disabled.iter().any(is_unlisted) && !found.contains(&disabled_key) {
            found.push(disabled_key.clone());
        }
    }
}

fn list_gains(old: &Setup, new: &Setup, platform: &str) -> bool {
    // What a plugin's platform has by default is not known.
    if !toolsets::platforms(new.release).any(|known| known == platform) {
        return true;
    }
    // Not every entry point subtracts the tools of disabled toolsets, so the lists are compared without those.
    let [before, after] = [old, new].map(|setup| Selection::of(setup, platform, &BTreeSet::new()));
    // What a plugin's toolset or a variable brings is not known.
    let is_unknown = |name: &str| match toolsets::find(name, new.release) {
        Some(toolset) => toolset.kind == ToolsetKind::External,
        None => toolsets::history(name).is_empty() && name != "no_mcp" && !before.servers.contains(name),
    };
    let was_listed = |name: &String| old.lists.get(platform).is_some_and(|list| list.contains(name));
    let Some(list) = new.lists.get(platform) else { return true };
    let opens_tui = platform == "cli" && list.is_empty() && new.release.has(Quirk::TuiTakesNoToolsetsAsAll);
    (opens_tui && after.servers.is_empty())
        || list.iter().any(|name| !was_listed(name) && is_unknown(name))
        || !after.tools.is_subset(&before.tools)
        || !after.servers.is_subset(&before.servers)
        || (after.has_context_engine && !before.has_context_engine)
}
