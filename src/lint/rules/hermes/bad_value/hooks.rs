//! Matchers of hooks and webhooks that fit no tool (`matches_tool`), and events that do not exist.

use regex::Regex;

use crate::catalog::own_names::OwnName;
use crate::catalog::{Release, toolsets};
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::tools::{known_elsewhere_as, known_there_as};
use crate::model::variables::has_reference;

/// Each name may cost a pass over the whole matcher.
const MOST_NAMES: usize = 20;

pub fn check(cx: &mut Context) {
    for event in cx.effective.at(&["hooks"]).entries() {
        let Some(hooks) = written(cx, &event) else { continue };
        for hook in hooks.items() {
            if let Some(matcher) = hook.get("matcher")
                && matcher.spec.is_read()
            {
                let finding = lone_star(&matcher).or_else(|| foreign_names(cx, &matcher));
                cx.report(finding.or_else(|| tool_of_other_release(cx, &matcher)));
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

fn foreign_names(cx: &Context, matcher: &Field) -> Option<Diagnostic> {
    let mut meant = Vec::new();
    for name in matcher.node.text().split('|') {
        match known_elsewhere_as(name) {
            Some(expression) => meant.push(expression.to_owned()),
            None if is_glob(name) => meant.push(name.replace('*', ".*")),
            // One name that may fit shows a matcher that is shared with another agent.
            None => meant.push(misspelt_tool(cx, name)?.to_owned()),
        }
    }
    meant.dedup();
    let predicate = "is a regular expression for a tool's whole name, and fits none, so the hook never runs";
    Some(suggesting(matcher, matcher.finding(&RULE, Severity::Warning, predicate), Some(&meant.join("|"))))
}

fn misspelt_tool(cx: &Context, name: &str) -> Option<&'static str> {
    let is_plain = name.chars().all(|char| char.is_ascii_alphanumeric() || char == '_');
    if !is_plain || toolsets::is_tool(name) || cx.effective.at(&["plugins", "enabled"]).is_set() {
        return None;
    }
    closest(name, toolsets::tools(cx.release.only_newest()).map(|tool| tool.name))
}

/// Hermes takes a call by a tool's old name, but tells hooks the new one.
fn tool_of_other_release(cx: &Context, matcher: &Field) -> Option<Diagnostic> {
    let text = matcher.node.text();
    let expression = || Regex::new(&format!("^(?:{text})$")).ok();
    for name in text.split('|').filter(|name| toolsets::is_tool(name)).take(MOST_NAMES) {
        let lacks_it = |release: &Release| toolsets::tool(name, *release).is_none();
        let Some(release) = cx.release.each().filter(lacks_it).last() else { continue };
        let is_sure = cx.release.each().all(|release| lacks_it(&release));
        // One tool took the place of all the browser's, so a matcher for it would fit more than was meant on the others.
        let Some(successor) = known_there_as(name, release).filter(|_| is_sure || !name.starts_with("browser_")) else {
            continue;
        };
        if expression()?.is_match(successor) {
            continue;
        }
        let predicate =
            format!("names `{name}`, but Hermes {release} has `{successor}` for that, so the hook does not run for it");
        let finding = matcher.finding(&RULE, Severity::error_if(is_sure), predicate);
        return Some(suggesting(matcher, finding, Some(&format!("{text}|{successor}"))));
    }
    None
}

/// In `browser_*`, the star repeats the underscore.
fn is_glob(name: &str) -> bool {
    let Some(stem) = name.strip_suffix("_*") else { return false };
    !toolsets::is_tool(stem) && !stem.contains(['.', '[', '\\', '('])
}
