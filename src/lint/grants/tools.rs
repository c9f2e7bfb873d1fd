//! Which tools a platform gains. The marks cannot tell, since a platform's list may hold more or less than its default.

use std::collections::BTreeSet;

use crate::catalog::toolsets;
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
    let [old, new] = [old, new].map(|data| Setup::read(data, effective.release, &|name| effective.variable(name)));
    let platforms: BTreeSet<&String> = old.lists.keys().chain(new.lists.keys()).collect();
    for platform in platforms {
        if old.lists.get(platform) != new.lists.get(platform) && list_gains(&old, &new, platform) {
            found.push(lists_key.join(platform.as_str()));
        }
    }
    let is_unlisted = |name: &String| !new.disabled.contains(name) && toolsets::find(name).is_some();
    if old.disabled.iter().any(is_unlisted) && !found.contains(&disabled_key) {
        found.push(disabled_key);
    }
}

fn list_gains(old: &Setup, new: &Setup, platform: &str) -> bool {
    // What a plugin's platform has by default is not known.
    if !toolsets::platforms().any(|known| known == platform) {
        return true;
    }
    // Not every entry point subtracts the tools of disabled toolsets, so the lists are compared without those.
    let [before, after] = [old, new].map(|setup| Selection::of(setup, platform, &BTreeSet::new()));
    // What a plugin's toolset or a variable brings is not known.
    let is_new_and_unknown = |name: &String| {
        let was_listed = old.lists.get(platform).is_some_and(|list| list.contains(name));
        !was_listed && toolsets::find(name).is_none() && name != "no_mcp" && !before.servers.contains(name)
    };
    let Some(list) = new.lists.get(platform) else { return true };
    list.iter().any(is_new_and_unknown)
        || !after.tools.is_subset(&before.tools)
        || !after.servers.is_subset(&before.servers)
        || (after.has_context_engine && !before.has_context_engine)
}
