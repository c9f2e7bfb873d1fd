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
use super::{MAX_PASSES, Progress, documents, losses};
use crate::edit::Operation;
use crate::lint::rules::syntax;
use crate::lint::{Diagnostic, Fix, Options, Risk, Safety, Severity, diagnose, grants};
use crate::model::Effective;
use crate::yaml::{KeyPath, MapKey, Node, Parsed, Step, Tree, Value};

pub struct Gate<'a> {
    parsed: &'a Parsed<'a>,
    options: &'a Options,
    findings: &'a [Diagnostic],
    /// `None` for a file that does not parse.
    baseline: OnceCell<Option<Baseline>>,
}

/// What the batches of one proof have done so far.
#[derive(Default)]
struct Trail {
    passes: usize,
    applied: usize,
    touched: TouchedLines,
    /// A file that did not parse is compared with the first text that does.
    first_parsed: Option<Baseline>,
}

/// Why a batch is not safe.
pub(super) struct Objection {
    pub risk: Risk,
    /// Where it does harm, as far as that can be said.
    pub keys: Vec<KeyPath>,
}

impl From<Risk> for Objection {
    fn from(risk: Risk) -> Objection {
        Objection { risk, keys: Vec::new() }
    }
}

fn forbid(risk: Risk, keys: Vec<KeyPath>) -> Result<(), Objection> {
    if keys.is_empty() { Ok(()) } else { Err(Objection { risk, keys }) }
}

impl<'a> Gate<'a> {
    pub fn new(parsed: &'a Parsed<'a>, options: &'a Options, findings: &'a [Diagnostic]) -> Self {
        Gate { parsed, options, findings, baseline: OnceCell::new() }
    }

    /// The text after the fix of one finding, and whether that is safe.
    pub fn apply_one(&self, finding: &Diagnostic) -> Option<(String, Safety)> {
        if super::key_move(finding).is_some() {
            return None;
        }
        let batch = Batch { findings: vec![finding] };
        match self.prove(&batch) {
            Ok(progress) => Some((progress.text, Safety::Safe)),
            Err(_) => Some((batch.apply(self.parsed)?, Safety::Unsafe)),
        }
    }

    pub(super) fn prove(&self, batch: &Batch) -> Result<Progress, Objection> {
        if !batch.fixes().all(|fix| fix.is_certain) {
            return Err(Risk::Guess.into());
        }
        if let Some(document) = self.options.dialect.document() {
            return Ok(documents::prove(document, self.parsed, self.options, self.findings, batch)?);
        }
        self.forbid_plain_grants(batch)?;
        self.follow(self.parsed, batch, Trail::default())
    }

    /// Makes one batch of fixes, and then those of the faults that it brings to light.
    fn follow(&self, old: &Parsed, batch: &Batch, mut trail: Trail) -> Result<Progress, Objection> {
        if trail.passes == MAX_PASSES {
            return Err(Risk::Unproved.into());
        }
        let text = batch.apply(old).ok_or(Risk::Unproved)?;
        let parsed = self.options.parse(&text).map_err(|_| Risk::Unproved)?;
        self.forbid_losses(old, batch, &parsed)?;
        trail.passes += 1;
        trail.applied += batch.findings.len();
        if batch.findings.iter().any(|finding| is_syntax(finding)) {
            trail.touched.add(&batch.splices(), &text);
        }
        let findings = diagnose(&parsed, self.options);
        let mut open: Vec<&Diagnostic> = findings.iter().collect();
        if let Ok(tree) = &parsed.tree {
            let touched = std::mem::take(&mut trail.touched);
            self.forbid_grants_on(&touched, tree)?;
            let baseline = self.original().unwrap_or_else(|| {
                let untouched = findings.iter().filter(|finding| !touched.holds(finding.span));
                trail.first_parsed.get_or_insert_with(|| Baseline::of(tree, self.options, untouched))
            });
            open = baseline.open_faults(tree, &findings);
            if open.is_empty() {
                self.forbid_grants(&baseline.data, tree)?;
                return Ok(Progress { text: text.clone(), applied: trail.applied });
            }
        }
        require_certain_fixes(&parsed, &open)?;
        let next = Batch::take(&parsed, &mut open).ok_or(Risk::StillBroken)?;
        self.follow(&parsed, &next, trail)
    }

    fn original(&self) -> Option<&Baseline> {
        let read = || Some(Baseline::of(self.parsed.tree.as_ref().ok()?, self.options, self.findings.iter()));
        self.baseline.get_or_init(read).as_ref()
    }

    /// Most fixes that grant move a value to where it counts. That shows in the value alone, and saves making the fix.
    fn forbid_plain_grants(&self, batch: &Batch) -> Result<(), Objection> {
        let Ok(tree) = &self.parsed.tree else { return Ok(()) };
        let effective = self.options.effective(Some(tree));
        let mut keys = Vec::new();
        // A release that refuses the file for a duplicate has read neither of its values, so each counts as new.
        for finding in batch.findings.iter().filter(|finding| finding.stops_loading && !is_syntax(finding)) {
            let key = key_of(tree, finding);
            let written = tree.root().find(&key).map_or(Value::Null, Node::value);
            let new = key.iter().rev().fold(written, |value, step| match step.name() {
                Some(name) => Value::map([(name, value)]),
                None => Value::List(vec![value]),
            });
            keys.extend(grants::between(&self.options.dialect, &effective, &Value::Null, &new));
        }
        for operation in batch.fixes().flat_map(Fix::operations) {
            let Operation::Insert { map, path, value } = operation else { continue };
            let key = inserted_key(tree.node(*map), path);
            let old = tree.root().find(&key).map(Node::value);
            if grants::by_mark(&effective, &key, old.as_ref(), &value.value(tree)) {
                keys.push(key);
            }
        }
        forbid(Risk::Grants, keys)
    }

