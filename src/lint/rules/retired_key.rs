use super::misplaced_key;
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::hermes_keys::HermesKeys;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::yaml::{Node, Value};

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
    let default = cx.spec_at(&destination).and_then(|spec| spec.default_value());
    let is_setting = |node: Node| !node.is_empty() && Some(node.value()) != default;
    let is_dropped = HermesKeys::of(cx).is_some_and(|hermes| hermes.migration_drops(field));
    if !is_setting(field.node) || is_dropped || cx.tree.root().find(&destination).is_some_and(is_setting) {
        return Some(leftover(field));
    }
    let since = field.spec.version.map_or(String::new(), |version| format!(" with config version {version}"));
    let predicate = format!("moved to `{}`{since}, and is no longer read here", secret::scrub_path(&destination));
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    Some(misplaced_key::relocation(cx, field, &destination, true, finding))
}

pub fn check_retired(field: &Field) -> Diagnostic {
    replaced_by_switch(field).unwrap_or_else(|| leftover(field))
}

/// A value that still asks for something. Its successor is a boolean, so it cannot simply move.
fn replaced_by_switch(field: &Field) -> Option<Diagnostic> {
    let &(_, switch) = field.spec.replaced_by.iter().find(|(value, _)| *value == field.node.text())?;
    let insert = field.parent?.insertion(switch, Value::Bool(true).into())?;
    let fix = Fix::new(format!("Write `{switch}: true`"), vec![insert, Operation::Retract(field.written.id())]);
    let predicate = format!("is no longer read{}", field.consequence("it has no effect"));
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    Some(finding.help(format!("write `{switch}: true` in its place")).fix(fix.certain()))
}

/// A key that does no harm where it is.
pub fn leftover(field: &Field) -> Diagnostic {
    let predicate = "is left over from an earlier release, and no longer read";
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    let finding = finding.label("retired").help("leftovers do no harm, and can be removed");
    finding.fix(Fix::new("Remove it", vec![Operation::Retract(field.written.id())]))
}
