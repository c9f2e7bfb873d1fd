//! What a text was meant to be: a list written as a string, a number with a suffix.

use crate::catalog::{Format, Key, Shapes, Unit};
use crate::yaml::{self, Kind, MapKey, Node, Style, Type, Value};

/// What people put between names, with Chinese and Japanese keyboards too.
pub const SEPARATORS: [char; 5] = [',', ' ', '\n', '，', '、'];

/// The collection that a text spells in JSON, Python or flow YAML.
pub fn collection(text: &str) -> Option<Value> {
    let text = text.trim();
    let bracketed = (text.starts_with('[') && text.ends_with(']')) || (text.starts_with('{') && text.ends_with('}'));
    if !bracketed {
        return None;
    }
    // The tree shows duplicates, which JSON parsers would drop.
    let tree = yaml::parse(text).ok();
    if tree.as_ref().is_some_and(|tree| tree.duplicates().next().is_some() || tree.root().style() != Style::Flow) {
        return None;
    }
    Value::from_json_text(text).or_else(|| literal(tree.as_ref()?.root()))
}

/// Reads flow YAML by the narrower rules of JSON and Python, so that `[no, 007]` holds two strings.
fn literal(node: Node) -> Option<Value> {
    Some(match (node.kind(), node.style()) {
        (Kind::Alias, _) => return None,
        (Kind::List, _) => Value::List(node.items().map(literal).collect::<Option<_>>()?),
        (Kind::Map, _) => {
            let pair = |entry: yaml::Entry| {
                Some((MapKey::from(entry.key.is_scalar().then(|| entry.name())?), literal(entry.value)?))
            };
            Value::Map(node.written_entries().map(pair).collect::<Option<_>>()?)
        }
        (Kind::Scalar(Type::Null), _) => Value::Null,
        (_, Style::Plain) => match node.text() {
            "None" => Value::Null,
            "True" => Value::Bool(true),
            "False" => Value::Bool(false),
            text => Value::from_json_text(text)
                .filter(|value| value.to_python_text().eq_ignore_ascii_case(text))
                .unwrap_or(text.into()),
        },
        // Python doubles a backslash in single quotes, and YAML does not undo that.
        (_, Style::SingleQuoted) => Value::String(node.text().replace("\\\\", "\\")),
        _ => node.text().into(),
    })
}

/// The items of a list that was written as one text. Only toolsets and IDs are certain to hold no comma or space.
pub fn items(text: &str, list: &Key) -> Vec<Value> {
    if list.item.is_some_and(|item| matches!(item.format, Some(Format::Toolset | Format::Id))) {
        let names = text
            .split(SEPARATORS)
            .map(|name| if name.parse::<i64>().is_ok() { name } else { name.trim_start_matches('-') });
        return names.filter(|name| !name.is_empty()).map(Value::from).collect();
    }
    vec![text.into()]
}

/// A number that was written as a text.
pub struct Number {
    pub value: Value,
    /// Whether the text has no other reading. `200K` may count in 1024s, and `1,500` may be one and a half.
    pub is_certain: bool,
}

/// The number in `60`, `1e-3`, `200K` or `128,000`.
pub fn number(text: &str, shapes: Shapes) -> Option<Number> {
    let text = text.trim();
    let (digits, scale) = match text.as_bytes().last()? {
        b'k' | b'K' => (&text[..text.len() - 1], 1_000),
        b'M' => (&text[..text.len() - 1], 1_000_000),
        _ => (text, 1),
    };
    if digits.split([',', '_']).skip(1).any(|group| group.len() != 3) {
        return None;
    }
    let compact = digits.trim_end().replace([',', '_'], "");
    let is_certain = scale == 1 && !digits.contains(',');
    if let Ok(int) = compact.parse::<i128>() {
        return Some(Number { value: Value::Int(int.checked_mul(scale)?), is_certain });
    }
    let number = compact.parse::<f64>().ok().filter(|number| number.is_finite())? * scale as f64;
    let value = if shapes.intersects(Shapes::FRACTIONAL) {
        Value::Float(number)
    } else if number.fract() == 0.0 && number.abs() < 1e18 {
        Value::Int(number as i128)
    } else {
        return None;
    };
    Some(Number { value, is_certain })
}

/// Whether a key takes a fraction of one, which people also write as a percentage.
pub fn is_share(key: &Key) -> bool {
    key.shapes.intersects(Shapes::FRACTIONAL) && key.max.is_some_and(|max| max <= 1.0)
}

/// What the key called `name` counts: as the catalogue says, or else as the last word of its name does.
pub fn unit(name: &str, key: &Key) -> Option<Unit> {
    key.unit.or(match name.rsplit('_').next()? {
        "timeout" | "seconds" => Some(Unit::Seconds),
        "minutes" => Some(Unit::Minutes),
        "hours" => Some(Unit::Hours),
        "days" => Some(Unit::Days),
        "mb" => Some(Unit::Megabytes),
        "pct" => Some(Unit::Percent),
        _ => None,
    })
}

/// The number in `80%`, `30s`, `5 min`, `4g` or `60,`, in the unit that the key called `name` counts in.
pub fn quantity(text: &str, name: &str, key: &Key) -> Option<Value> {
    let (digits, suffix) = text.split_at(text.find(|char: char| !char.is_ascii_digit())?);
    let count = i128::from(digits.parse::<u32>().ok()?);
    match (suffix.trim(), unit(name, key)) {
        ("%", _) if is_share(key) => Some(Value::Float(count as f64 / 100.0)),
        ("," | ";", _) | ("%", Some(Unit::Percent)) | ("mb" | "MB", Some(Unit::Megabytes)) => Some(Value::Int(count)),
        ("g" | "G" | "gb" | "GB", Some(Unit::Megabytes)) => Some(Value::Int(count * 1024)),
        (suffix, unit) => {
            let seconds = count * seconds_in(time_unit(suffix)?)?;
            let per_unit = seconds_in(unit?)?;
            (seconds % per_unit == 0).then_some(Value::Int(seconds / per_unit))
        }
    }
}

fn time_unit(suffix: &str) -> Option<Unit> {
    match suffix {
        "s" | "sec" | "seconds" => Some(Unit::Seconds),
        "m" | "min" | "minutes" => Some(Unit::Minutes),
        "h" | "hour" | "hours" => Some(Unit::Hours),
        "d" | "day" | "days" => Some(Unit::Days),
        _ => None,
    }
}

fn seconds_in(unit: Unit) -> Option<i128> {
    match unit {
        Unit::Seconds => Some(1),
        Unit::Minutes => Some(60),
        Unit::Hours => Some(3600),
        Unit::Days => Some(86_400),
        Unit::HourOfDay | Unit::Megabytes | Unit::Percent => None,
    }
}

/// The word inside quotation marks that YAML did not take off, such as those of a word processor.
pub fn quoted_word(text: &str) -> Option<&str> {
    let marks = ['"', '\'', '“', '”', '‘', '’'];
    let word = text.strip_prefix(marks)?.strip_suffix(marks)?;
    (!word.is_empty() && !word.contains(marks) && !word.contains(char::is_whitespace)).then_some(word)
}

/// The names in `a, b`, if the text is nothing but several of them.
pub fn names(text: &str) -> Option<Vec<Value>> {
    let is_name =
        |part: &str| !part.is_empty() && part.chars().all(|char| char.is_alphanumeric() || "-_./~".contains(char));
    let parts = || text.split(',').map(str::trim);
    (text.contains(',') && parts().all(is_name)).then(|| parts().map(Value::from).collect())
}
