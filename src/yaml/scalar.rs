//! What an unquoted scalar means in YAML 1.1, as PyYAML resolves it.

use super::Value;

/// The type that a scalar loads as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Bool,
    Int,
    Float,
    Timestamp,
    String,
    /// `<<`, which merges as a key and cannot be loaded as a value.
    Merge,
    /// `=`, which is text as a key and cannot be loaded as a value.
    Equals,
}

/// Whose reading of YAML 1.1 gives unquoted values their types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Typing {
    #[default]
    PyYaml,
    /// As PyYAML, but for [`type_in_ruamel`]. Keys keep PyYAML's types.
    Ruamel,
}

pub const CORE_TAG_PREFIX: &str = "tag:yaml.org,2002:";

/// The type of a scalar, given whether it is unquoted and its full tag.
pub fn resolve(text: &str, plain: bool, tag: Option<&str>) -> Type {
    match tag.and_then(|tag| tag.strip_prefix(CORE_TAG_PREFIX)) {
        Some("null") => Type::Null,
        Some("bool") => Type::Bool,
        Some("int") => Type::Int,
        Some("float") => Type::Float,
        Some("timestamp") => Type::Timestamp,
        Some("merge") => Type::Merge,
        None if plain && tag.is_none_or(|tag| tag == "!") => resolve_plain(text),
        _ => Type::String,
    }
}

pub fn resolve_plain(text: &str) -> Type {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => resolve_numeric(text),
        _ if text.len() > 5 => Type::String,
        _ => match text {
            "" | "~" | "null" | "Null" | "NULL" => Type::Null,
            "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => Type::Bool,
            "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => Type::Bool,
            "<<" => Type::Merge,
            "=" => Type::Equals,
            _ => Type::String,
        },
    }
}

/// The boolean or number that ruamel reads where PyYAML reads this unquoted text as text.
pub fn type_in_ruamel(text: &str) -> Option<Type> {
    let exponent_form = || {
        if !unsigned(text).starts_with(|char: char| char.is_ascii_digit()) {
            return false;
        }
        let Some((mantissa, exponent)) = unsigned(text).split_once(['e', 'E']) else { return false };
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        is_decimal(whole) && all_digits(fraction, 10) && is_digits(unsigned(exponent), 1..=usize::MAX)
    };
    if matches!(text, "y" | "Y" | "n" | "N") { Some(Type::Bool) } else { exponent_form().then_some(Type::Float) }
}

