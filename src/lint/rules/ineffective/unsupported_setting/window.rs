//! In earlier releases, of a provider's entry, only the sizes under `models` reach the agent.

use super::RULE;
use crate::catalog::Quirk;
use crate::edit::Operation;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::raw_text;
use crate::lint::{Diagnostic, Fix, Severity};
use crate::model::provider::sections::selected_entry;
use crate::yaml::MapKey;

pub fn check(cx: &mut Context) {
    cx.report(size_in_entry(cx));
}

fn size_in_entry(cx: &Context) -> Option<Diagnostic> {
    let model = cx.effective.at(&["model"]);
    let entry = selected_entry(&model)?;
    let size = cx.field_at(entry.get("context_length")?)?;
    let is_given_elsewhere = model.get("context_length").is_set() || entry.get("models").is_some();
    let name = raw_text(&model.get("default"));
    if is_given_elsewhere || name.is_empty() || !cx.release.has(Quirk::EntryWindowIsUnread) {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::EntryWindowIsUnread.range().until);
    let predicate = format!("does not reach the agent, so the size of the window is detected instead{note}");
    let finding = size.finding_at_key(&RULE, Severity::Warning, predicate);
    let finding = finding.help("write it for each model, as `models.NAME.context_length`");
    let map = size.written.parent()?;
    if map.entry("models").is_some() {
        return Some(finding);
    }
    let path = ["models", name, "context_length"].map(MapKey::from).to_vec();
    let insert = Operation::Insert { map: map.id(), path, value: size.node.value().into() };
    Some(finding.fix(Fix::new("Move it to `models`", vec![insert, Operation::Retract(size.written.id())])))
}
