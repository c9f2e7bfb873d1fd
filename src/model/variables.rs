//! `${NAME}`, the one form of reference that Hermes expands (`_expand_env_vars`).

use std::borrow::Cow;

use crate::yaml::Value;

/// Gives the value of a variable, as the profile sees it.
pub type Lookup<'a> = &'a dyn Fn(&str) -> Option<String>;

const OPENING: &str = "${";

/// Whether a text holds a reference, or the start of one.
pub fn has_reference(text: &str) -> bool {
    // Few texts have a dollar sign, and one character is far quicker to look for.
    text.contains('$') && text.contains(OPENING)
}

pub fn starts_with_reference(text: &str) -> bool {
    text.starts_with(OPENING)
}

/// The name, if the text is one reference and nothing else.
pub fn referenced_name(text: &str) -> Option<&str> {
    let name = text.trim().strip_prefix(OPENING)?.strip_suffix('}')?;
    (!name.is_empty() && !name.contains('}')).then_some(name)
}

/// What stands between the braces of each reference, after the text since the one before it.
pub fn references(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (before, opened) = text.split_once(OPENING)?;
        let (name, after) = opened.split_once('}')?;
        text = after;
        Some((before, name))
    })
}

pub fn reference_to(name: &str) -> String {
    format!("{OPENING}{name}}}")
}

/// Replaces each reference to a variable that is set. The others stay as they are written.
pub fn expand<'t>(text: &'t str, lookup: Lookup) -> Cow<'t, str> {
    if !has_reference(text) {
        return Cow::Borrowed(text);
    }
    let mut expanded = String::new();
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once(OPENING)
        && let Some((name, after)) = opened.split_once('}')
    {
        expanded += before;
        expanded += &lookup(name).unwrap_or_else(|| reference_to(name));
        rest = after;
    }
    Cow::Owned(expanded + rest)
}

/// Likewise for every string inside a value. Keys are not expanded.
pub fn expand_all(value: &mut Value, lookup: Lookup) {
    match value {
        Value::String(text) if has_reference(text) => *text = expand(text, lookup).into_owned(),
        Value::List(items) => items.iter_mut().for_each(|item| expand_all(item, lookup)),
        Value::Map(entries) => entries.values_mut().for_each(|value| expand_all(value, lookup)),
        _ => {}
    }
}
