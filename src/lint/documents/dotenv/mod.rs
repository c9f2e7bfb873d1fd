//! The rules for a `.env`.

mod duplicates;
pub mod encoding;
pub mod lifted_safeguard;
pub mod misread_line;
mod near_names;
mod overrides;
pub mod unread_variable;
mod values;

use super::DocumentContext;
use crate::lint::{Diagnostic, Keep, Rule, Severity};
use crate::model::dotenv::Assignment;
use crate::model::platform::is_true;
use crate::model::{Setting, Written};
use crate::text::{Span, lines};
use crate::yaml::Value;

pub fn check(cx: &mut DocumentContext, keep: Option<Keep>) {
    let Some(dotenv) = cx.home.own_dotenv() else { return };
    duplicates::check(cx, dotenv, keep);
    misread_line::check_dropped(cx, dotenv);
    let mut sound = Vec::new();
    for assignment in &dotenv.assignments {
        match misread_line::check(cx, dotenv, assignment) {
            Some(finding) => cx.report(finding),
            None if dotenv.last(&assignment.name).is_some_and(|last| last.span == assignment.span) => {
                sound.push(assignment);
            }
            None => {}
        }
    }
    // Outside a home, the names may be those of any program.
    if cx.home.folder().is_none() {
        return;
    }
    sound.retain(|assignment| !assignment.text().is_empty());
    for assignment in &sound {
        cx.report(lifted_safeguard::check(cx, assignment).or_else(|| values::check(cx, assignment)));
    }
    unread_variable::check(cx, &sound);
    overrides::check(cx, dotenv);
}

/// A finding at a variable's name. Its message begins with that.
fn finding(
    cx: &DocumentContext,
    assignment: &Assignment,
    rule: &'static Rule,
    severity: Severity,
    predicate: impl AsRef<str>,
) -> Diagnostic {
    let name = cx.show(assignment.name_span);
    Diagnostic::new(rule, severity, assignment.name_span, format!("`{name}` {}", predicate.as_ref())).key(name)
}

/// The setting under a dotted path of the config.
fn setting<'t>(cx: &DocumentContext<'t>, path: &str) -> Setting<'t, 't> {
    cx.effective.at(&Vec::from_iter(path.split('.')))
}

/// Marks the place of a setting, if a file has it.
fn relate_setting(cx: &DocumentContext, finding: Diagnostic, setting: &Setting, label: &str) -> Diagnostic {
    match setting.origin().map(Written::place) {
        Some(place) => cx.relate(finding, place, label),
        None => finding,
    }
}

/// Whether the config has this name anywhere: in a reference, as a `key_env`, or among those that it passes on.
fn is_named_in_config(cx: &DocumentContext, name: &str) -> bool {
    cx.home.config().is_some_and(|config| words(config.source).any(|word| word == name))
}

/// What could be names of variables.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|char: char| !char.is_ascii_alphanumeric() && char != '_').filter(|word| !word.is_empty())
}

fn is_false(word: &str) -> bool {
    matches!(word.trim().to_lowercase().as_str(), "false" | "0" | "no" | "off")
}

/// Whether a setting and a variable have one value, each in its own spelling.
fn says_the_same(own: &Value, variable: &str) -> bool {
    let items = |text: &str| {
        let parts = text.split(',').map(|part| part.trim_matches([' ', '[', ']', '"', '\'']).trim_end_matches('/'));
        std::collections::BTreeSet::from_iter(parts.filter(|part| !part.is_empty()).map(str::to_lowercase))
    };
    let own = match own {
        Value::List(list) => Vec::from_iter(list.iter().map(Value::to_python_text)).join(","),
        _ => own.to_python_text(),
    };
    let is_same_number = own.parse::<f64>().is_ok_and(|number| variable.trim().parse() == Ok(number));
    let is_same_switch = [is_true, is_false].iter().any(|is| is(&own) && is(variable));
    is_same_number || is_same_switch || items(&own) == items(variable)
}

/// The lines of an assignment with their break, unless it shares one with another.
fn whole_lines(source: &str, assignment: &Assignment) -> Option<Span> {
    let Span { start, end } = assignment.span;
    let is_alone = lines::begins_line(source, start) && lines::ends_line(source, end);
    is_alone.then(|| Span::new(lines::start(source, start), lines::next_start(source, end)))
}
