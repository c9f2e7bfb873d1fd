//! `rules/scanner.toml`.

use std::fmt::Write;

use serde::Deserialize;

use crate::catalog::version::{Range, Version};
use crate::{Result, read_rules, variant_name};

pub fn phrases(code: &mut String) -> Result<()> {
    let ScannerFile { phrase } = read_rules("scanner")?;
    code.push_str("pub static PHRASES: &[super::phrases::Phrase] = { use super::phrases::*; &[");
    for PhraseEntry { name, r#in, since, until, starts_word, steps, reword } in phrase {
        if !matches!(steps.first(), Some(Step::Text(_) | Step::Texts(_))) {
            return Err(format!("rules/scanner.toml: `{name}` does not begin with a text").into());
        }
        let scopes = Vec::from_iter(r#in.iter().map(|scope| format!("Scope::{}", variant_name(scope)))).join(",");
        let steps = Vec::from_iter(steps.iter().map(Step::code)).join(",");
        let range = Range { since, until };
        writeln!(
            code,
            "Phrase {{ name: {name:?}, scopes: &[{scopes}], range: {range:?}, starts_word: {starts_word}, \
             steps: &[{steps}], reword: {reword:?} }},"
        )?;
    }
    Ok(writeln!(code, "] }};")?)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScannerFile {
    phrase: Vec<PhraseEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PhraseEntry {
    name: String,
    r#in: Vec<String>,
    since: Option<Version>,
    until: Option<Version>,
    #[serde(default)]
    starts_word: bool,
    steps: Vec<Step>,
    reword: String,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Step {
    Text(String),
    Texts(Vec<String>),
    Gap { any: String, least: Option<u32>, most: Option<u32> },
    Check { check: String },
}

impl Step {
    fn code(&self) -> String {
        match self {
            Step::Text(text) => format!("Step::OneOf(&[{text:?}])"),
            Step::Texts(texts) => format!("Step::OneOf(&{texts:?})"),
            Step::Gap { any, least, most } => format!(
                "Step::Gap {{ of: Unit::{}, least: {}, most: {} }}",
                variant_name(any),
                least.unwrap_or(0),
                most.unwrap_or(u32::MAX)
            ),
            Step::Check { check } => format!("Step::{}", variant_name(check)),
        }
    }
}
