//! What one line looks like, without a parser.

use crate::text::{Span, lines};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The whole line, without its line break.
    pub span: Span,
    pub indent: usize,
    /// Without the margin and the comment.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    /// `None` for a blank line or a comment.
    pub fn at(source: &'a str, span: Span) -> Option<Line<'a>> {
        let whole = span.slice(source);
        let indent = lines::indent(whole);
        let rest = &whole[indent..];
        if rest.starts_with('#') {
            return None;
        }
        let comment = rest.match_indices('#').map(|(at, _)| at).find(|&at| rest[..at].ends_with(' '));
        let text = rest[..comment.unwrap_or(rest.len())].trim_end_matches([' ', '\t']);
        (!text.is_empty()).then_some(Line { span, indent, text })
    }

    pub fn content(self) -> Span {
        let start = self.span.start + self.indent;
        Span::new(start, start + self.text.len())
    }

    pub fn is_item(self) -> bool {
        self.text == "-" || self.text.starts_with("- ")
    }

    /// What follows the dashes.
    pub fn body(self) -> &'a str {
        let mut body = self.text;
        while let Some(rest) = body.strip_prefix("- ") {
            body = rest.trim_start_matches(' ');
        }
        body
    }

    pub fn body_start(self) -> usize {
        self.content().end - self.body().len()
    }

    pub fn body_column(self) -> usize {
        self.body_start() - self.span.start
    }

    /// The name and the value, if the line is `name: value` or `name:`.
    pub fn entry(self) -> Option<(&'a str, &'a str)> {
        let body = self.body();
        let name_end = match body.chars().next()? {
            '[' | '{' => return None,
            quote @ ('"' | '\'') => body[1..].find(quote)? + 2,
            _ => body.find(": ").unwrap_or(body.strip_suffix(':').map_or(body.len(), str::len)),
        };
        let value = body[name_end..].strip_prefix(':')?;
        (value.is_empty() || value.starts_with(' ')).then(|| (&body[..name_end], value.trim_start()))
    }

    /// A key whose value is on the lines below.
    pub fn is_header(self) -> bool {
        self.entry().is_some_and(|(_, value)| value.is_empty() || (value.starts_with('&') && !value.contains(' ')))
    }

    /// A key or an item, and no text that merely runs on.
    pub fn begins_something(self) -> bool {
        self.is_item() || self.entry().is_some()
    }

    pub fn opens_block_scalar(self) -> bool {
        let header = self.text.trim_end_matches(|char: char| char.is_ascii_digit() || "+-".contains(char));
        header.ends_with(" |") || header.ends_with(" >")
    }
}
