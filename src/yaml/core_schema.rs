//! What a scalar means in YAML 1.2's core schema, by which files that Hermes does not read are validated.

use super::{Node, Style, Value};

/// The value of a scalar. Quotes and tags mean the same in both versions of YAML.
pub fn value(scalar: Node) -> Value {
    if scalar.style() != Style::Plain || scalar.tag().is_some() { scalar.value() } else { plain_value(scalar.text()) }
}

fn plain_value(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Value::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Value::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => Value::Float(f64::NAN),
        _ => number(text).unwrap_or_else(|| text.into()),
    }
}

fn number(text: &str) -> Option<Value> {
    for (prefix, radix) in [("0o", 8), ("0x", 16)] {
        if let Some(digits) = text.strip_prefix(prefix).filter(|digits| !digits.starts_with(['+', '-'])) {
            return i128::from_str_radix(digits, radix).ok().map(Value::Int);
        }
    }
    // Rust spells numbers as YAML does, but also reads the words `inf` and `nan`.
    if !text.contains(|char: char| char.is_ascii_digit()) {
        return None;
    }
    text.parse().map(Value::Int).or_else(|_| text.parse().map(Value::Float)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_follow_yaml_1_2() {
        for (text, int) in [("0o17", 15), ("0x1F", 31), ("010", 10), ("+7", 7), ("-0", 0)] {
            assert_eq!(plain_value(text), Value::Int(int), "{text}");
        }
        for (text, float) in [("+1.5e3", 1500.0), (".5e3", 500.0), ("1e3", 1000.0), ("-.5", -0.5), ("1.", 1.0)] {
            assert_eq!(plain_value(text), Value::Float(float), "{text}");
        }
    }

    #[test]
    fn what_only_yaml_1_1_types_is_text() {
        for text in ["on", "No", "22:30", "1_000", "0b11", "-0x1F", "0x-1", "0o8", "2026-01-02", "inf", "NaN", "1e"] {
            assert_eq!(plain_value(text), Value::from(text));
        }
    }
}
