use super::reshape;
use crate::catalog::{Key, Shapes, Traits};
use crate::lint::context::{Context, Field};
use crate::lint::judge::{Misfit, Reader, boolean_word};
use crate::lint::{Diagnostic, Fix, Rule, Severity, closest, interpret};
use crate::model::variables;
use crate::yaml::{Kind, Type, Value};

pub static RULE: Rule = Rule {
    name: "wrong-type",
    summary: "A value has a shape that its key's reader cannot use.",
    explanation: "A string where a list is read, a mapping where a list is, `200K` for a number: the reader drops the \
value, raises, or takes it apart in a way that nobody meant. What a key takes comes from the code that reads it, so a \
form that works, such as a quoted number for many keys, is not reported. A value that is converted with a doubtful \
result, such as `0.5` for a whole number, is a warning.

The fix is a guess unless only quotes or a dash are missing or too many.",
    bad: "custom_providers:\n  name: lab\n  base_url: https://llm.example.com/v1\n",
    good: "custom_providers:\n  - name: lab\n    base_url: https://llm.example.com/v1\n",
};

pub fn check_collection(cx: &Context, field: &Field) -> Option<Diagnostic> {
    // An empty collection of the wrong kind reads as unset, but in place of a section it wipes out the defaults.
    let has_defaults =
        || field.spec.shapes == Shapes::MAP && field.spec.default.is_none() && field.spec.default_value().is_some();
    if field.node.is_empty() && !(field.name() == field.section() && has_defaults()) {
        return None;
    }
    if field.name() == "disabled_toolsets" && field.node.kind() == Kind::Map {
        let finding =
            field.finding(&RULE, Severity::Warning, "is a mapping, so each key is disabled whatever its value");
        return Some(finding.help("write a list").fix(reshape::fix(field)));
    }
    let noun = if field.node.kind() == Kind::Map { "a mapping" } else { "a list" };
    Some(describe(cx, field, Severity::Error, noun).fix(reshape::fix(field)))
}

pub fn check_scalar(cx: &Context, field: &Field, misfit: Misfit) -> Diagnostic {
    let shown = cx.show(field.node);
    let what = match field.node.kind() {
        Kind::Scalar(Type::Bool) => format!("the boolean {shown}"),
        Kind::Scalar(Type::Int | Type::Float) => format!("the number {shown}"),
        Kind::Scalar(Type::Timestamp) => format!("the date {shown}"),
        _ if variables::has_reference(field.node.text()) => {
            format!("{shown}, which stays a string when it is expanded")
        }
        _ => format!("the string {shown}"),
    };
    // `section: false` is ignored, but that shows only if the section is on by default.
    let stays_off = field.node.as_bool() == Some(false)
        && field.spec.named("enabled").is_some_and(|key| key.default == Some("false"));
    let finding = describe(cx, field, Severity::error_if(misfit == Misfit::Type && !stays_off), &what);
    if lacks_quotes(field) { finding.help("put it in quotes") } else { finding }.fix(convert(field))
}

fn lacks_quotes(field: &Field) -> bool {
    // In a variable or a header, `true` is meant as that word.
    let is_free_text = || field.parent.is_some_and(|parent| parent.spec.named(field.name()).is_none());
    field.spec.shapes.contains(Shapes::STRING_ONLY) && (field.node.as_bool().is_none() || is_free_text())
}

/// A key that takes a list or one item, and is given several in one string.
pub fn check_joined(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let shapes = field.spec.shapes;
    if !shapes.contains(Shapes::LIST) || shapes.contains(Shapes::CSV) || field.spec.item.is_none() {
        return None;
    }
    let names = interpret::names(field.node.as_str()?).filter(|_| field.spec.is_catalogued())?;
    let predicate = format!("is not split at its commas, so {} is read as one item", cx.show(field.node));
    let fix = field.rewrite("Write a list", Value::List(names));
    Some(field.finding(&RULE, Severity::Warning, predicate).help("write a list").fix(fix))
}

fn describe(cx: &Context, field: &Field, severity: Severity, what: &str) -> Diagnostic {
    let expectation = field.spec.expectation();
    let otherwise = match severity {
        _ if field.spec.shapes == Shapes::BOOL && field.node.as_str().is_some() => "it counts as true".to_owned(),
        Severity::Error => format!("{} ignores it or fails on it", cx.reader()),
        Severity::Warning => "it may not do what is meant".to_owned(),
    };
    let outcome = if severity == Severity::Error { field.consequence(&otherwise) } else { format!(", so {otherwise}") };
    field
        .finding(&RULE, severity, format!("takes {expectation} but is {what}{outcome}"))
        .help(format!("write {expectation}"))
}