fn resolve_numeric(text: &str) -> Type {
    let is_plain_decimal = is_digits(text, 1..=usize::MAX) && !text.starts_with('0');
    if is_plain_decimal || is_int(unsigned(text)) {
        Type::Int
    } else if is_float(text) {
        Type::Float
    } else if Timestamp::read(text).is_some() {
        Type::Timestamp
    } else {
        Type::String
    }
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// Digits and underscores, or nothing.
fn all_digits(text: &str, radix: u32) -> bool {
    text.chars().all(|char| char == '_' || char.is_digit(radix))
}

fn is_digits(text: &str, length: std::ops::RangeInclusive<usize>) -> bool {
    length.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_decimal(text: &str) -> bool {
    text.starts_with(|char: char| char.is_ascii_digit()) && all_digits(text, 10)
}

/// `12` or, in base 60, `12:30:05`.
fn is_decimal_or_sexagesimal(text: &str) -> bool {
    let mut parts = text.split(':');
    parts.next().is_some_and(is_decimal) && parts.all(|part| is_digits(part, 1..=2) && (part.len() == 1 || part < "60"))
}

fn split_radix(digits: &str) -> (&str, u32) {
    match digits.as_bytes() {
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    }
}

fn is_int(digits: &str) -> bool {
    match split_radix(digits) {
        (_, 10) => is_decimal_or_sexagesimal(digits),
        (digits, radix) => !digits.is_empty() && all_digits(digits, radix),
    }
}

fn is_float(text: &str) -> bool {
    if matches!(unsigned(text), ".inf" | ".Inf" | ".INF") || matches!(text, ".nan" | ".NaN" | ".NAN") {
        return true;
    }
    let Some((whole, rest)) = unsigned(text).split_once('.') else { return false };
    let (fraction, exponent) = rest.split_once(['e', 'E']).map_or((rest, None), |(left, right)| (left, Some(right)));
    let exponent_fits = exponent.is_none_or(|exponent| {
        exponent.starts_with(['+', '-']) && is_digits(&exponent[1..], 1..=usize::MAX) && !whole.contains(':')
    });
    let whole_fits =
        if whole.is_empty() { text.starts_with('.') && is_decimal(fraction) } else { is_decimal_or_sexagesimal(whole) };
    whole_fits && all_digits(fraction, 10) && exponent_fits
}

/// The value of a scalar, or `None` where PyYAML raises: `2026-02-30`, `0x_`, `!!int abc`.
pub fn construct(text: &str, kind: Type) -> Option<Value> {
    match kind {
        Type::Null => Some(Value::Null),
        Type::Bool => read_typed_bool(text).map(Value::Bool),
        Type::Int => read_int(text),
        Type::Float => read_float(text).map(Value::Float),
        Type::Timestamp => Timestamp::read(text)?.exists().then(|| Value::Verbatim(text.to_owned())),
        Type::String | Type::Merge | Type::Equals => Some(Value::from(text)),
    }
}

/// The boolean that one of YAML's six words for them means, in any letter case.
pub fn read_bool(text: &str) -> Option<bool> {
    let is_one_of = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_one_of(["true", "yes", "on"]) { Some(true) } else { is_one_of(["false", "no", "off"]).then_some(false) }
}

/// Likewise for a text that has been typed as a boolean, which ruamel does with one letter too.
pub(super) fn read_typed_bool(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" => Some(true),
        "n" | "N" => Some(false),
        word => read_bool(word),
    }
}

fn read_int(text: &str) -> Option<Value> {
    if let (b'1'..=b'9', Ok(int)) = (*text.as_bytes().first()?, text.parse::<i64>()) {
        return Some(Value::Int(int.into()));
    }
    let compact = unsigned(text).replace('_', "");
    let (digits, radix) = split_radix(&compact);
    if !digits.split(':').all(|part| !part.is_empty() && all_digits(part, radix)) {
        return None;
    }
    let add_place = |total: i128, part| total.checked_mul(60)?.checked_add(i128::from_str_radix(part, radix).ok()?);
    Some(match digits.split(':').try_fold(0, add_place) {
        Some(size) => Value::Int(if text.starts_with('-') { -size } else { size }),
        None => Value::Verbatim(text.to_owned()),
    })
}

fn read_float(text: &str) -> Option<f64> {
    let size = match unsigned(text).replace('_', "").to_lowercase().as_str() {
        ".inf" => f64::INFINITY,
        ".nan" => f64::NAN,
        digits => digits.split(':').try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// Year, month, day, hour, minute and second, as written: they may be out of range.
struct Timestamp([u32; 6]);

impl Timestamp {
    fn read(text: &str) -> Option<Timestamp> {
        let (date, time) =
            text.split_once(['T', 't', ' ', '\t']).map_or((text, None), |(date, time)| (date, Some(time)));
        let shortest = if time.is_some() { 1 } else { 2 };
        let [year, month, day] = numbers(date, '-', [4..=4, shortest..=2, shortest..=2])?;
        let Some(time) = time.map(str::trim_start) else { return Some(Timestamp([year, month, day, 0, 0, 0])) };
        let (clock, zone) = time.split_at(time.find(['Z', '+', '-', ' ', '\t']).unwrap_or(time.len()));
        let (clock, fraction) = clock.split_once('.').unwrap_or((clock, ""));
        let [hour, minute, second] = numbers(clock, ':', [1..=2, 2..=2, 2..=2])?;
        let zone_fits = match zone.trim_start() {
            "" | "Z" => true,
            zone => zone
                .strip_prefix(['+', '-'])
                .is_some_and(|zone| is_digits(zone, 1..=2) || numbers(zone, ':', [1..=2, 2..=2]).is_some()),
        };
        (zone_fits && is_digits(fraction, 0..=usize::MAX))
            .then_some(Timestamp([year, month, day, hour, minute, second]))
    }

    fn exists(&self) -> bool {
        let [year, month, day, hour, minute, second] = self.0;
        let days = match month {
            2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        year > 0 && (1..=12).contains(&month) && (1..=days).contains(&day) && hour < 24 && minute < 60 && second < 60
    }
}

/// Exactly `N` numbers between separators, each with a length in its range.
fn numbers<const N: usize>(
    text: &str,
    separator: char,
    lengths: [std::ops::RangeInclusive<usize>; N],
) -> Option<[u32; N]> {
    let mut parts = text.split(separator);
    let mut result = [0; N];
    for (slot, length) in result.iter_mut().zip(lengths) {
        *slot = parts.next().filter(|part| is_digits(part, length))?.parse().ok()?;
    }
    parts.next().is_none().then_some(result)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<Value> {
        construct(text, resolve_plain(text))
    }

    #[test]
    fn numbers_follow_yaml_1_1() {
        for (text, int) in
            [("010", 8), ("22:30", 1350), ("1_000", 1000), ("0x1F", 31), ("+7", 7), ("-0b11", -3), ("0", 0)]
        {
            assert_eq!(read(text), Some(Value::Int(int)), "{text}");
        }
        for (text, float) in [("3.10", 3.1), (".5", 0.5), ("1.0e+3", 1000.0), ("1:30.5", 90.5), ("-1.", -1.0)] {
            assert_eq!(read(text), Some(Value::Float(float)), "{text}");
        }
    }

    #[test]
    fn look_alikes_are_strings() {
        for text in ["08", "0o7", "1e3", "1.0e3", "y", "oFF", "22:60", "-.5", "1.2.3", "2026-1-2", "-", "0:30"] {
            assert_eq!(read(text), Some(Value::from(text)));
        }
    }

    #[test]
    fn what_pyyaml_cannot_construct_has_no_value() {
        for text in ["2026-02-30", "2026-01-01 25:00:00", "0x_"] {
            assert_eq!(read(text), None, "{text}");
        }
        assert!(read("2024-02-29T10:00:00.5 +01:00").is_some_and(|value| matches!(value, Value::Verbatim(_))));
    }
}
