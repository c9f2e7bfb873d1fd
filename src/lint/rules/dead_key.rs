use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::yaml::Value;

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
    if field.node.is_empty() || field.spec.default_value().is_some_and(|default| field.spells(&default)) {
        return None;
    }
    let predicate = match field.spec.status_since() {
        Some(_) => format!("has no effect, since {} no longer reads it", cx.reader()),
        None => format!("has no effect, since {} never reads it", cx.reader()),
    };
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.label("never read").help(advice).fix(invert(field)))
}

/// `disabled: true` as `enabled: false`, where the catalogue has such a key.
fn invert(field: &Field) -> Option<Fix> {
    if field.name() != "disabled" {
        return None;
    }
    let is_enabled = !field.node.as_bool()?;
    let insert = field.parent?.insertion("enabled", Value::Bool(is_enabled).into())?;
    let operations = vec![insert, Operation::Retract(field.written.id())];
    Some(Fix::new(format!("Write `enabled: {is_enabled}`"), operations).certain())
}
