//! Which shell hooks the user has approved (`_is_allowlisted`, `_resolve_effective_accept`).

use super::Effective;
use super::json::{Json, SyntaxError, Tolerance};
use super::platform::is_true;
use crate::catalog::{Quirk, Release};
use crate::text::Span;

pub struct Approval<'j> {
    pub event: &'j str,
    pub command: &'j str,
    pub span: Span,
}

/// Why Hermes finds no approval in the file, or in a part of it.
pub enum Misshapen {
    File(Span),
    Entry(Span),
}

pub fn parse(source: &str, release: Release) -> Result<Json, SyntaxError> {
    Json::parse(source, Tolerance { bom: !release.has(Quirk::ConsentTakesNoBom), control_characters: false })
}

pub fn approvals(root: &Json) -> Vec<Result<Approval<'_>, Misshapen>> {
    match root.get("approvals") {
        Some(list) if list.is_array() => {
            list.items().iter().map(|entry| approval(entry).ok_or(Misshapen::Entry(entry.span))).collect()
        }
        other => {
            let misshapen = Some(other.unwrap_or(root)).filter(|value| value.is_truthy());
            Vec::from_iter(misshapen.map(|value| Err(Misshapen::File(value.span))))
        }
    }
}

fn approval(entry: &Json) -> Option<Approval<'_>> {
    let command = entry.get("command")?;
    Some(Approval { event: entry.get("event")?.as_str()?, command: command.as_str()?, span: command.span })
}

impl Effective<'_> {
    pub fn accepts_any_hook(&self) -> bool {
        is_true(&self.at(&["hooks_auto_accept"]).text())
            || self.variable("HERMES_ACCEPT_HOOKS").is_some_and(|value| is_true(&value))
    }
}
