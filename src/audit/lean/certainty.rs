//! When prose is sure enough to become a keyword. A wrong `enum` shuts out valid calls, so in doubt the words stay.

use serde_json::Value;

use super::clauses::clauses;
use crate::audit::parameter::Parameter;
use crate::audit::prose;
use crate::audit::rules::enum_in_prose::{self, List};
use crate::audit::tool::Tool;

/// Whether nothing that is said of a parameter hints at a value beyond the list, which stands in `texts[holder]`.
pub fn is_whole_set(list: &List, texts: &[String], holder: usize) -> bool {
    let is_listed = |spelling: &str| list.values.iter().any(|it| prose::unquoted(it) == prose::unquoted(spelling));
    let quoted = pattern!(r#""[^"\n]*"|\B'[^'\n]*'\B|`[^`\n]+`|“[^”\n]+”"#);
    let quotes_another = texts.iter().any(|text| quoted.find_iter(text).any(|it| !is_listed(it.as_str())));
    // After the list, anything may widen it but a plain fact, or a word on one of its values.
    let plain_fact = pattern!(
        r"(?i)^(required|optional|case[ -]\w+|必填|选填|可选|非必填|之一|中的一\p{Han}|其中之一|[两三四五]种\p{Han}{0,2}|(if|when) (omitted|not \w+|you do not \w+ it))$"
    );
    let word = pattern!(r"[A-Za-z0-9_]+([.+/-][A-Za-z0-9_]+)*");
    let names_a_value = |clause: &str| {
        word.find_iter(clause).any(|it| is_listed(it.as_str()))
            || list.values.iter().map(|it| prose::unquoted(it)).any(|it| !it.is_ascii() && clause.contains(it))
    };
    let after = &texts[holder][list.range.end..];
    let is_harmless = |clause: &str| plain_fact.is_match(clause) || names_a_value(clause);
    // Beside plain values, `PUT/PATCH` may be two.
    let with_slash = list.values.iter().filter(|value| value.contains('/')).count();
    let are_alike = with_slash == 0 || with_slash == list.values.len() || list.values[0].starts_with(['"', '\'', '`']);
    !quotes_another && are_alike && clauses(after).into_iter().all(|clause| is_harmless(&after[clause]))
}

/// Whether a default is the value itself. `tomorrow`, `comma` or another parameter's name only describes one.
pub fn is_literal(tool: &Tool, parameter: &Parameter, value: &Value, phrase: &str, has_values: bool) -> bool {
    match value {
        Value::String(text) if text.contains('\\') => false,
        Value::String(_) if has_values => true,
        Value::String(text) if tool.parameters.iter().any(|other| other.name == text) => false,
        Value::String(text) if text.contains('_') && phrase.contains('`') => false,
        Value::String(text) => {
            let is_quoted = phrase.contains(['"', '\'', '`', '“', '「']);
            let is_code = text.is_ascii() && !text.bytes().all(|byte| byte.is_ascii_lowercase());
            is_quoted || is_code || text == "auto" || (text.is_ascii() && enum_in_prose::chooses(parameter))
        }
        Value::Number(number) => {
            let bound = |name| parameter.keyword(name).and_then(|bound| bound.to_json().as_f64());
            let number = number.as_f64().unwrap_or_default();
            bound("minimum").is_none_or(|least| number >= least) && bound("maximum").is_none_or(|most| number <= most)
        }
        _ => true,
    }
}
