//! A key under its second name, beside the first.

use super::{RULE, removal};
use crate::catalog::Quirk;
use crate::catalog::Status;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::{Kind, Node};

/// The first is merged with its main key, and the second wins over it.
const NEVER_OVERRIDDEN: [&str; 2] = ["platforms", "write_sessions_json"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let sections = ["model", "gateway"].map(|name| root.get(name));
    let fields = root.entries().chain(sections.iter().flatten().flat_map(Field::entries));
    fields.filter_map(|field| overridden(cx, &field)).collect()
}

fn overridden(cx: &Context, alias: &Field) -> Option<Diagnostic> {
    let Status::AliasOf(path) = alias.spec.status else { return None };
    if alias.node.is_empty() || !alias.spec.is_catalogued() || NEVER_OVERRIDDEN.contains(&alias.name()) {
        return None;
    }
    let (section, name) = path.split_once('.').unwrap_or(("", path));
    let root = alias.ancestry().last()?;
    let holder = if section.is_empty() { Some(*root) } else { root.get(section) }?;
    let main = holder.get(name)?;
    // The gateway takes the root key as soon as it is there, while an empty key of the model gives way.
    let wins = !main.node.is_empty() || (alias.section() == "gateway" && !main.node.is_null());
    if !wins || repeats(alias.node, main.node) {
        return None;
    }
    let severity =
        Severity::error_if(alias.node.kind() == Kind::Map && cx.release.has(Quirk::RootSectionReplacesAlias));
    let finding = alias
        .finding_at_key(&RULE, severity, format!("is ignored, because `{path}` is set too and wins"))
        .related(main.key_span(), "this is what is read");
    Some(match main.node.is_empty() {
        true => finding.help(format!("remove the empty `{path}`")).fix(removal(&main)),
        false => finding.help(format!("put what you mean in `{path}`, and remove this one")),
    })
}

fn repeats(alias: Node, main: Node) -> bool {
    match alias.kind() {
        Kind::Map => alias.entries().all(|own| main.get(own.name()).is_some_and(|it| it.value() == own.value.value())),
        _ => alias.value() == main.value(),
    }
}
