//! Replacing spans of a text.

use super::Span;

/// New text for one span of the old.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub fn replace(span: Span, text: impl Into<String>) -> Splice {
        Splice { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Splice {
        Splice::replace(Span::at(offset), text)
    }

    pub fn delete(span: Span) -> Splice {
        Splice::replace(span, "")
    }
}

/// Applies splices in the order of their spans; insertions at one offset keep the order given.
///
/// Spans may overlap, as when two removed list items both claim the space between them: their union goes.
pub fn apply_splices(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| splice.span);
    let mut result = String::with_capacity(text.len() + 256);
    let mut copied = 0;
    for splice in splices {
        result.push_str(&text[copied..splice.span.start.max(copied)]);
        result.push_str(&splice.text);
        copied = copied.max(splice.span.end);
    }
    result + &text[copied..]
}
