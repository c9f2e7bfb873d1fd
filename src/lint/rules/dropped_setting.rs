use crate::catalog::{Range, Release, Version};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::yaml::Value;

pub static RULE: Rule = Rule {
    name: "dropped-setting",
    summary: "A release of Hermes dropped what this key asks for.",
    explanation: "The key once worked, and an update took the feature away without a word: conversations no longer \
reset, or commands are no longer scanned. The message says what happens now. It is a warning where the key only spells \
out its old default, or where the file may also run on a release that still reads it. There is no fix, since removing the \
key does not bring the feature back.",
    bad: "security:\n  tirith_fail_open: false\n_config_version: 50\n",
    good: "security:\n  tirith_fail_open: false\n_config_version: 46\n",
};

/// What is lost at or below a key that is not read from `until` on.
pub fn check(cx: &Context, field: &Field, until: Version) -> Vec<Diagnostic> {
    let facts = field.spec.base.at(cx.release.newest());
    let Some(lost) = facts.lost else {
        return field.entries().flat_map(|entry| check(cx, &entry, until)).collect();
    };
    // Such a word never asked for anything, as `off` in place of `none`.
    let is_no = field.node.as_bool() == Some(false) || matches!(field.node.text(), "off" | "never" | "disabled");
    if is_no && facts.acts_as == Some("\"none\"") {
        return Vec::new();
    }
    if field.node.is_empty() || facts.acts_as.and_then(Value::from_json_text).is_some_and(|now| field.spells(&now)) {
        return Vec::new();
    }
    let old_default = Release::default().before(until).and_then(|old| field.spec.on(old).default_value());
    let is_sure = cx.release.is_within(Range { since: Some(until), until: None });
    let severity = Severity::error_if(is_sure && !old_default.is_some_and(|default| field.spells(&default)));
    let finding = field.finding_at_key(&RULE, severity, format!("has no effect from Hermes {until} on, so {lost}"));
    let help = match is_sure {
        true => "remove the key, and see to this in another way if you rely on it",
        false => "if you run an earlier release, name it with `--hermes-version`",
    };
    vec![finding.label("no longer read").help(help)]
}
