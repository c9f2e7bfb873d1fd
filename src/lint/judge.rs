//! Whether a key's reader makes of a scalar what its writer meant. Rules put the verdict into words.

use crate::catalog::{Key, Shapes, Traits};
use crate::model::variables;
use crate::yaml::{Kind, Node, Type, Value, scalar};

/// How a scalar fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misfit {
    /// The reader has no use for this type.
    Type,
    /// It is converted to the right type, with a result that may not be what was meant.
    LooseType,
    /// A string spells this boolean, and is not read as it.
    QuotedBoolean(bool),
    /// YAML 1.1 makes something else of the unquoted text.
    Misread,
    Choice,
    Range,
}

/// The reader of one key on one release.
#[derive(Clone, Copy)]
pub struct Reader {
    key: &'static Key,
}

/// Whether a node has a type that could be meant for this key on some release.
pub fn could_ever_take(key: &'static Key, node: Node) -> bool {
    key.history().any(|key| Reader::new(key).could_take(node))
}

impl Reader {
    pub fn new(key: &'static Key) -> Reader {
        Reader { key }
    }

    fn takes(self, shapes: Shapes) -> bool {
        self.key.shapes.intersects(shapes)
    }

    fn lists(self, text: &str) -> bool {
        self.key.lists(self.key.values, text) || self.key.lists(self.key.synonyms, text)
    }

    fn takes_any_text(self) -> bool {
        self.takes(Shapes::TEXT) && self.key.values.is_empty()
    }

    /// The misfit of a value that is none of the listed ones.
    fn unlisted(self) -> Misfit {
        if self.key.values.is_empty() || !self.takes(Shapes::TEXT) { Misfit::Type } else { Misfit::Choice }
    }

    /// Whether a node has a type that could be meant for this key.
    pub fn could_take(self, node: Node) -> bool {
        match node.kind() {
            Kind::Map => self.takes(Shapes::MAP | Shapes::ANY),
            Kind::List => self.takes(Shapes::LIST | Shapes::ANY),
            _ => !matches!(self.judge(node), Some(Misfit::Type | Misfit::Choice)),
        }
    }

    pub fn judge(self, node: Node) -> Option<Misfit> {
        let text = node.text();
        match node.kind() {
            _ if self.takes(Shapes::ANY) || node.is_null() => None,
            Kind::Scalar(Type::Bool) => self.boolean(text, node.as_bool()?),
            Kind::Scalar(Type::Int | Type::Float) => self.number(text, &node.value()),
            Kind::Scalar(Type::Timestamp) if self.takes(Shapes::STRING | Shapes::CSV) => None,
            Kind::Scalar(Type::Timestamp) => {
                Some(if self.takes(Shapes::STRING_ONLY) { Misfit::Misread } else { Misfit::Type })
            }
            _ => self.string(text),
        }
    }

    fn boolean(self, text: &str, flag: bool) -> Option<Misfit> {
        let spelled_out = text.eq_ignore_ascii_case(if flag { "true" } else { "false" });
        let works_as_boolean = self.takes(Shapes::BOOLEAN) && !(flag && self.key.traits.contains(Traits::TRUE_FAILS));
        let works_as_text =
            || self.takes(Shapes::STRING | Shapes::CSV) && self.lists(if flag { "True" } else { "False" });
        if works_as_boolean || works_as_text() {
            None
        } else if self.lists(text) {
            Some(Misfit::Misread)
        } else if self.takes_any_text() {
            match spelled_out {
                false => Some(Misfit::Misread),
                true if self.takes(Shapes::STRING | Shapes::CSV) => None,
                true => Some(Misfit::Type),
            }
        } else if !flag && self.takes(Shapes::NUMERIC | Shapes::LIST) {
            Some(Misfit::LooseType)
        } else {
            Some(self.unlisted())
        }
    }

    fn number(self, text: &str, value: &Value) -> Option<Misfit> {
        let number = match *value {
            Value::Int(int) => int as f64,
            Value::Float(float) => float,
            _ => text.parse().unwrap_or(f64::INFINITY),
        };
        if self.takes(Shapes::NUMERIC) && self.lists(text) {
            None
        } else if self.takes(Shapes::NUMERIC) {
            let is_whole = !matches!(value, Value::Float(_));
            // `0x1F` and `1_000` are written on purpose; `0123` and `1:30` are not.
            if text.contains(':') || text.parse::<f64>().is_ok_and(|decimal| decimal != number) {
                Some(Misfit::Misread)
            } else if is_whole || self.takes(Shapes::FRACTIONAL) || (self.takes(Shapes::INT) && number.fract() == 0.0) {
                self.range(number)
            } else {
                Some(if self.takes(Shapes::INT) { Misfit::LooseType } else { Misfit::Type })
            }
        } else if self.takes(Shapes::BOOL | Shapes::BOOL_WORD) && matches!(text, "0" | "1") {
            None
        } else if self.takes_any_text() && value.to_python_text() != text {
            Some(Misfit::Misread)
        } else if self.takes(Shapes::STRING | Shapes::CSV) && (self.takes_any_text() || self.lists(text)) {
            None
        } else {
            Some(if self.takes(Shapes::BOOL) { Misfit::LooseType } else { self.unlisted() })
        }
    }

    fn string(self, text: &str) -> Option<Misfit> {
        if text.is_empty() || self.takes_any_text() || self.lists(text) {
            return None;
        }
        if variables::has_reference(text) {
            let converts = Shapes::TEXT | Shapes::INT | Shapes::NUMBER | Shapes::BOOL_WORD | Shapes::JSON;
            return (!self.takes(converts)).then_some(Misfit::Type);
        }
        if let Some(number) = self.converted_number(text) {
            return self.range(number);
        }
        match boolean_word(text) {
            Some(meant) if self.takes(Shapes::BOOLEAN) => self.quoted_boolean(text, meant),
            _ if self.takes(Shapes::BOOL_WORD) && self.key.lists(self.key.true_words, text) => None,
            _ => Some(self.unlisted()),
        }
    }

    /// What a reader that calls `float` or `int` makes of a string.
    fn converted_number(self, text: &str) -> Option<f64> {
        let digits = text.trim().replace('_', "");
        if self.takes(Shapes::NUMBER) {
            digits.parse().ok()
        } else if self.takes(Shapes::INT) {
            digits.parse::<i128>().ok().map(|int| int as f64)
        } else {
            None
        }
    }

    fn quoted_boolean(self, text: &str, meant: bool) -> Option<Misfit> {
        if !self.takes(Shapes::BOOL_WORD) && self.key.suggest.iter().any(|&(wrong, _)| wrong == text) {
            return Some(Misfit::Choice);
        }
        if meant && self.key.traits.contains(Traits::TRUE_FAILS) {
            return Some(self.unlisted());
        }
        let works = if self.takes(Shapes::BOOL_WORD) {
            !meant || self.key.true_words.is_empty() || self.key.lists(self.key.true_words, text)
        } else {
            meant && self.takes(Shapes::BOOL)
        };
        (!works).then_some(Misfit::QuotedBoolean(meant))
    }

    fn range(self, number: f64) -> Option<Misfit> {
        let outside = self.key.min.is_some_and(|min| number < min) || self.key.max.is_some_and(|max| number > max);
        outside.then_some(Misfit::Range)
    }
}

/// The boolean that a string spells.
pub fn boolean_word(text: &str) -> Option<bool> {
    match text.trim() {
        "1" => Some(true),
        "0" => Some(false),
        word => scalar::read_bool(word),
    }
}
