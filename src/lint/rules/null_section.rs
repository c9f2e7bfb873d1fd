use crate::catalog::{Shapes, Traits};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Safety, Severity};

pub static RULE: Rule = Rule {
    name: "null-section",
    summary: "A key is left empty, and a reader fails on that.",
    explanation: "A section whose entries are all deleted or commented out is null. Most of Hermes copes, but some of \
its readers take the raw file and raise, or turn the null into the text `None`. Only the keys where that happens are reported. In a file from a later \
release, which may have mended the reader, it is a warning.

The fix removes the key and keeps its comments.",
    bad: "display:\n  # compact: true\ntimezone: UTC\n",
    good: "timezone: UTC\n",
};

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let is_void = field.node.is_null() || field.spec.shapes == Shapes::MAP;
    if !is_void || !field.has(Traits::NULL_CRASHES) {
        return None;
    }
    let predicate =
        format!("is empty, and {} fails on that where it expects {}", cx.reader(), field.spec.expectation());
    Some(report(cx, field, &predicate))
}

pub fn report(cx: &Context, field: &Field, predicate: &str) -> Diagnostic {
    let fix = Fix::data(Safety::Safe, "Remove the empty key", vec![Operation::Retract(field.written.id())]);
    field
        .finding_at_key(&RULE, Severity::error_if(!cx.newer), predicate)
        .help("remove the key, or give it a value")
        .fix(fix)
}
