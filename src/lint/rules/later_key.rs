use crate::catalog::{Release, Version};
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "later-key",
    summary: "Only a later release of Hermes reads this key.",
    explanation: "The key comes from docs or a config that are newer than the Hermes that reads the file. It is an error \
where the release is [named](settings.md#which-release), and otherwise a warning, since `_config_version` lags behind an \
update and a checkout may be ahead of its number. A key that is empty, or holds its later default, loses nothing and is not \
reported.",
    bad: "web:\n  keyless_fallback: false\n_config_version: 33\n",
    good: "web:\n  keyless_fallback: false\n_config_version: 50\n",
};

pub fn check(cx: &Context, field: &Field, since: Version) -> Option<Diagnostic> {
    if !asks_for_something(field, Release::named(since)) {
        return None;
    }
    let predicate = format!("has no effect on Hermes {}, and is read only from {since} on", cx.release);
    let help = match cx.release.is_exact() {
        true => "update Hermes, or remove the key",
        false => "update Hermes, or name the release that you run with `--hermes-version`",
    };
    let finding = field.finding_at_key(&RULE, Severity::error_if(cx.release.is_exact()), predicate);
    Some(finding.label("not read yet").help(help))
}

/// Whether the value differs from what it is by default on a release that reads it, in any of its parts.
fn asks_for_something(field: &Field, later: Release) -> bool {
    let is_default = |release| field.spec.on(release).default_value() == Some(field.node.value());
    if field.node.is_empty() || is_default(later) || is_default(Release::default()) {
        return false;
    }
    let are_all_known = field.entries().count() == field.node.member_count();
    field.node.is_scalar() || !are_all_known || field.entries().any(|entry| asks_for_something(&entry, later))
}
