//! From a text to its tree, or to the reason that it has none.

use saphyr_parser::{ParseOptions, Parser};

use super::builder::Builder;
use super::input::Remaining;
use super::{Limit, MAX_BYTES, MAX_DEPTH, ParseError, SyntaxError, Tree, Typing};
use crate::text;

const NOT_YAML: &str = "not YAML";

/// A text within the limits, and its tree or the reason that it has none.
pub struct Parsed<'a> {
    pub source: &'a str,
    pub tree: Result<Tree<'a>, SyntaxError>,
}

impl<'a> Parsed<'a> {
    pub fn new(source: &'a str) -> Result<Self, Limit> {
        match parse(source) {
            Ok(tree) => Ok(Parsed { source, tree: Ok(tree) }),
            Err(ParseError::Syntax(error)) => Ok(Parsed { source, tree: Err(error) }),
            Err(ParseError::Limit(limit)) => Err(limit),
        }
    }

    /// A text of another format, which has no tree.
    pub fn not_yaml(source: &'a str) -> Self {
        Parsed { source, tree: Err(SyntaxError { offset: 0, reason: NOT_YAML.into() }) }
    }

    pub fn is_not_yaml(&self) -> bool {
        self.tree.as_ref().is_err_and(|error| error.reason == NOT_YAML)
    }

    /// A text is parsed with PyYAML's types, since what it holds may say whose are right.
    pub fn typed(mut self, typing: Typing) -> Self {
        if let (Ok(tree), Typing::Ruamel) = (&mut self.tree, typing) {
            tree.retype_for_ruamel();
        }
        self
    }
}

pub fn parse(source: &str) -> Result<Tree<'_>, ParseError> {
    if source.len() > MAX_BYTES {
        return Err(Limit::Size.into());
    }
    let start = text::content_start(source);
    let mut builder = Builder::new(source, start);
    let options = ParseOptions::default().max_block_depth(MAX_DEPTH + 1);
    for event in Parser::new_with_options(Remaining::new(&source[start..]), options) {
        match event {
            Ok((event, span)) => builder.accept(event, span)?,
            Err(error) if error.info() == "recursion limit exceeded" => return Err(Limit::Depth.into()),
            Err(error) => {
                let offset = builder.offsets.byte(error.marker().index());
                return Err(ParseError::Syntax(SyntaxError { offset, reason: error.info().to_owned() }));
            }
        }
    }
    Ok(builder.tree)
}
