//! The gate for a file that is not YAML. Its fixes are splices, and there is no tree to compare.

use rustc_hash::FxHashMap;

use super::Progress;
use super::batch::Batch;
use crate::lint::{Diagnostic, Options, Risk, Severity, diagnose};
use crate::model::Document;
use crate::yaml::Parsed;

pub fn prove(
    document: Document,
    old: &Parsed,
    options: &Options,
    findings: &[Diagnostic],
    batch: &Batch,
) -> Result<Progress, Risk> {
    let text = batch.apply(old).ok_or(Risk::Unproved)?;
    if let Some(risk) = harm(document, old.source, &text, options) {
        return Err(risk);
    }
    let (before, after) = (errors(findings), errors(&diagnose(&Parsed::not_yaml(&text), options)));
    if after.iter().any(|(rule, count)| before.get(rule).is_none_or(|known| count > known)) {
        return Err(Risk::AddsError);
    }
    Ok(Progress { text, applied: batch.findings.len() })
}

fn harm(document: Document, old: &str, new: &str, options: &Options) -> Option<Risk> {
    match document {
        Document::Dotenv => super::dotenv::harm(old, new, options),
        // A repair here sets a job running, or puts instructions before the model.
        _ => Some(Risk::Grants),
    }
}

fn errors(findings: &[Diagnostic]) -> FxHashMap<&'static str, usize> {
    let mut counts = FxHashMap::default();
    for finding in findings.iter().filter(|finding| finding.severity == Severity::Error) {
        *counts.entry(finding.rule.name).or_default() += 1;
    }
    counts
}
