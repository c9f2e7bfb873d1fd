//! Shell hooks that never run as written.

use crate::catalog::Quirk;
use crate::catalog::toolsets;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Severity};

/// What Claude Code and the toolsets call a tool, and what a matcher has to call it.
const OTHER_NAMES: [(&str, &str); 15] = [
    ("Bash", "terminal"),
    ("bash", "terminal"),
    ("shell", "terminal"),
    ("Terminal", "terminal"),
    ("Read", "read_file"),
    ("Write", "write_file"),
    ("Edit", "patch"),
    ("MultiEdit", "patch"),
    ("Grep", "search_files"),
    ("Glob", "search_files"),
    ("WebFetch", "web_extract"),
    ("WebSearch", "web_search"),
    ("browser", "browser_.*"),
    ("web", "web_.*"),
    ("file", "read_file|write_file|patch|search_files"),
];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    for event in root.get("hooks").iter().flat_map(Field::entries) {
        for hook in event.items() {
            if let Some(matcher) = hook.get("matcher").filter(|matcher| matcher.spec.is_read()) {
                findings.extend(star_matcher(cx, &matcher).or_else(|| foreign_matcher(&matcher)));
            }
        }
    }
    findings
}

fn star_matcher(cx: &Context, matcher: &Field) -> Option<Diagnostic> {
    (matcher.node.text() == "*").then(|| {
        let predicate = "is \"*\", which is no regular expression, so the hook runs for no tool";
        let finding =
            matcher.finding(&bad_value::RULE, Severity::error_if(cx.release.has(Quirk::HookMatcherIsRegex)), predicate);
        bad_value::suggesting(matcher, finding, Some(".*"))
    })
}

/// One name that fits among them shows a matcher that is shared with another agent.
fn foreign_matcher(matcher: &Field) -> Option<Diagnostic> {
    let names = || matcher.node.text().split('|');
    let own_name = |name: &str| OTHER_NAMES.iter().find(|(other, _)| *other == name).map(|&(_, own)| own);
    // In `browser_*`, the star repeats the underscore.
    let is_glob = |name: &str| {
        name.strip_suffix("_*")
            .is_some_and(|stem| toolsets::tool(stem).is_none() && !stem.contains(['.', '[', '\\', '(']))
    };
    names().all(|name| own_name(name).is_some() || is_glob(name)).then(|| {
        let mut meant: Vec<_> =
            names().map(|name| own_name(name).map_or_else(|| name.replace('*', ".*"), str::to_owned)).collect();
        meant.dedup();
        let predicate = "is a regular expression for a tool's whole name, and fits none, so the hook never runs";
        let finding = matcher.finding(&bad_value::RULE, Severity::Warning, predicate);
        bad_value::suggesting(matcher, finding, Some(&meant.join("|")))
    })
}
