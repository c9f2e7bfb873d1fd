//! The lines that the repairs of a file's syntax have changed.

use crate::text::{Shifts, Span, Splice, lines};
use crate::yaml::{Kind, Node, Value};

#[derive(Default)]
pub struct TouchedLines {
    /// In order, and without overlaps.
    lines: Vec<Span>,
}

impl TouchedLines {
    /// Notes the splices that led to `text`.
    pub fn add(&mut self, splices: &[Splice], text: &str) {
        let shifts = Shifts::of(splices);
        let earlier = self.lines.iter().map(|line| Span::new(shifts.offset(line.start), shifts.offset(line.end)));
        let mut spans: Vec<Span> = earlier.chain(shifts.written()).collect();
        spans.sort_unstable();
        self.lines.clear();
        for span in spans {
            match self.lines.last_mut() {
                Some(last) if span.end <= last.end => {}
                Some(last) if span.start <= last.end => last.end = lines::end(text, span.end),
                _ => self.lines.push(Span::new(lines::start(text, span.start), lines::end(text, span.end))),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether any of `span` lies on these lines.
    pub fn holds(&self, span: Span) -> bool {
        let first = self.lines.partition_point(|line| line.end < span.start);
        self.lines.get(first).is_some_and(|line| line.start <= span.end)
    }

    /// The data of `node`, less each entry and item that begins on these lines or whose text runs over them.
    pub fn data_without(&self, node: Node) -> Value {
        let node = node.resolved();
        match node.kind() {
            Kind::List => {
                let kept = node.items().filter(|&item| !self.holds(Span::at(item.span().start)) && !self.cuts(item));
                Value::List(kept.map(|item| self.data_without(item)).collect())
            }
            Kind::Map => {
                let kept =
                    node.written_entries().filter(|entry| !self.holds(entry.key.span()) && !self.cuts(entry.value));
                Value::mapping(
                    kept.map(|entry| ((!entry.is_merge()).then(|| entry.key.value()), self.data_without(entry.value))),
                )
            }
            _ => node.value(),
        }
    }

    fn cuts(&self, value: Node) -> bool {
        !matches!(value.kind(), Kind::List | Kind::Map) && self.holds(value.span())
    }
}
