//! What an edit changed in the data of one file, whatever the agent makes of it.

use super::paths;
use crate::secret::{self, Secrets};
use crate::yaml::Value;

/// A value is null where the file does not set the key.
pub struct WrittenChange {
    /// `None` for a change to the text alone, or to a file that has no keys.
    pub key: Option<String>,
    pub old: Value,
    pub new: Value,
}

/// Never empty, since it is asked only of texts that differ.
pub fn written_changes(versions: [&Secrets; 2]) -> Vec<WrittenChange> {
    let of_text = || vec![WrittenChange { key: None, old: Value::Null, new: Value::Null }];
    let [Ok(old), Ok(new)] = versions.map(|version| version.parsed.tree.as_ref()) else { return of_text() };
    let data = [old, new].map(|tree| tree.root().value());
    let mut changes = Vec::new();
    for path in paths::without_sections(data.iter().flat_map(|data| paths::leaves(data, None)).collect()) {
        if data[0].get(&path) == data[1].get(&path) {
            continue;
        }
        let nodes = [old, new].map(|tree| tree.root().find(&path));
        let hidden_key = |side: usize| versions[side].path_with_hidden_key(nodes[side]?.key()?.span().start);
        let key = hidden_key(0).or_else(|| hidden_key(1)).unwrap_or_else(|| secret::scrub_path(&path));
        let [old, new] = [0, 1].map(|side| nodes[side].map_or(Value::Null, |node| versions[side].value(node)));
        changes.push(WrittenChange { key: Some(key), old, new });
    }
    // What moves out of a place for secrets, or into one, is a secret on both sides.
    let is_hidden = |value: &Value| value.to_json().to_string().contains(secret::HIDDEN);
    if changes.iter().any(|change| is_hidden(&change.old) != is_hidden(&change.new)) {
        hide_moved(&mut changes, &data, is_hidden);
    }
    if changes.is_empty() { of_text() } else { changes }
}

fn hide_moved(changes: &mut [WrittenChange], data: &[Value; 2], is_hidden: impl Fn(&Value) -> bool) {
    let mut secrets = rustc_hash::FxHashSet::default();
    for change in changes.iter() {
        let path = change.key.as_deref().and_then(|key| crate::yaml::KeyPath::parse(key).ok()).unwrap_or_default();
        for (shown, data) in [&change.old, &change.new].into_iter().zip(data).filter(|(shown, _)| is_hidden(shown)) {
            secrets.extend(data.get(&path).filter(|value| *value != shown).map(Value::to_python_text));
        }
    }
    for value in changes.iter_mut().flat_map(|change| [&mut change.old, &mut change.new]) {
        if secrets.contains(&value.to_python_text()) {
            *value = secret::HIDDEN.into();
        }
    }
}
