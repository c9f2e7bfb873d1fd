//! What a text was meant to be: a list written as a string, a number with a suffix.

use crate::catalog::{Format, Key, Shapes};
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

/// The number in `60`, `1e-3`, `200K` or `128,000`, and whether that is its only reading.
pub fn number(text: &str, shapes: Shapes) -> Option<(Value, bool)> {
    let text = text.trim();
    let (digits, scale) = match text.as_bytes().last()? {
        b'k' | b'K' => (&text[..text.len() - 1], 1e3),
        b'M' => (&text[..text.len() - 1], 1e6),
        _ => (text, 1.0),
    };
    let grouped = digits.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let compact = digits.trim_end().replace([',', '_'], "");
    let certain = scale == 1.0 && !digits.contains(',');
    if let (Ok(int), true) = (compact.parse::<i128>(), grouped) {
        return Some((Value::Int(int.checked_mul(scale as i128)?), certain));
    }
    let number = compact.parse::<f64>().ok().filter(|number| grouped && number.is_finite())? * scale;
    match shapes.intersects(Shapes::FRACTIONAL) {
        true => Some((Value::Float(number), certain)),
        false => (number.fract() == 0.0 && number.abs() < 1e18).then_some((Value::Int(number as i128), certain)),
    }
}

/// Whether a key takes a fraction of one, which people also write as a percentage.
pub fn is_share(key: &Key) -> bool {
    key.shapes.intersects(Shapes::FRACTIONAL) && key.max.is_some_and(|max| max <= 1.0)
}

/// The number in `80%`, `30s`, `5 min`, `4g` or `60,`, in the unit that the key called `name` counts in.
pub fn quantity(text: &str, name: &str, key: &Key) -> Option<Value> {
    let (digits, unit) = text.split_at(text.find(|char: char| !char.is_ascii_digit())?);
    let count = digits.parse::<u32>().ok()?;
    let seconds = match unit.trim() {
        "," | ";" => return Some(Value::Int(count.into())),
        "g" | "G" | "gb" | "GB" if counts_megabytes(name) => return Some(Value::Int(i128::from(count) * 1024)),
        "mb" | "MB" if counts_megabytes(name) => return Some(Value::Int(count.into())),
        "%" if is_share(key) => return Some(Value::Float(f64::from(count) / 100.0)),
        "%" if name.ends_with("_pct") => return Some(Value::Int(count.into())),
        "s" | "sec" | "seconds" => 1,
        "m" | "min" | "minutes" => 60,
        "h" | "hour" | "hours" => 3600,
        "d" | "day" | "days" => 86_400,
        _ => return None,
    } * i128::from(count);
    let per_unit = match name.rsplit('_').next()? {
        "timeout" | "seconds" => 1,
        "minutes" => 60,
        "hours" => 3600,
        "days" => 86_400,
        _ => return None,
    };
    (seconds % per_unit == 0).then_some(Value::Int(seconds / per_unit))
}

fn counts_megabytes(name: &str) -> bool {
    name.ends_with("_mb") || matches!(name, "container_memory" | "container_disk")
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
