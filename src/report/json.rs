//! Version 1 of the JSON output, a public contract.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{Located, Region, raw, terminal};
use crate::lint::{Diagnostic, Safety, Severity};

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    files: usize,
    diagnostics: &'a [Box<RawValue>],
    #[serde(flatten)]
    fields: &'a Map<String, Value>,
}

#[derive(Serialize)]
struct Finding<'a> {
    file: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    rule: &'a str,
    severity: Severity,
    key: Option<&'a str>,
    #[serde(skip_serializing_if = "<[String]>::is_empty")]
    keys: &'a [String],
    message: &'a str,
    help: Option<&'a str>,
    fix: Option<Safety>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wasted_tokens: Option<usize>,
}

pub fn object(file: &Located, finding: &Diagnostic, wasted_tokens: Option<usize>) -> Box<RawValue> {
    let Region([line, column, end_line, end_column]) = file.region(finding.span);
    raw(&Finding {
        file: file.path,
        line,
        column,
        end_line,
        end_column,
        rule: finding.rule.name,
        severity: finding.severity,
        key: finding.key.as_deref(),
        keys: &finding.summed_keys,
        message: &finding.message,
        help: finding.help.as_deref(),
        fix: finding.fix.as_ref().map(|fix| fix.safety()),
        wasted_tokens,
    })
}

pub fn document(files: usize, diagnostics: &[Box<RawValue>], fields: &Map<String, Value>) -> String {
    terminal::escape_json(Box::<str>::from(raw(&Document { version: 1, files, diagnostics, fields })).into()) + "\n"
}
