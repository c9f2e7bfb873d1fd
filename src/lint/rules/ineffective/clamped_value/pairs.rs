//! Numbers that another number bounds.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{at_dotted, chosen, number};
use crate::lint::{Diagnostic, Severity};
use crate::model::dependencies::{BOUNDED, Bound};
use crate::model::window::SHORTEST_SUMMARY_TIMEOUT;

pub fn check(cx: &mut Context) {
    for (path, bound, other, outcome) in BOUNDED {
        cx.report(beyond(cx, path, bound, other, outcome));
    }
    cx.report(stall_timeout(cx));
}

fn beyond(cx: &Context, path: &str, bound: Bound, other: &str, outcome: &str) -> Option<Diagnostic> {
    let setting = at_dotted(cx.effective, path);
    let field = chosen(cx, &setting)?;
    let other = at_dotted(cx.effective, other);
    let (own, limit) = (number(&setting)?, number(&other)?);
    let (is_beyond, side) = if bound == Bound::AtMost { (own > limit, "above") } else { (own < limit, "below") };
    // Zero turns each of these off, or is out of range.
    if !is_beyond || own <= 0.0 || limit <= 0.0 {
        return None;
    }
    let by_default = if other.origin().is_none() { " by default" } else { "" };
    let predicate = format!("is {side} `{}`, which is {limit}{by_default}, so {outcome}", other.name());
    let finding = field.finding(&RULE, Severity::Warning, predicate).help(format!("change `{}` too", other.name()));
    Some(match other.origin() {
        Some(place) => cx.relate(finding, place.value_place(), "the bound"),
        None => finding,
    })
}

fn stall_timeout(cx: &Context) -> Option<Diagnostic> {
    let setting = cx.effective.at(&["compression", "context_timeout_seconds"]);
    let field = chosen(cx, &setting).filter(|_| cx.release.has(Quirk::CompressionOutwaitsItsRequest))?;
    let request = number(&cx.effective.at(&["auxiliary", "compression", "timeout"]))?.max(SHORTEST_SUMMARY_TIMEOUT);
    number(&setting).filter(|&own| 0.0 < own && own < request)?;
    let predicate = format!("is raised to {request}, the seconds that the request for a summary may take");
    Some(field.finding(&RULE, Severity::Warning, predicate).help("remove it, or write a larger number"))
}
