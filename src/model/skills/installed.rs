//! The skills that Hermes put there itself, and will replace: the bundled ones and those from the hub.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use super::{Skill, Tier};
use crate::model::Home;

pub fn mark(skills: &mut [Skill], home: &Home, root: &Path) {
    let read = |name: &str| home.read_at(&root.join(name)).map(|text| text.source).unwrap_or_default();
    let lock: Json = serde_json::from_str(&read(".hub/lock.json")).unwrap_or_default();
    let records = lock["installed"].as_object().into_iter().flat_map(|installed| installed.values());
    let from_hub: FxHashSet<_> =
        records.filter_map(|record| Some(root.join(record["install_path"].as_str()?))).collect();
    let manifest = read(".bundled_manifest");
    let bundled: FxHashSet<&str> = manifest.lines().filter_map(|line| line.split(':').next()).map(str::trim).collect();

    // The manifest has only names. Of several skills with one, Hermes's is in a category, in a folder of that name.
    let mut likeliest = FxHashMap::default();
    for (index, skill) in skills.iter_mut().enumerate().filter(|(_, skill)| skill.tier == Tier::Profile) {
        skill.is_installed = skill.path.ancestors().any(|folder| from_hub.contains(folder));
        if let Some(&name) = bundled.get(skill.name().as_str()).filter(|_| !skill.is_installed) {
            let signs = [skill.folder() == name, skill.place.contains('/'), skill.front.get("license").is_some()];
            let best = likeliest.entry(name).or_insert((signs, index));
            if signs > best.0 {
                *best = (signs, index);
            }
        }
    }
    likeliest.into_values().for_each(|(_, index)| skills[index].is_installed = true);
}
