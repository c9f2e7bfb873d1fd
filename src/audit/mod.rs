//! A linter for tool declarations: what each costs in tokens, and which of those are wasted.

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&$source).expect("the pattern is valid"));
        &*PATTERN
    }};
}

pub mod baseline;
mod context;
mod data;
mod error;
pub mod lean;
mod options;
mod parameter;
mod passages;
mod privacy;
mod prose;
mod rules;
mod tokens;
mod tool;
mod words;

use rustc_hash::FxHashSet;

pub use error::ReadError;
pub use options::{DEFAULT_DESCRIPTION_LIMIT, Options};
pub use rules::{RULES, token_budget};
pub use tokens::{TOKENIZER, count as count_tokens};

use crate::lint::rules::unused_ignore;
use crate::lint::{Diagnostic, apply_severity};
use crate::secret::{self, Mask};
use crate::text::Span;
use context::Context;
use tool::Found;

/// What one tool costs.
#[derive(Debug)]
pub struct Size {
    /// With any secret hidden.
    pub name: String,
    pub span: Span,
    pub tokens: usize,
}

pub struct Audit {
    pub sizes: Vec<Size>,
    /// How many items of a list of tools have no declaration to count.
    pub skipped: usize,
    /// The list is one page of an MCP server's.
    pub has_next_page: bool,
    /// In the order of their places, each with the tokens that it wastes.
    pub findings: Vec<(Diagnostic, usize)>,
    pub mask: Mask,
}

pub fn audit(source: &str, options: &Options) -> Result<Audit, ReadError> {
    let file = data::read(source)?;
    let found = find(&file)?;
    let sizes = sizes(&found);
    let mut context = Context::new(source, options);
    rules::run(&mut context, &found.tools, &sizes);
    let mut findings = context.findings;
    if let Some(parsed) = &file.yaml {
        let mut kept: Vec<_> = findings.iter().map(|(finding, _)| finding.clone()).collect();
        unused_ignore::apply_comments(parsed, &mut kept, &[]);
        let kept: FxHashSet<_> = kept.iter().map(|finding| (finding.span, finding.rule.name)).collect();
        findings.retain(|(finding, _)| kept.contains(&(finding.span, finding.rule.name)));
    }
    findings.retain_mut(|(finding, _)| apply_severity(&options.severities, finding));
    // A fault in an anchored value is found again through each alias.
    findings.sort_by_key(|(finding, _)| (finding.span, finding.rule.name));
    findings.dedup_by_key(|(finding, _)| (finding.span, finding.rule.name));
    let mask = if options.shows_excerpts { privacy::mask(source, &found) } else { Mask::default() };
    Ok(Audit { sizes, skipped: found.skipped, has_next_page: found.has_next_page, findings, mask })
}

/// The sizes alone, for a baseline.
pub fn measure(source: &str) -> Result<Vec<Size>, ReadError> {
    Ok(sizes(&find(&data::read(source)?)?))
}

fn find<'d>(file: &'d data::File) -> Result<Found<'d>, ReadError> {
    let mut found = Found::default();
    // A log of requests repeats its tools in each one.
    let mut earlier = FxHashSet::default();
    for document in &file.documents {
        let first = found.tools.len();
        found.search_document(document);
        if file.documents.len() > 1 {
            let tools = found.tools.split_off(first).into_iter().map(|tool| (tool.to_json(), tool));
            let (texts, new): (Vec<_>, Vec<_>) = tools.filter(|(text, _)| !earlier.contains(text)).unzip();
            earlier.extend(texts);
            found.tools.extend(new);
        }
    }
    if found.has_list || !found.tools.is_empty() { Ok(found) } else { Err(ReadError::NoTools) }
}

fn sizes(found: &Found) -> Vec<Size> {
    let size = |tool: &tool::Tool| Size {
        name: secret::scrub(tool.name).into_owned(),
        span: tool.name_span,
        tokens: tokens::count(&tool.to_json()),
    };
    found.tools.iter().map(size).collect()
}

#[cfg(test)]
mod tests;
