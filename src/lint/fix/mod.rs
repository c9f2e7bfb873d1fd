//! The one loop that applies fixes: lint, apply those that go together, and repeat until nothing changes.
//!
//! A rule only proposes a repair. [`Gate`] alone calls one safe, for `check`, `fix` and the language server alike.

mod batch;
mod blame;
mod documents;
mod dotenv;
mod gate;
mod key_moves;
mod losses;
mod touched;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::rules::policy;
use super::{Diagnostic, Options, Risk, Safety, diagnose};
use crate::yaml::Parsed;
use batch::Batch;
pub use gate::Gate;
use key_moves::key_move;
pub use key_moves::{Moved, move_keys};

/// Each pass mends at least one layer of faults, and real files have a handful.
const MAX_PASSES: usize = 100;
/// Each attempt reads the whole file, so this bound keeps a pass linear. Real files need one or two.
const MAX_ATTEMPTS: usize = 32;

pub struct Fixed {
    /// `None` if nothing changed.
    pub text: Option<String>,
    pub applied: usize,
    /// The findings that are left. Those that still have a fix were held back as unsafe.
    pub remaining: Vec<Diagnostic>,
}

/// A text with some more fixes made.
pub struct Progress {
    text: String,
    applied: usize,
}

/// Applies every fix that is no riskier than `allowed`.
pub fn fix(original: &Parsed, options: &Options, allowed: Safety) -> Fixed {
    let pass = |parsed: &Parsed| {
        let mut findings = diagnose(parsed, options);
        let progress = match allowed {
            Safety::Safe => grade(parsed, options, &mut findings),
            Safety::Unsafe => apply_any(parsed, &findings),
        };
        (progress, findings)
    };
    let (mut next, remaining) = pass(original);
    let refusals_before = if original.tree.is_ok() { syntax_errors(&remaining) } else { 0 };
    let mut best = Fixed { text: None, applied: 0, remaining };
    let mut applied = 0;
    for _ in 0..MAX_PASSES {
        let Some(progress) = next.take() else { break };
        let Ok(parsed) = options.parse(&progress.text) else { break };
        let remaining;
        (next, remaining) = pass(&parsed);
        applied += progress.applied;
        // A file that did not parse may have broken the policy all along.
        if original.tree.is_ok() && !policy::breaches(&remaining).is_subset(&policy::breaches(&best.remaining)) {
            break;
        }
        // Syntax repairs count only once there are enough of them for the file to load. Hermes refuses more than saphyr.
        let loads = parsed.tree.is_ok() && syntax_errors(&remaining) <= refusals_before;
        if loads || parsed.is_not_yaml() {
            best = Fixed { text: Some(progress.text), applied, remaining };
        }
    }
    best.remaining.retain(|finding| options.reports(finding));
    // A fix that was allowed and is still here could not be made.
    for finding in &mut best.remaining {
        finding.fix.take_if(|fix| fix.safety() <= allowed);
    }
    best
}

fn syntax_errors(findings: &[Diagnostic]) -> usize {
    findings.iter().filter(|finding| gate::is_syntax(finding)).count()
}

/// Sets the risk of each fix, and returns the text after the first batch of those that have none.
pub fn grade(parsed: &Parsed, options: &Options, findings: &mut [Diagnostic]) -> Option<Progress> {
    let mut waiting: Vec<&Diagnostic> = findings.iter().filter(|finding| finding.has_certain_fix()).collect();
    let gate = Gate::new(parsed, options, findings);
    let mut retries = VecDeque::new();
    let mut risks = FxHashMap::default();
    let mut first = None;
    for _ in 0..MAX_ATTEMPTS {
        let Some(batch) = retries.pop_front().or_else(|| Batch::take(parsed, &mut waiting)) else { break };
        let outcome = gate.prove(&batch);
        // What is tried again gets a verdict of its own.
        let risk = outcome.as_ref().err().map(|objection| objection.risk);
        risks.extend(batch.findings.iter().map(|&finding| (std::ptr::from_ref(finding), risk)));
        match outcome {
            Ok(progress) => first = first.or(Some(progress)),
            Err(objection) => retries.extend(blame::what_may_pass(parsed, batch, &objection)),
        }
    }
    for finding in retries.into_iter().flat_map(|batch| batch.findings) {
        risks.remove(&std::ptr::from_ref(finding));
    }
    for finding in findings.iter_mut().filter(|finding| key_move(finding).is_none()) {
        let verdict = risks.get(&std::ptr::from_ref(finding)).copied();
        if let Some(fix) = &mut finding.fix {
            fix.risk = verdict.unwrap_or(Some(if fix.is_certain { Risk::Unproved } else { Risk::Guess }));
        }
    }
    first
}

/// The text after the first batch of fixes that can be made, whatever they do.
fn apply_any(parsed: &Parsed, findings: &[Diagnostic]) -> Option<Progress> {
    let mut waiting: Vec<&Diagnostic> = findings.iter().filter(|finding| finding.fix.is_some()).collect();
    let mut retries = VecDeque::new();
    for _ in 0..MAX_ATTEMPTS {
        let batch = retries.pop_front().or_else(|| Batch::take(parsed, &mut waiting))?;
        if let Some(text) = batch.apply(parsed) {
            return Some(Progress { text, applied: batch.findings.len() });
        }
        retries.extend(batch.halves());
    }
    None
}
