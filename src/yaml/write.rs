//! Spelling a value so that PyYAML, ruamel and YAML 1.2 parsers all read it back the same.

use std::fmt::Write;

use super::{Type, Value, scalar};

/// How strings are to be quoted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quoting {
    pub single: bool,
    /// Quote even a string that needs none, as its neighbours do.
    pub always: bool,
}

/// A value on one line, to stand inside `[...]` or `{...}`.
pub fn flow(value: &Value, quoting: Quoting) -> String {
    spell(value, quoting, true)
}

/// A value on one line, to stand after `key:` or `-`.
pub fn inline(value: &Value, quoting: Quoting) -> String {
    spell(value, quoting, false)
}

fn spell(value: &Value, quoting: Quoting, in_flow: bool) -> String {
    match value {
        Value::Null => "null".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Int(int) => int.to_string(),
        Value::Float(float) => spell_float(*float),
        Value::Verbatim(text) => text.clone(),
        Value::String(text) if !quoting.always && can_be_plain(text, in_flow) => text.clone(),
        Value::String(text) => quoted(text, quoting.single),
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| flow(item, quoting)).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            let key_quoting = Quoting { always: false, ..quoting };
            let pairs =
                entries.iter().map(|(key, value)| format!("{}: {}", flow(&key.0, key_quoting), flow(value, quoting)));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
    }
}

/// YAML 1.1 wants a dot in every float and a sign in every exponent.
fn spell_float(float: f64) -> String {
    let text = format!("{float:?}");
    match text.split_once('e') {
        _ if !float.is_finite() => text.to_lowercase().replace("inf", ".inf").replace("nan", ".nan"),
        Some((mantissa, exponent)) => {
            let fraction = if mantissa.contains('.') { "" } else { ".0" };
            format!("{mantissa}{fraction}e{}{exponent}", if exponent.starts_with('-') { "" } else { "+" })
        }
        None => text,
    }
}

/// Whether a character survives unescaped. YAML 1.1 also breaks lines at NEL, LS and PS.
fn is_ordinary(char: char) -> bool {
    !char.is_control() && !matches!(char, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let opens_safely = match text.strip_prefix('-') {
        Some(rest) => rest.strip_prefix('-').unwrap_or(rest).starts_with(char::is_alphabetic),
        None => {
            text.starts_with(|char: char| char.is_alphanumeric() || "/_.~$(".contains(char)) && !text.starts_with("...")
        }
    };
    opens_safely
        && text.chars().all(is_ordinary)
        && !text.ends_with(|char: char| char.is_whitespace() || char == ':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !(in_flow && (text.contains([',', '[', ']', '{', '}', '?', ':']) || text.ends_with(" -")))
        && scalar::resolve_plain(text) == Type::String
        && scalar::type_in_ruamel(text).is_none()
        && !resembles_number(text)
}

/// Parsers disagree on `08`, `0o7`, `_1` and `._`, so all such text is quoted.
fn resembles_number(text: &str) -> bool {
    let digits = text.strip_prefix("0o").unwrap_or(text);
    digits.starts_with(|char: char| char.is_ascii_digit() || char == '.' || char == '_')
        && digits.chars().all(|char| char.is_ascii_digit() || "_.:+-eE".contains(char))
        && digits.matches('.').count() < 2
        && text != "."
}

pub fn quoted(text: &str, prefer_single: bool) -> String {
    if text.chars().all(is_ordinary) && (prefer_single || text.contains(['\\', '"'])) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut result = String::from('"');
    for char in text.chars() {
        match char {
            '"' | '\\' => result.extend(['\\', char]),
            char if is_ordinary(char) => result.push(char),
            char => result.push_str(&escape(char)),
        }
    }
    result + "\""
}

/// How double quotes spell a character that cannot stand there itself.
pub fn escape(char: char) -> String {
    let mut result = String::from('\\');
    let _ = match char {
        '\n' => write!(result, "n"),
        '\t' => write!(result, "t"),
        '\r' => write!(result, "r"),
        '\0'..='\u{ff}' => write!(result, "x{:02x}", u32::from(char)),
        _ => write!(result, "u{:04x}", u32::from(char)),
    };
    result
}

/// The header and lines of a literal block for text of several lines, where a plain `|` or `|-` can hold it.
pub fn literal_block(text: &str) -> Option<(&'static str, std::str::Split<'_, char>)> {
    let (header, body) = text.strip_suffix('\n').map_or(("|-", text), |body| ("|", body));
    let fits = body.contains('\n')
        && body.trim() == body
        && body.chars().all(|char| char == '\n' || is_ordinary(char))
        && !body.contains(" \n");
    fits.then(|| (header, body.split('\n')))
}
