//! Sums up warnings of one kind, so that a config with a long past is not buried in them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Diagnostic;
use super::rules::{dead_key, retired_key, unknown_key};
use crate::text::enumerate;

/// Each place is marked, so more than this make a second summary.
const MOST_PLACES: usize = 20;
const MOST_NAMED: usize = 5;

/// Replaces each set of like warnings with one that marks all of their places.
///
/// The result is for reading: a summary's fix is that of its first member.
pub fn sum_up(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<_, Vec<Diagnostic>, FxBuildHasher>::default();
    let mut result = Vec::with_capacity(findings.len());
    for finding in findings {
        match kind(&finding) {
            Some(kind) => groups.entry(kind).or_default().push(finding),
            None => result.push(finding),
        }
    }
    for ((predicate, _), group) in groups {
        result.extend(group.chunks(MOST_PLACES).map(|members| summary(members, predicate)));
    }
    result.sort_by_key(|finding| finding.span);
    result
}

/// What is said of a whole group, and what tells it from other groups of which the same is said.
fn kind(finding: &Diagnostic) -> Option<(&'static str, Option<String>)> {
    let is = |rule: &super::Rule| finding.rule.name == rule.name;
    if finding.severity != super::Severity::Warning || !finding.related.is_empty() {
        None
    } else if is(&retired_key::RULE) {
        Some(("are left over from an earlier release, and no longer read", None))
    } else if is(&unknown_key::RULE) {
        // A slip with a suggestion stands alone, unless it is repeated.
        Some((
            "are not keys that anything reads, so they have no effect",
            finding.fix.as_ref().map(|fix| fix.title.clone()),
        ))
    } else {
        (is(&dead_key::RULE) && finding.fix.is_none()).then_some(("have no effect, since nothing reads them", None))
    }
}

fn summary(members: &[Diagnostic], predicate: &str) -> Diagnostic {
    let (first, others) = (members[0].clone(), &members[1..]);
    if others.is_empty() {
        return first;
    }
    let name = |member: &Diagnostic| format!("`{}`", member.key.as_deref().unwrap_or_default());
    let mut names: Vec<_> = members.iter().take(MOST_NAMED).map(name).collect();
    names.extend((members.len() > MOST_NAMED).then(|| format!("{} more", members.len() - MOST_NAMED)));
    let label = |member: &Diagnostic| member.label.clone().unwrap_or_default();
    let related = others.iter().map(|member| (member.span, label(member))).collect();
    let help = match others.iter().all(|member| member.help == first.help) {
        true => first.help.clone(),
        false if first.rule.name == dead_key::RULE.name => {
            let advice = members.iter().take(MOST_NAMED).map(|member| format!("for {}, {}", name(member), member.help.as_deref().unwrap_or_default()));
            Some(advice.collect::<Vec<_>>().join("; "))
        }
        false => Some("remove them, or describe a plugin's keys in a catalogue of your own; `asmeant explain SECTION` lists those that are read".into()),
    };
    Diagnostic { message: format!("{} {predicate}", enumerate(&names, "and")), related, help, ..first }
}
