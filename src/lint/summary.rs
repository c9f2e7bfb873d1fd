//! Sums up warnings of one kind, so that a config with a long past is not buried in them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::rules::{dead_key, retired_key, unknown_key};
use super::{Diagnostic, Severity};
use crate::edit::Operation;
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
        match Likeness::of(&finding) {
            Some(likeness) => groups.entry(likeness).or_default().push(finding),
            None => result.push(finding),
        }
    }
    for (likeness, group) in groups {
        result.extend(group.chunks(MOST_PLACES).map(|members| summary(members, &likeness)));
    }
    result.sort_by_key(|finding| finding.span);
    result
}

/// What the warnings of one summary have in common.
#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    Retired,
    Dead,
    /// A typo with a suggestion stands alone, unless it is repeated.
    Unknown {
        meant: Option<String>,
    },
}

impl Likeness {
    fn of(finding: &Diagnostic) -> Option<Likeness> {
        if finding.severity != Severity::Warning || !finding.related.is_empty() {
            return None;
        }
        match finding.rule.name {
            name if name == retired_key::RULE.name => Some(Likeness::Retired),
            name if name == unknown_key::RULE.name => Some(Likeness::Unknown { meant: new_name(finding) }),
            name if name == dead_key::RULE.name && finding.fix.is_none() => Some(Likeness::Dead),
            _ => None,
        }
    }

    fn predicate(&self) -> &'static str {
        match self {
            Likeness::Retired => "are left over from an earlier release, and no longer read",
            Likeness::Dead => "have no effect, since nothing reads them",
            Likeness::Unknown { .. } => "are not keys that anything reads, so they have no effect",
        }
    }
}

fn new_name(finding: &Diagnostic) -> Option<String> {
    match finding.fix.as_ref()?.operations() {
        [Operation::Rename { to, .. }] => Some(to.name()),
        _ => None,
    }
}

fn summary(members: &[Diagnostic], likeness: &Likeness) -> Diagnostic {
    let first = members[0].clone();
    if members.len() == 1 {
        return first;
    }
    let mut names: Vec<_> = members.iter().take(MOST_NAMED).map(quoted_key).collect();
    if members.len() > MOST_NAMED {
        names.push(format!("{} more", members.len() - MOST_NAMED));
    }
    let message = format!("{} {}", enumerate(&names, "and"), likeness.predicate());
    let related = members[1..].iter().map(|member| (member.span, member.label.clone().unwrap_or_default())).collect();
    let summed_keys = members.iter().filter_map(|member| member.key.clone()).collect();
    Diagnostic { message, related, summed_keys, help: common_help(members, likeness), ..first }
}

fn common_help(members: &[Diagnostic], likeness: &Likeness) -> Option<String> {
    if members.iter().all(|member| member.help == members[0].help) {
        return members[0].help.clone();
    }
    if *likeness != Likeness::Dead {
        let help = "remove them, or describe a plugin's keys in a catalogue of your own; \
                    `asmeant explain SECTION` lists those that are read";
        return Some(help.to_owned());
    }
    let mut advice = Vec::new();
    for member in members.iter().take(MOST_NAMED) {
        advice.push(format!("for {}, {}", quoted_key(member), member.help.as_deref().unwrap_or_default()));
    }
    Some(advice.join("; "))
}

fn quoted_key(finding: &Diagnostic) -> String {
    let key = finding.key.as_deref().unwrap_or_default();
    // The place of an item does not tell what is left over, so its label does.
    match &finding.label {
        Some(label) if finding.rule.name == retired_key::RULE.name && key.ends_with(']') => {
            format!("{label} at `{key}`")
        }
        _ => format!("`{key}`"),
    }
}
