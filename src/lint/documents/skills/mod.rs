//! The rules for a `SKILL.md`, and for the files that were meant to be one.

pub mod cut_description;
pub mod front_matter;
pub mod hidden;
mod lines;
pub mod taken_name;

use super::DocumentContext;
use crate::lint::Severity;
use crate::lint::rules::syntax;
use crate::model::document::SKILL;
use crate::model::skills::{FrontMatter, Reading};

pub fn check(cx: &mut DocumentContext) {
    let (home, library) = (cx.home, cx.home.skills());
    if library.strays.contains(cx.path) {
        return cx.report(hidden::stray(cx));
    }
    let listed = library.at(cx.path).or_else(|| library.at(&home.real_path(cx.path)?));
    // One that lies in a home and is not scanned is a template, or was put away.
    let is_of_interest = listed.map_or_else(|| home.entry(cx.path).is_none(), |skill| library.is_own(skill));
    if !cx.path.ends_with(SKILL) || !is_of_interest {
        return;
    }
    let front = FrontMatter::read(cx.source, cx.release, syntax::verdict);
    if front.reading == Reading::Unsure {
        return;
    }
    let mut findings = Vec::from_iter(lines::misread(cx, &front));
    let is_read_as_meant = findings.is_empty();
    if is_read_as_meant {
        findings.extend(front_matter::check(cx, &front));
        findings.extend(hidden::check(cx, &front));
    }
    match listed {
        Some(skill) => {
            findings.extend(taken_name::check(cx, &front, skill));
            findings.extend(cut_description::check(cx, &front).filter(|_| is_read_as_meant));
        }
        // It may be another agent's, which reads it by other rules.
        None => findings.retain(|finding| finding.severity == Severity::Error || front.description().is_empty()),
    }
    findings.into_iter().for_each(|finding| cx.report(finding));
}
