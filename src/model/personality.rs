//! What `display.personality` selects (`active_personality_name`).

use super::Effective;
use super::variables::has_reference;

#[derive(PartialEq)]
pub enum Personality {
    None,
    /// Built in, or defined in the config.
    Known,
    Unknown,
}

pub fn chosen(effective: &Effective) -> Personality {
    let setting = effective.at(&["display", "personality"]);
    let name = setting.node().and_then(|node| node.as_str()).unwrap_or_default().trim().to_lowercase();
    if matches!(name.as_str(), "" | "none" | "default" | "neutral") || has_reference(&name) {
        return Personality::None;
    }
    let is_built_in = setting.spec.is_some_and(|spec| spec.lists(spec.examples, &name));
    let defines_it = |path: &[&str]| effective.at(path).entries().any(|own| own.name().to_lowercase() == name);
    if is_built_in || defines_it(&["agent", "personalities"]) || defines_it(&["personalities"]) {
        Personality::Known
    } else {
        Personality::Unknown
    }
}
