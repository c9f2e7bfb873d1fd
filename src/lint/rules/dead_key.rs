use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::yaml::{MapKey, Value};

pub static RULE: Rule = Rule {
    name: "dead-key",
    summary: "A key looks like a setting, but nothing reads it.",
    explanation: "Some keys are in Hermes's defaults or docs without any code behind them, and others are what people \
expect, such as `disabled: true` on an MCP server. The warning says what works instead. A key that is empty, or says \
what happens anyway, is not reported.",
    bad: "mcp_servers:\n  notes:\n    command: notes-mcp\n    disabled: true\n",
    good: "mcp_servers:\n  notes:\n    command: notes-mcp\n    enabled: false\n",
};

pub fn check(cx: &Context, field: &Field, advice: &str) -> Option<Diagnostic> {
    let is_default = |default: Value| default == field.node.value() || default.as_str() == Some(field.node.text());
    let is_bare_off = field.node.as_bool() == Some(false) && field.spec.default == Some("\"off\"");
    if field.node.is_empty() || is_bare_off || field.spec.default_value().is_some_and(is_default) {
        return None;
    }
    let finding =
        field.finding_at_key(&RULE, Severity::Warning, format!("has no effect, since {} never reads it", cx.reader()));
    Some(finding.label("never read").help(advice).fix(invert(field)))
}

/// `disabled: true` as `enabled: false`.
fn invert(field: &Field) -> Option<Fix> {
    let parent = field
        .parent
        .filter(|parent| parent.spec.named("enabled").is_some() && parent.node.entry("enabled").is_none())?;
    let value = Value::Bool(!field.node.as_bool().filter(|_| field.name() == "disabled")?).into();
    let insert = Operation::Insert { map: parent.node.id(), path: vec![MapKey::from("enabled")], value };
    Some(Fix::new("Write `enabled: false`", vec![insert, Operation::Retract(field.written.id())]).certain())
}
