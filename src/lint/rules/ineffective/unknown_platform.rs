use super::helpers::{renaming, written};
use crate::lint::context::Context;
use crate::lint::{Rule, Severity, closest};
use crate::model::platform::adapters::{ENTRY_POINTS, SECTIONS_BY_PLATFORM};

pub static RULE: Rule = Rule {
    name: "unknown-platform",
    summary: "A setting is for a platform whose name is misspelt.",
    explanation: "`platform_toolsets`, `platform_hints`, `display.platforms` and `skills.platform_disabled` take any \
name, since plugins add platforms. Under a misspelt name the setting is never used, and the platform that was meant \
keeps its defaults, such as all of its tools.

Only a name close to that of a platform is reported. It is a warning, since a plugin may have that name, and for the \
same reason the fix that renames it needs `--unsafe`.",
    bad: "platform_toolsets:\n  telegarm: [web]\n",
    good: "platform_toolsets:\n  telegram: [web]\n",
};

pub fn check(cx: &mut Context) {
    let effective = cx.effective;
    let known = || effective.platform_names().chain(ENTRY_POINTS);
    for path in SECTIONS_BY_PLATFORM {
        let Some(section) = written(cx, &effective.at(path)) else { continue };
        for field in section.entries() {
            if known().any(|name| name == field.name()) {
                continue;
            }
            let Some(meant) = closest(field.name(), known()) else { continue };
            // Where the catalogue has a line for that platform, `unknown-key` reports it.
            if section.spec.named(meant).is_none() {
                let finding = field.finding_at_key(&RULE, Severity::Warning, "names no platform, so it is never used");
                cx.report(finding.suggest(meant).fix(renaming(&field, meant)));
            }
        }
    }
}
