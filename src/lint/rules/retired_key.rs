use super::misplaced_key;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::yaml::{MapKey, Node, Value};

pub static RULE: Rule = Rule {
    name: "retired-key",
    summary: "An earlier Hermes read this key or toolset, and today's does not.",
    explanation: "Hermes migrates a config on `hermes update`, never when it loads one. A key that has moved, and holds \
a setting that the new place lacks, is an error, and the fix moves it. All other leftovers do no harm, and are summed \
up in one warning a file; `--unsafe` removes them.",
    bad: "compression:\n  summary_model: vendor/small\n",
    good: "auxiliary:\n  compression:\n    model: vendor/small\n",
};

pub fn check_moved(cx: &Context, field: &Field, pattern: &str) -> Option<Diagnostic> {
    let destination = misplaced_key::listed_destination(field, pattern);
    let default = cx.catalog()?.find(&destination).and_then(|spec| spec.default_value());
    let is_setting = |node: Node| !node.is_empty() && Some(node.value()) != default;
    // The migration drops a limit on background subagents unless it is above the default of its successor.
    let is_dropped = field.name() == "max_async_children" && matches!(field.node.value(), Value::Int(..=3));
    if !is_setting(field.node) || is_dropped || cx.tree.root().find(&destination).is_some_and(is_setting) {
        return Some(leftover(field));
    }
    let since = field.spec.version.map_or(String::new(), |version| format!(" with config version {version}"));
    let predicate = format!("moved to `{}`{since}, and is no longer read here", secret::scrub_path(&destination));
    Some(misplaced_key::relocation(
        cx,
        field,
        &destination,
        true,
        field.finding_at_key(&RULE, Severity::Error, predicate),
    ))
}

/// A key or a toolset that does no harm where it is.
pub fn leftover(field: &Field) -> Diagnostic {
    if let Some(finding) = lost_approval(field) {
        return finding;
    }
    let subject =
        if field.key.is_some() { String::new() } else { format!("names the toolset `{}`, which ", field.node.text()) };
    let finding = field.finding_at_key(
        &RULE,
        Severity::Warning,
        subject + "is left over from an earlier release, and no longer read",
    );
    // An emptied list of toolsets would go too, and the platform would get all of them.
    let is_retired = |item: Node| toolsets::find(item.text()).is_some_and(|it| it.kind == ToolsetKind::Retired);
    let is_first = field.key.is_none() && field.written.index() == 0;
    let is_needed = is_first && field.parent.is_some_and(|list| list.node.items().all(is_retired));
    let fix = (!is_needed).then(|| Fix::new("Remove it", vec![Operation::Retract(field.written.id())]));
    finding.label("retired").help("leftovers do no harm, and can be removed").fix(fix)
}

/// The one leftover that still asks for something: its successor is a boolean, so it cannot simply move.
fn lost_approval(field: &Field) -> Option<Diagnostic> {
    let section = field.parent.filter(|_| field.name() == "write_mode" && field.node.text() == "approve")?;
    let path = vec![MapKey::from("write_approval")];
    let insert = Operation::Insert { map: section.node.id(), path, value: Value::Bool(true).into() };
    let fix = Fix::new("Write `write_approval: true`", vec![insert, Operation::Retract(field.written.id())]).certain();
    section.node.entry("write_approval").is_none().then(|| {
        let finding = field.finding_at_key(&RULE, Severity::Error, "is no longer read, so writes need no approval");
        finding.help("write `write_approval: true` in its place").fix(fix)
    })
}
