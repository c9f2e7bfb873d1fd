//! Every rule that has a name, whichever command reports it.

use crate::audit;
use crate::lint::{Rule, closest, rules};

pub static SETTINGS: Rule = Rule {
    name: "settings",
    summary: "`asmeant.toml`, or a catalogue or schema that it names, has a mistake.",
    explanation: "Until it is fixed, the files below it are checked with the default settings, and none is edited. \
[Settings](settings.md) lists what the file takes.",
    bad: "excludes = [\"vendor/\"]\n",
    good: "exclude = [\"vendor/\"]\n",
};

/// Those for config files, then the others.
pub fn all_rules() -> impl Iterator<Item = &'static Rule> {
    rules::all().chain([&SETTINGS]).chain(audit::RULES.iter().copied())
}

/// What a setting may name: each rule, and each group.
pub fn names() -> impl Iterator<Item = &'static str> {
    all_rules().map(|rule| rule.name).chain(rules::GROUPS.iter().map(|group| group.name))
}

/// The rule or group of this name, or else what to tell the user.
pub fn find_name(name: &str) -> Result<&'static str, String> {
    names().find(|known| *known == name).ok_or_else(|| {
        let meant = closest(name, names());
        let advice = meant.map_or("`asmeant explain` lists them".into(), |meant| format!("did you mean `{meant}`?"));
        format!("there is no rule `{name}`; {advice}")
    })
}
