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

/// Where the offsets of a text come to lie once splices that do not overlap are applied.
pub struct Shifts {
    /// The old and the new span of each splice, in order.
    spans: Vec<(Span, Span)>,
}

impl Shifts {
    pub fn of(splices: &[Splice]) -> Shifts {
        let mut sorted: Vec<&Splice> = splices.iter().collect();
        sorted.sort_by_key(|splice| splice.span);
        let mut spans = Vec::with_capacity(sorted.len());
        let (mut old_end, mut new_end) = (0, 0);
        for splice in sorted {
            let start = new_end + splice.span.start.saturating_sub(old_end);
            old_end = old_end.max(splice.span.end);
            new_end = start + splice.text.len();
            spans.push((splice.span, Span::new(start, new_end)));
        }
        Shifts { spans }
    }

    /// An offset in what was replaced, or at an insertion, goes to the end of the new text.
    pub fn offset(&self, offset: usize) -> usize {
        let before = self.spans.partition_point(|(old, _)| old.start <= offset);
        match self.spans[..before].last() {
            Some((old, new)) => new.end + offset.saturating_sub(old.end),
            None => offset,
        }
    }

    /// Where the text of each splice stands.
    pub fn written(&self) -> impl Iterator<Item = Span> {
        self.spans.iter().map(|&(_, new)| new)
    }
}
