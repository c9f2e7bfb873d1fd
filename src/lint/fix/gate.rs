//! The one place that calls a fix safe. It makes the fix, and compares the whole file before and after:
//!
//! 1. The fix adds no error.
//! 2. The agent can do and reach nothing more than before.
//! 3. No value or comment is lost, but for a true repeat or an empty twin.
//! 4. The rule saw just one reading, and the result loads.
//!
//! One fault often hides the next, as when the lost half of a duplicate holds a list in quotes. So the fixes of what a
//! fix brings to light are made too, and the outcome is judged as a whole.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::touched::TouchedLines;
use super::{MAX_PASSES, Progress, losses};
use crate::lint::rules::syntax;
use crate::lint::{Diagnostic, Options, Safety, Severity, diagnose, grants};
use crate::yaml::{KeyPath, Node, Parsed, Step, Tree, Value};

pub struct Gate<'a> {
    parsed: &'a Parsed<'a>,
    options: &'a Options,
    findings: &'a [Diagnostic],
    /// `None` for a file that does not parse.
    baseline: OnceCell<Option<Baseline>>,
}

/// Why a batch is not safe: the keys at which it does harm, as far as they can be named.
#[derive(Default)]
pub(super) struct Objection {
    pub keys: Vec<KeyPath>,
}

impl Objection {
    fn unless_empty(keys: Vec<KeyPath>) -> Result<(), Objection> {
        if keys.is_empty() { Ok(()) } else { Err(Objection { keys }) }
    }
}

impl<'a> Gate<'a> {
    pub fn new(parsed: &'a Parsed<'a>, options: &'a Options, findings: &'a [Diagnostic]) -> Self {
        Gate { parsed, options, findings, baseline: OnceCell::new() }
    }

    /// The text after the fix of one finding, and whether that is safe.
    pub fn apply_one(&self, finding: &Diagnostic) -> Option<(String, Safety)> {
        let batch = Batch { findings: vec![finding] };
        match self.prove(&batch) {
            Ok(progress) => Some((progress.text, Safety::Safe)),
            Err(_) => Some((batch.apply(self.parsed)?, Safety::Unsafe)),
        }
    }

    pub(super) fn prove(&self, batch: &Batch) -> Result<Progress, Objection> {
        let original = self.baseline.get_or_init(|| {
            let tree = self.parsed.tree.as_ref().ok()?;
            Some(Baseline::of(tree, self.findings.iter()))
        });
        // A file that did not parse is compared with the first text that does.
        let mut first_parsed = None;
        let mut touched = TouchedLines::default();
        let mut text = self.step(self.parsed, batch, &mut touched)?;
        let mut applied = batch.findings.len();
        for _ in 0..MAX_PASSES {
            let parsed = Parsed::new(&text).map_err(|_| Objection::default())?;
            let findings = diagnose(&parsed, self.options);
            let mut open = match &parsed.tree {
                Err(_) => findings.iter().collect(),
                Ok(tree) => {
                    let touched = std::mem::take(&mut touched);
                    self.forbid_grants_on(&touched, tree)?;
                    let baseline = original.as_ref().unwrap_or_else(|| {
                        let known = |finding: &&Diagnostic| !touched.holds(finding.span);
                        first_parsed.get_or_insert_with(|| Baseline::of(tree, findings.iter().filter(known)))
                    });
                    let open = baseline.open_faults(tree, &findings);
                    if open.is_empty() {
                        self.forbid_grants(&baseline.data, tree)?;
                        return Ok(Progress { text, applied });
                    }
                    let has_no_answer = |fault: &&&Diagnostic| !fault.fix.as_ref().is_some_and(|fix| fix.is_certain);
                    Objection::unless_empty(
                        open.iter().filter(has_no_answer).map(|fault| key_of(tree, fault)).collect(),
                    )?;
                    open
                }
            };
            let next = Batch::take(&parsed, &mut open).ok_or_else(Objection::default)?;
            applied += next.findings.len();
            text = self.step(&parsed, &next, &mut touched)?;
        }
        Err(Objection::default())
    }

