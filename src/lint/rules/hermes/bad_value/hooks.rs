//! Matchers of hooks and webhooks that fit no tool (`matches_tool`), and events that do not exist.

use crate::catalog::own_names::OwnName;
use crate::catalog::toolsets;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::tools::known_elsewhere_as;
use crate::model::variables::has_reference;

pub fn check(cx: &mut Context) {
    for event in cx.effective.at(&["hooks"]).entries() {
        let Some(hooks) = written(cx, &event) else { continue };
        for hook in hooks.items() {
            if let Some(matcher) = hook.get("matcher")
                && matcher.spec.is_read()
            {
                cx.report(lone_star(&matcher).or_else(|| foreign_names(&matcher)));
            }
            if let Some(events) = hook.get("events").filter(|events| events.spec.on_newest().is_in_every_candidate()) {
                for event in events.items() {
                    cx.report(unknown_event(cx, &event));
                }
            }
        }
    }
}

fn unknown_event(cx: &Context, event: &Field) -> Option<Diagnostic> {
    let name = event.node.as_str().filter(|name| !has_reference(name) && !OwnName::HookEvent.has(name, cx.release))?;
    let known_as = cx.effective.at(&["hooks"]).spec?.children.iter().find(|(_, key)| key.mistaken.contains(&name));
    let meant = known_as.map(|(own, _)| *own).or_else(|| closest(name, OwnName::HookEvent.all(cx.release)));
    let predicate =
        format!("is {}, which is no event of Hermes {}, so it is never sent", cx.show(event.node), cx.release);
    let severity = Severity::error_if(meant.is_some() || !cx.release.is_newer_than_known());
    let finding = event.finding(&RULE, severity, predicate).help("write an event that `asmeant explain hooks` lists");
    Some(suggesting(event, finding, meant))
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
