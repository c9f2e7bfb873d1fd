//! The rules for `cron/jobs.json`. Hermes rewrites that file as it runs, so few findings come with a fix.

pub mod blocked_job;
mod fields;
mod file;
pub mod incomplete_job;
pub mod mistimed_job;
mod script;
pub mod undelivered_job;

use super::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::jobs::{self, Job};
use crate::text::{Span, Splice};

pub fn check(cx: &mut DocumentContext) {
    let root = match jobs::parse(cx.source) {
        Ok(root) => root,
        Err(error) => return cx.report(file::unreadable(&error)),
    };
    file::check(cx, &root);
    let all = jobs::listed(&root).unwrap_or_default();
    mistimed_job::check_ids(cx, &all);
    let ids = incomplete_job::Ids::of(&all);
    let mut routes = None;
    for &job in &all {
        cx.report(mistimed_job::half_paused(cx, job));
        if !job.is_active(cx.release) {
            continue;
        }
        // A misspelt field explains why the right one is missing.
        let misspelt = fields::check(cx, job);
        if !misspelt.contains(&"schedule") {
            mistimed_job::check(cx, job);
        }
        incomplete_job::check(cx, job, &ids, &misspelt);
        blocked_job::check(cx, job);
        undelivered_job::check(cx, job, &mut routes);
    }
}

/// A finding whose message begins with the job's name.
fn finding(
    cx: &DocumentContext,
    job: Job,
    rule: &'static Rule,
    severity: Severity,
    span: Span,
    predicate: impl AsRef<str>,
) -> Diagnostic {
    let subject = match job.text("name").or_else(|| job.id()) {
        Some((name, _)) => format!("the job `{}`", cx.show_name(name)),
        None => "this job".to_owned(),
    };
    Diagnostic::new(rule, severity, span, format!("{subject} {}", predicate.as_ref()))
}

/// Where to report what an object lacks.
fn opening(span: Span) -> Span {
    Span::new(span.start, span.start + 1)
}

fn writing(title: &str, span: Span, value: serde_json::Value) -> Fix {
    Fix::new(title, vec![Splice::replace(span, value.to_string())]).certain()
}
