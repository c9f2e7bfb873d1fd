//! The parts of a text that output must not show.

use crate::text::{Span, lines};

/// What stands for a secret, whatever its length.
pub const HIDDEN: &str = "********";
/// What stands for one in the value of a prompt. People write rows of asterisks there, so this must differ from those.
pub const HIDDEN_IN_PROSE: &str = "<********>";

/// `text` with `stand_in` in place of each span, or of each run of spans that touch.
pub fn replace(text: &str, mut spans: Vec<Span>, stand_in: &str) -> String {
    merge(&mut spans);
    let (mut shown, mut copied) = (String::new(), 0);
    for span in spans {
        shown.extend([&text[copied..span.start], stand_in]);
        copied = span.end;
    }
    shown + &text[copied..]
}

fn merge(spans: &mut Vec<Span>) {
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

/// Sorted spans that do not overlap.
#[derive(Clone, Debug, Default)]
pub struct Mask(Vec<Span>);

impl Mask {
    /// Hides these spans but for their line breaks and indentation, so that the layout still shows.
    pub fn new(source: &str, mut spans: Vec<Span>) -> Mask {
        merge(&mut spans);
        let pieces = spans.into_iter().flat_map(|span| lines::from(&source[..span.end], span.start));
        let trimmed = pieces.map(|piece| Span::new(lines::skip_blanks(source, piece.start).min(piece.end), piece.end));
        Mask(trimmed.filter(|piece| !piece.is_empty()).collect())
    }

    /// This mask within sorted regions, and everything hidden outside them.
    pub(super) fn only_showing(&self, regions: &[Span]) -> Mask {
        let (mut hidden, mut end) = (Vec::new(), 0);
        for &region in regions {
            hidden.extend([Span::new(end, region.start)].into_iter().chain(self.within(region)));
            end = region.end;
        }
        hidden.push(Span::new(end, usize::MAX));
        hidden.retain(|span| !span.is_empty());
        Mask(hidden)
    }

    /// The hidden spans that overlap `span`, cut to fit it.
    pub fn within(&self, span: Span) -> impl Iterator<Item = Span> {
        let from = self.0.partition_point(|secret| secret.end <= span.start);
        let overlapping = self.0[from..].iter().take_while(move |secret| secret.start < span.end);
        overlapping.map(move |secret| Span::new(secret.start.max(span.start), secret.end.min(span.end)))
    }

    /// A span of the text, with its secrets hidden.
    pub fn show(&self, source: &str, span: Span) -> String {
        let (mut shown, mut copied) = (String::new(), span.start);
        for secret in self.within(span) {
            shown.extend([&source[copied..secret.start], HIDDEN]);
            copied = secret.end;
        }
        shown + &source[copied..span.end]
    }
}