    fn forbid_losses(&self, old: &Parsed, batch: &Batch, new: &Parsed) -> Result<(), Objection> {
        let keeps_text = match (&old.tree, &new.tree) {
            (Err(_), _) => losses::keeps_words(old.source, &batch.splices()),
            (Ok(_), Err(_)) => return Err(Risk::Unproved.into()),
            (Ok(old), Ok(new)) => {
                // With `--keep`, the user has chosen which of two values is to go.
                if self.options.keep.is_none() || old.duplicates().next().is_none() {
                    forbid(Risk::Loses, losses::lost_values(old, new))?;
                }
                losses::keeps_comments(old, new)
            }
        };
        if keeps_text { Ok(()) } else { Err(Risk::Loses.into()) }
    }

    /// Nothing says what a file that did not load allowed, so each entry that its repairs touch counts as new.
    fn forbid_grants_on(&self, touched: &TouchedLines, tree: &Tree) -> Result<(), Objection> {
        if touched.is_empty() {
            return Ok(());
        }
        let effective = self.options.effective(Some(tree));
        let (old, new) = (touched.data_without(tree.root()), tree.root().value());
        forbid(Risk::Grants, grants::between(&self.options.dialect, &effective, &old, &new))
    }

    fn forbid_grants(&self, old: &Data, new_tree: &Tree) -> Result<(), Objection> {
        let effective = self.options.effective(Some(new_tree));
        let new = Data::of(new_tree, &effective);
        let mut keys = grants::between(&self.options.dialect, &effective, &old.written, &new.written);
        if keys.is_empty() {
            keys = grants::between(&self.options.dialect, &effective, &old.resolved, &new.resolved);
        }
        forbid(Risk::Grants, keys)
    }
}

/// A fix must grant nothing in either form. Removing an empty key can bring its alias to life, which only the resolved
/// form shows. And what the overlay pins here counts on another machine, which only the written form shows.
struct Data {
    written: Value,
    resolved: Value,
}

impl Data {
    fn of(tree: &Tree, effective: &Effective) -> Data {
        let root = effective.root();
        // Without a catalogue, nothing is known to grant.
        if root.spec.is_none() {
            return Data { written: Value::Null, resolved: Value::Null };
        }
        let resolved = root.written_value().unwrap_or(Value::Null);
        Data { written: tree.root().value(), resolved }
    }
}

/// Each fault that is open must have a fix that is no guess.
fn require_certain_fixes(parsed: &Parsed, open: &[&Diagnostic]) -> Result<(), Objection> {
    let unsettled: Vec<&Diagnostic> = open.iter().copied().filter(|fault| !fault.has_certain_fix()).collect();
    match &parsed.tree {
        _ if unsettled.is_empty() => Ok(()),
        Ok(tree) if !unsettled.iter().any(|fault| is_syntax(fault)) => {
            forbid(Risk::AddsError, unsettled.iter().map(|fault| key_of(tree, fault)).collect())
        }
        _ => Err(Risk::StillBroken.into()),
    }
}

/// What a file held, and what was wrong with it, before the fixes.
struct Baseline {
    data: Data,
    faults: FxHashMap<Fault, usize>,
}

/// What stays the same about a finding when the text around it is edited: its rule, and the names that lead to it.
type Fault = (&'static str, Vec<Step>);

impl Baseline {
    fn of<'f>(tree: &Tree, options: &Options, findings: impl Iterator<Item = &'f Diagnostic>) -> Baseline {
        let mut faults = FxHashMap::default();
        for finding in findings.filter(|finding| is_fault(finding) && !is_syntax(finding)) {
            *faults.entry(fault(tree, finding)).or_default() += 1;
        }
        Baseline { data: Data::of(tree, &options.effective(Some(tree))), faults }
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

pub(super) fn is_syntax(finding: &Diagnostic) -> bool {
    finding.rule.name == syntax::RULE.name
}

fn fault(tree: &Tree, finding: &Diagnostic) -> Fault {
    let node = tree.node_before(finding.span.start);
    (finding.rule.name, node.map(losses::names_of).unwrap_or_default())
}

pub(super) fn key_of(tree: &Tree, finding: &Diagnostic) -> KeyPath {
    tree.node_before(finding.span.start).map(Node::path).unwrap_or_default()
}

/// Where an insertion of `path` into `map` puts its value.
pub(super) fn inserted_key(map: Node, path: &[MapKey]) -> KeyPath {
    let mut key = map.path();
    key.0.extend(path.iter().map(|name| Step::Name(name.name())));
    key
}
