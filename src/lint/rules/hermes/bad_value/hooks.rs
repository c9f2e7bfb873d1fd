//! Matchers of shell hooks that fit no tool (`matches_tool`).

use crate::catalog::toolsets;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::tools::known_elsewhere_as;

pub fn check(cx: &mut Context) {
    for event in cx.effective.at(&["hooks"]).entries() {
        let Some(hooks) = written(cx, &event) else { continue };
        for hook in hooks.items() {
            if let Some(matcher) = hook.get("matcher")
                && matcher.spec.is_read()
            {
                cx.report(lone_star(&matcher).or_else(|| foreign_names(&matcher)));
            }
        }
    }
}

fn lone_star(matcher: &Field) -> Option<Diagnostic> {
    if matcher.node.text() != "*" {
        return None;
    }
    let predicate = "is \"*\", which is no regular expression, so the hook runs for no tool";
    Some(suggesting(matcher, matcher.finding(&RULE, Severity::Error, predicate), Some(".*")))
}

fn foreign_names(matcher: &Field) -> Option<Diagnostic> {
    let mut meant = Vec::new();
    for name in matcher.node.text().split('|') {
        match known_elsewhere_as(name) {
            Some(expression) => meant.push(expression.to_owned()),
            None if is_glob(name) => meant.push(name.replace('*', ".*")),
            // One name that may fit shows a matcher that is shared with another agent.
            None => return None,
        }
    }
    meant.dedup();
    let predicate = "is a regular expression for a tool's whole name, and fits none, so the hook never runs";
    Some(suggesting(matcher, matcher.finding(&RULE, Severity::Warning, predicate), Some(&meant.join("|"))))
}

/// In `browser_*`, the star repeats the underscore.
fn is_glob(name: &str) -> bool {
    let Some(stem) = name.strip_suffix("_*") else { return false };
    !toolsets::is_tool(stem) && !stem.contains(['.', '[', '\\', '('])
}