    /// Makes one batch of fixes, unless that guesses or loses something.
    fn step(&self, old: &Parsed, batch: &Batch, touched: &mut TouchedLines) -> Result<String, Objection> {
        if !batch.fixes().all(|fix| fix.is_certain) {
            return Err(Objection::default());
        }
        let text = batch.apply(old).ok_or_else(Objection::default)?;
        let splices = batch.splices();
        if batch.findings.iter().any(|finding| is_syntax(finding)) {
            touched.add(&splices, &text);
        }
        let Ok(old_tree) = &old.tree else {
            return if losses::keeps_words(old.source, &splices) { Ok(text) } else { Err(Objection::default()) };
        };
        let new_tree = crate::yaml::parse(&text).map_err(|_| Objection::default())?;
        // With `--keep`, the user has chosen which of two values is to go.
        let settles_conflicts = self.options.keep.is_some() && old_tree.duplicates().next().is_some();
        if !settles_conflicts {
            Objection::unless_empty(losses::lost_values(old_tree, &new_tree))?;
        }
        if losses::keeps_comments(old_tree, &new_tree) { Ok(text) } else { Err(Objection::default()) }
    }

    /// Nothing says what a file that did not load allowed, so each entry that its repairs touch counts as new.
    fn forbid_grants_on(&self, touched: &TouchedLines, tree: &Tree) -> Result<(), Objection> {
        if touched.is_empty() { Ok(()) } else { self.forbid_grants(&touched.data_without(tree.root()), tree) }
    }

    fn forbid_grants(&self, old: &Value, new: &Tree) -> Result<(), Objection> {
        if self.options.dialect.catalog().is_none() {
            return Ok(());
        }
        Objection::unless_empty(grants::between(&self.options.dialect, old, &new.root().value()))
    }
}

/// What a file held, and what was wrong with it, before the fixes.
struct Baseline {
    data: Value,
    faults: FxHashMap<Fault, usize>,
}

/// What stays the same about a finding when the text around it is edited: its rule, and the names that lead to it.
type Fault = (&'static str, Vec<Step>);

impl Baseline {
    fn of<'f>(tree: &Tree, findings: impl Iterator<Item = &'f Diagnostic>) -> Baseline {
        let mut faults = FxHashMap::default();
        for finding in findings.filter(|finding| is_fault(finding) && !is_syntax(finding)) {
            *faults.entry(fault(tree, finding)).or_default() += 1;
        }
        Baseline { data: tree.root().value(), faults }
    }

    /// The faults that are new, and those that keep the file from loading.
    fn open_faults<'f>(&self, tree: &Tree, findings: &'f [Diagnostic]) -> Vec<&'f Diagnostic> {
        let mut seen = FxHashMap::<Fault, usize>::default();
        let mut open = Vec::new();
        for finding in findings.iter().filter(|finding| is_fault(finding)) {
            let fault = fault(tree, finding);
            let known = self.faults.get(&fault).copied().unwrap_or_default();
            let count = seen.entry(fault).or_default();
            *count += 1;
            if *count > known {
                open.push(finding);
            }
        }
        open
    }
}

/// An error, or a probable typo: a fix that leads to either has not found what was meant.
fn is_fault(finding: &Diagnostic) -> bool {
    finding.severity == Severity::Error || finding.is_slip
}

fn is_syntax(finding: &Diagnostic) -> bool {
    finding.rule.name == syntax::RULE.name
}

fn fault(tree: &Tree, finding: &Diagnostic) -> Fault {
    let mut steps = key_of(tree, finding).0;
    steps.retain(|step| step.name().is_some());
    (finding.rule.name, steps)
}

pub(super) fn key_of(tree: &Tree, finding: &Diagnostic) -> KeyPath {
    tree.node_before(finding.span.start).map(Node::path).unwrap_or_default()
}
