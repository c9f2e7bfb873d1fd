//! Sizes of the context window, and the share of it at which compression starts.

use super::{doubtful, filled, is_set, text_of};
use crate::catalog::Quirk;
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix};
use crate::model::provider::sections;
use crate::yaml::MapKey;

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    if !cx.release.has(Quirk::ContextWindowHasFloors) {
        return Vec::new();
    }
    Vec::from_iter(root.get("model").and_then(|model| size_of_provider(cx, root, &model)))
}

/// Of a provider's entry, only the sizes under `models` reach the agent.
fn size_of_provider<'t>(cx: &Context<'t>, root: &Field<'_, 't>, model: &Field<'_, 't>) -> Option<Diagnostic> {
    let holders = ["providers", "custom_providers"].map(|name| filled(root, name));
    if holders.iter().all(Option::is_none) || model.ancestry().any(|map| is_set(map.node, "context_length")) {
        return None;
    }
    let selected = sections::selected_entry(&cx.effective.at(&["model"]))?
        .in_config()
        .map(|entry| entry.value())
        .filter(|entry| is_set(*entry, "context_length"))?;
    let mut entries = holders.iter().flatten().flat_map(|holder| holder.entries().chain(holder.items()));
    let entry = entries.find(|entry| entry.node.id() == selected.id())?;
    let size = entry.get("context_length").filter(|_| !is_set(selected, "models"))?;
    let name = Some(text_of(model.node, "default")).filter(|name| !name.is_empty())?;
    let path = ["models", name, "context_length"].map(MapKey::from).to_vec();
    let insert = Operation::Insert { map: selected.id(), path, value: size.node.value().into() };
    let fix = Fix::new("Move it to `models`", vec![insert, Operation::Retract(size.written.id())]);
    let finding = doubtful(&size, "does not reach the agent, so the size of the window is detected instead");
    Some(
        finding
            .help("write it for each model, as `models.NAME.context_length`")
            .fix(selected.entry("models").is_none().then_some(fix)),
    )
}