fn convert(field: &Field) -> Option<Fix> {
    let (text, shapes) = (field.node.text(), field.spec.shapes);
    let is_string = field.node.as_str().is_some();
    if variables::has_reference(text) && !shapes.intersects(Shapes::COLLECTION) {
        None
    } else if lacks_quotes(field) {
        Some(field.rewrite("Quote it", text.into()).certain())
    } else if matches!(text, "null" | "None") && !field.has(Traits::NULL_CRASHES) {
        Some(field.rewrite("Write null", Value::Null))
    } else if shapes.intersects(Shapes::NUMERIC) {
        let (number, certain) = interpret::number(text, shapes)
            .or_else(|| Some((interpret::quantity(text, field.name(), &field.spec)?, false)))
            .filter(|_| is_string)?;
        Some(field.rewrite("Write a plain number", number).certain_if(certain))
    } else if shapes.intersects(Shapes::BOOLEAN) {
        let word = ["enabled", "disabled", "true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(text));
        let word = word.or_else(|| closest(text, ["enabled", "disabled", "true", "false"])).unwrap_or(text);
        let flag = boolean_word(word)
            .or(["y", "enabled"].contains(&word).then_some(true))
            .or(["n", "disabled"].contains(&word).then_some(false))?;
        Some(field.rewrite(format!("Write {flag}"), Value::Bool(flag)))
    } else if shapes.contains(Shapes::LIST)
        && field.spec.item.is_none_or(|item| Reader::new(item).could_take(field.node))
    {
        let items = interpret::items(text, &field.spec);
        let certain = items.len() > 1 || !text.contains([',', ' ', '\n']);
        let list = Value::List(if certain { items } else { guessed_items(field).unwrap_or(items) });
        field.node.as_bool().is_none().then(|| field.rewrite("Write a list", list).certain_if(certain))
    } else {
        Some(field.rewrite("Write a mapping", expand(field)?))
    }
}

/// Arguments are written with spaces between them, and names with commas.
fn guessed_items(field: &Field) -> Option<Vec<Value>> {
    let text = field.node.text();
    match field.name().ends_with("args") {
        true => (!text.contains(['"', '\''])).then(|| text.split_whitespace().map(Value::from).collect()),
        false => interpret::names(text),
    }
}

/// The mapping that a scalar is short for.
fn expand(field: &Field) -> Option<Value> {
    let (text, value) = (field.node.text(), field.node.value());
    let pair = text.split_once([':', '=', '：']).map(|(name, rest)| (name.trim(), rest.trim()));
    if let Some((name, rest)) = pair.filter(|(name, rest)| field.spec.named(name).is_some() && !rest.contains(' ')) {
        return Some(Value::map([(name, Value::from_json_text(rest).unwrap_or(rest.into()))]));
    }
    if field.spec.any_child.is_some_and(|any| any.shapes.intersects(Shapes::TEXT) && any.values.is_empty()) {
        let is_name = |name: &str| name.chars().all(|char| char.is_alphanumeric() || "-_".contains(char));
        let (name, rest) =
            pair.filter(|(name, rest)| is_name(name) && !rest.contains(['=', ',']) && !rest.starts_with("//"))?;
        return Some(Value::map([(name, rest.into())]));
    }
    let takes = |name: &&str| {
        field.spec.named(name).is_some_and(|key| key.is_read() && Reader::new(key).could_take(field.node))
    };
    if matches!(text, "enabled" | "disabled") && field.spec.named("enabled").is_some_and(Key::is_read) {
        return Some(Value::map([("enabled", Value::Bool(text == "enabled"))]));
    }
    let name = match field.node.as_bool() {
        Some(_) => ["enabled"].into_iter().chain(field.spec.shorthand).find(takes)?,
        None => text.contains("://").then_some("url").into_iter().chain(field.spec.shorthand).find(takes)?,
    };
    let required = |name| field.spec.named(name).is_some_and(|key: &Key| key.traits.contains(Traits::REQUIRED));
    Some(match name {
        "command" if required("type") && text.starts_with('/') && !text[1..].contains('/') => {
            Value::map([("type", "alias".into()), ("target", value)])
        }
        "command" if required("type") => Value::map([("type", "exec".into()), (name, value)]),
        "chat_id" if required("platform") => {
            Value::map([("platform", field.parent?.name().into()), (name, text.into())])
        }
        _ => Value::map([(name, value)]),
    })
}
