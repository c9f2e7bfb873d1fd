//! The one loop that applies fixes: lint, apply those that go together, and repeat until nothing changes.
//!
//! A rule only proposes a repair. [`Gate`] alone calls one safe, for `check`, `fix` and the language server alike.

mod batch;
mod blame;
mod gate;
mod losses;
mod touched;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Diagnostic, Options, Safety, diagnose};
use crate::yaml::Parsed;
use batch::Batch;
pub use gate::Gate;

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
    let mut best = Fixed { text: None, applied: 0, remaining };
    let mut applied = 0;
    for _ in 0..MAX_PASSES {
        let Some(progress) = next.take() else { break };
        let Ok(parsed) = Parsed::new(&progress.text) else { break };
        let remaining;
        (next, remaining) = pass(&parsed);
        applied += progress.applied;
        // Syntax repairs count only once there are enough of them for the file to parse.
        if parsed.tree.is_ok() {
            best = Fixed { text: Some(progress.text), applied, remaining };
        }
    }
    // A fix that was allowed and is still here could not be made.
    for finding in &mut best.remaining {
        finding.fix.take_if(|fix| fix.safety <= allowed);
    }
    best
}

/// Marks as safe each fix that passes the gate, and returns the text after the first batch of those.
pub(super) fn grade(parsed: &Parsed, options: &Options, findings: &mut [Diagnostic]) -> Option<Progress> {
    let is_certain = |finding: &&Diagnostic| finding.fix.as_ref().is_some_and(|fix| fix.is_certain);
    let mut waiting: Vec<&Diagnostic> = findings.iter().filter(is_certain).collect();
    if waiting.is_empty() {
        return None;
    }
    let gate = Gate::new(parsed, options, findings);
    let mut retries = VecDeque::new();
    let mut safe = FxHashSet::default();
    let mut first = None;
    for _ in 0..MAX_ATTEMPTS {
        let Some(batch) = retries.pop_front().or_else(|| Batch::take(parsed, &mut waiting)) else { break };
        match gate.prove(&batch) {
            Ok(progress) => {
                safe.extend(batch.findings.into_iter().map(std::ptr::from_ref));
                first.get_or_insert(progress);
            }
            Err(objection) => retries.extend(blame::what_may_pass(parsed, batch, &objection)),
        }
    }
    for finding in findings {
        if safe.contains(&std::ptr::from_ref(finding))
            && let Some(fix) = &mut finding.fix
        {
            fix.safety = Safety::Safe;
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
