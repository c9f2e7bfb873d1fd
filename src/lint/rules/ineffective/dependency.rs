//! The finding for a key whose switch lacks the value that it needs.

use super::helpers::{at_dotted, chosen, suggest_switch};
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::Setting;
use crate::model::dependencies::{Dependency, Needs};
use crate::yaml::Value;

/// `is_off` is asked about the switch and the value that it needs, which is null where any will do.
pub fn check(
    cx: &Context,
    rule: &'static Rule,
    (detail, switch_path, needs, outcome): Dependency,
    is_off: impl Fn(&Setting, &Value) -> bool,
) -> Option<Diagnostic> {
    cx.tree.root().entry(detail.split('.').next()?)?;
    let detail = at_dotted(cx.effective, detail);
    let field = chosen(cx, &detail)?;
    let switch = at_dotted(cx.effective, switch_path);
    let needed = match needs {
        Needs::True => Value::Bool(true),
        Needs::Word(word) => word.into(),
        Needs::AnyValue => Value::Null,
    };
    if !is_off(&switch, &needed) {
        return None;
    }
    let is_beside = detail.path.split_last()?.1 == switch.path.split_last()?.1;
    let name = if is_beside { switch.name() } else { switch_path };
    let setting = match &needed {
        Value::Null => format!("`{name}`"),
        value => format!("`{name}: {}`", value.to_python_text().to_lowercase()),
    };
    let finding = field.finding_at_key(rule, Severity::Warning, format!("needs {setting}, and without it {outcome}"));
    Some(match is_beside && needed != Value::Null {
        true => suggest_switch(cx, finding, &field, &switch, needed),
        false => finding.help(format!("set {setting}, or remove this key")),
    })
}
