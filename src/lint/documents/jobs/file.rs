//! What keeps the scheduler from reading the list of jobs (`load_jobs`).

use super::opening;
use crate::catalog::Quirk;
use crate::lint::documents::DocumentContext;
use crate::lint::rules::{syntax, unknown_key, wrong_type};
use crate::lint::{Diagnostic, Severity};
use crate::model::jobs;
use crate::model::json::{Json, SyntaxError};

const SHAPE: &str = "write `{\"jobs\": [...]}`, with an object for each job";

pub fn unreadable(error: &SyntaxError) -> Diagnostic {
    let message = format!("Hermes cannot load this JSON ({}), so no job runs", error.reason);
    Diagnostic::new(&syntax::RULE, Severity::Error, error.span, message)
        .help("JSON takes double quotes, no comments and no comma after the last item")
}

pub fn check(cx: &mut DocumentContext, root: &Json) {
    let misshapen = |value: &Json, what: String| {
        let message = format!("{what}, so no job runs");
        Diagnostic::new(&wrong_type::RULE, Severity::Error, opening(value.span), message).help(SHAPE)
    };
    let list = root.get("jobs").unwrap_or(root);
    let finding = match jobs::listed(root) {
        None if list.is_truthy() => Some(misshapen(list, format!("the list of jobs is {}", list.kind()))),
        None => None,
        Some(_) if root.is_object() && root.get("jobs").is_none() => without_list(cx, root),
        Some(_) if list.is_object() && list.is_truthy() && cx.release.has(Quirk::JobsMustBeAList) => {
            let note =
                cx.release.accepted_note(Quirk::JobsMustBeAList.range().until.filter(|&it| it <= cx.release.newest()));
            Some(misshapen(list, format!("`jobs` is an object and not a list{note}")))
        }
        Some(all) => {
            let stray = all.iter().find(|job| !job.0.is_object()).filter(|_| cx.release.has(Quirk::StrayJobStopsAll));
            stray.map(|job| {
                misshapen(job.0, format!("an item of `jobs` is {}, which stops the scheduler", job.0.kind()))
            })
        }
    };
    cx.report(finding);
    super::fields::repeated(cx, root);
}

fn without_list(cx: &DocumentContext, root: &Json) -> Option<Diagnostic> {
    let holds_jobs = |value: &Json| value.items().iter().chain([value]).any(|job| job.get("schedule").is_some());
    let member = root.members().iter().find(|member| member.key == "schedule" || holds_jobs(&member.value))?;
    let message = format!("Hermes reads only `jobs` here and not `{}`, so no job runs", cx.show_name(&member.key));
    Some(Diagnostic::new(&unknown_key::RULE, Severity::Error, member.key_span, message).help(SHAPE))
}
