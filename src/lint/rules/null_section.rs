use super::shifted_key::following;
use crate::catalog::{Shapes, Traits};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "null-section",
    summary: "A key is left empty, and a reader fails on that.",
    explanation: "A section whose entries are all deleted or commented out is null. Most of Hermes copes, but some of \
its readers take the raw file and raise, or turn the null into the text `None`. A few more fail on `\"\"` in place of the section. \
Only the keys where that happens are reported. In a file from a later \
release, which may have fixed the reader, it is a warning.

The fix removes the key and keeps its comments. It is a guess where the next key may be meant to be inside.",
    bad: "display:\n  # compact: true\ntimezone: UTC\n",
    good: "timezone: UTC\n",
};

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let fails = field.has(Traits::NULL_CRASHES) || (field.has(Traits::BLANK_CRASHES) && !field.node.is_null());
    let is_void = field.node.is_null() || !field.spec.shapes.intersects(Shapes::TEXT | Shapes::LIST);
    if !is_void || !fails {
        return None;
    }
    let predicate =
        format!("is empty, and {} fails on that where it expects {}", cx.reader(), field.spec.expectation());
    let finding = report(field, &predicate);
    // Removing the section would leave its keys with nowhere to go.
    let is_needed = super::shifted_key::is_followed_by_its_key(field);
    Some(if is_needed { finding.help("indent the lines below it").fix(None) } else { finding })
}

pub fn report(field: &Field, predicate: &str) -> Diagnostic {
    // An unknown key right below may be the section's own, which lost its indentation.
    let is_unknown = |key: Node| field.parent.is_some_and(|parent| parent.spec.named(key.text()).is_none());
    let is_parted = field.spec.shapes.contains(Shapes::MAP) && following(field.written).is_some_and(is_unknown);
    let fix = Fix::new("Remove the empty key", vec![Operation::Retract(field.written.id())]).certain_if(!is_parted);
    field.finding_at_key(&RULE, Severity::Error, predicate).help("remove the key, or give it a value").fix(fix)
}
