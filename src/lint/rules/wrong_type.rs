use super::reshape;
use crate::catalog::{Format, Key, Shapes, Traits};
use crate::lint::context::{Context, Field};
use crate::lint::hermes_keys::HermesKeys;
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
    let lists_toolsets = field.spec.item.is_some_and(|item| item.format == Some(Format::Toolset));
    if lists_toolsets && field.has(Traits::DENIES) && field.node.kind() == Kind::Map {
        let finding =
            field.finding(&RULE, Severity::Warning, "is a mapping, so each key is disabled whatever its value");
        return Some(finding.help("write a list").fix(reshape::fix(cx, field)));
    }
    let noun = if field.node.kind() == Kind::Map { "a mapping" } else { "a list" };
    Some(describe(cx, field, Severity::Error, noun).fix(reshape::fix(cx, field)))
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
    let severity = Severity::error_if(misfit == Misfit::Type && !stays_off);
    let finding = describe(cx, field, severity, &what).fix(convert(cx, field));
    if lacks_quotes(field) { finding.help("put it in quotes") } else { finding }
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
    let names = interpret::names(field.node.as_str()?)?;
    let predicate = format!("is not split at its commas, so {} is read as one item", cx.show(field.node));
    let fix = field.rewrite("Write a list", Value::List(names));
    // Another kind of name may hold a comma.
    let names_toolsets = field.spec.item().is_some_and(|item| item.format == Some(Format::Toolset));
    Some(field.finding(&RULE, Severity::error_if(names_toolsets), predicate).help("write a list").fix(fix))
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

fn convert(cx: &Context, field: &Field) -> Option<Fix> {
    let text = field.node.text();
    let shapes = field.spec.shapes;
    if variables::has_reference(text) && !shapes.intersects(Shapes::COLLECTION) {
        return None;
    }
    if lacks_quotes(field) {
        return Some(field.rewrite("Quote it", text.into()).certain());
    }
    if matches!(text, "null" | "None") && !field.has(Traits::NULL_CRASHES) {
        return Some(field.rewrite("Write null", Value::Null));
    }
    if shapes.intersects(Shapes::NUMERIC) {
        return to_number(field);
    }
    if shapes.intersects(Shapes::BOOLEAN) {
        let flag = meant_boolean(text)?;
        return Some(field.rewrite(format!("Write {flag}"), Value::Bool(flag)));
    }
    if shapes.contains(Shapes::LIST) && field.spec.item.is_none_or(|item| Reader::new(item).could_take(field.node)) {
        return to_list(field);
    }
    Some(field.rewrite("Write a mapping", long_form(cx, field)?))
}

fn to_number(field: &Field) -> Option<Fix> {
    let text = field.node.as_str()?;
    let title = "Write a plain number";
    if let Some(number) = interpret::number(text, field.spec.shapes) {
        return Some(field.rewrite(title, number.value).certain_if(number.is_certain));
    }
    Some(field.rewrite(title, interpret::quantity(text, field.name(), &field.spec)?))
}

fn meant_boolean(text: &str) -> Option<bool> {
    const WORDS: [&str; 4] = ["enabled", "disabled", "true", "false"];
    let exact = WORDS.into_iter().find(|word| word.eq_ignore_ascii_case(text));
    match exact.or_else(|| closest(text, WORDS)).unwrap_or(text) {
        "y" | "enabled" => Some(true),
        "n" | "disabled" => Some(false),
        word => boolean_word(word),
    }
}

fn to_list(field: &Field) -> Option<Fix> {
    if field.node.as_bool().is_some() {
        return None;
    }
    let text = field.node.text();
    let items = interpret::items(text, &field.spec);
    if items.len() > 1 || !text.contains([',', ' ', '\n']) {
        return Some(field.rewrite("Write a list", Value::List(items)).certain());
    }
    Some(field.rewrite("Write a list", Value::List(guessed_items(field).unwrap_or(items))))
}

/// Arguments are written with spaces between them, and names with commas.
fn guessed_items(field: &Field) -> Option<Vec<Value>> {
    let text = field.node.text();
    if !field.has(Traits::ARGUMENTS) {
        return interpret::names(text);
    }
    if text.contains(['"', '\'']) {
        return None;
    }
    Some(text.split_whitespace().map(Value::from).collect())
}

/// The mapping that a scalar is short for.
fn long_form(cx: &Context, field: &Field) -> Option<Value> {
    let text = field.node.text();
    let pair = text.split_once([':', '=', '：']).map(|(name, rest)| (name.trim(), rest.trim()));
    if let Some((name, rest)) = pair
        && field.spec.named(name).is_some()
        && !rest.contains(' ')
    {
        return Some(Value::map([(name, Value::from_json_text(rest).unwrap_or(rest.into()))]));
    }
    if field.spec.any_child.is_some_and(|any| any.shapes.intersects(Shapes::TEXT) && any.values.is_empty()) {
        let (name, rest) = pair?;
        let is_name = name.chars().all(|char| char.is_alphanumeric() || "-_".contains(char));
        let is_one_entry = is_name && !rest.contains(['=', ',']) && !rest.starts_with("//");
        return is_one_entry.then(|| Value::map([(name, rest.into())]));
    }
    if matches!(text, "enabled" | "disabled") && field.spec.named("enabled").is_some_and(Key::is_read) {
        return Some(Value::map([("enabled", Value::Bool(text == "enabled"))]));
    }
    let name = child_meant(field)?;
    let special = HermesKeys::of(cx).and_then(|hermes| hermes.long_form(field));
    Some(special.unwrap_or_else(|| Value::map([(name, field.node.value())])))
}

/// The key of a mapping that takes the scalar which stands in the mapping's place.
fn child_meant(field: &Field) -> Option<&'static str> {
    let conventional = match field.node.as_bool() {
        Some(_) => Some("enabled"),
        None if field.node.text().contains("://") => Some("url"),
        None => None,
    };
    let takes_it = |key: &'static Key| key.is_read() && Reader::new(key).could_take(field.node);
    conventional.into_iter().chain(field.spec.shorthand).find(|name| field.spec.named(name).is_some_and(takes_it))
}
