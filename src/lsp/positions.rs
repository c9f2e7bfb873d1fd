//! Byte offsets to the editor's positions, and back.

use lsp_types::{Position, Range};

use crate::text::{self, BOM, ColumnUnit, LineIndex, Span};

pub struct Positions<'a> {
    index: LineIndex<'a>,
    /// A byte order mark has no column in a report. In a text that an editor sends, it is a character like any other.
    bom_width: usize,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str, unit: ColumnUnit) -> Self {
        let bom_width = if unit == ColumnUnit::Byte { BOM.len() } else { 1 };
        Positions { index: LineIndex::new(text, unit), bom_width: if text.starts_with(BOM) { bom_width } else { 0 } }
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn position(&self, offset: usize) -> Position {
        // No position lies between the two characters of a CRLF.
        let offset = offset.min(self.index.line(self.index.line_of(offset)).end);
        let text::Position { line, column } = self.index.position(offset);
        let bom_width = if line == 0 && offset > 0 { self.bom_width } else { 0 };
        Position { line: line as u32, character: (column + bom_width) as u32 }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let column = (position.character as usize).checked_sub(if line == 0 { self.bom_width } else { 0 });
        column.map_or(0, |column| self.index.offset(text::Position { line, column }))
    }

    pub fn span(&self, range: Range) -> Span {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        Span::new(start.min(end), start.max(end))
    }
}
