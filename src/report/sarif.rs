//! The part of SARIF 2.1.0 that code scanning uses.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;
use serde_json::value::RawValue;

use super::{Located, Region, raw, terminal};
use crate::lint::Diagnostic;
use crate::model::Location;
use crate::registry;
use crate::text::{self, Span};

/// GitHub's limit, in characters.
const LONGEST_DESCRIPTION: usize = 1024;
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log<'a> {
    version: &'a str,
    #[serde(rename = "$schema")]
    schema: &'a str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<'a> {
    tool: serde_json::Value,
    column_kind: &'a str,
    results: &'a [Box<RawValue>],
}

pub fn result(file: &Located, finding: &Diagnostic) -> Box<RawValue> {
    let uri = uri(file.path);
    let place = |span: Span| {
        let Region([line, column, end_line, end_column]) = file.region(span);
        let region = json!({"startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column});
        json!({"artifactLocation": {"uri": uri}, "region": region})
    };
    let here = finding.related.iter().map(|(span, label)| (place(*span), label));
    let elsewhere = finding.elsewhere.iter().map(|(Location { path, line }, label)| {
        (
            json!({"artifactLocation": {"uri": self::uri(&path.to_string_lossy())}, "region": {"startLine": line + 1}}),
            label,
        )
    });
    let related = here.chain(elsewhere).enumerate();
    let related =
        related.map(|(id, (place, label))| json!({"id": id, "physicalLocation": place, "message": message(label)}));
    let text = finding.help.as_ref().map_or(finding.message.clone(), |help| format!("{}; {help}", finding.message));
    raw(&json!({
        "ruleId": finding.rule.name,
        "level": finding.severity.name(),
        "message": message(&text),
        "locations": [{"physicalLocation": place(finding.span)}],
        "relatedLocations": related.collect::<Vec<_>>(),
    }))
}

/// In a message, brackets would make a link and braces a placeholder.
fn message(text: &str) -> serde_json::Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")})
}

fn uri(path: &str) -> String {
    let encoded = utf8_percent_encode(&path.replace(std::path::MAIN_SEPARATOR, "/"), ESCAPED_IN_PATH).to_string();
    match Path::new(path).is_absolute() {
        false => encoded,
        // A share's server is the host, and a drive keeps its colon.
        true if cfg!(windows) && encoded.starts_with("//") => format!("file:{encoded}"),
        true if cfg!(windows) => format!("file:///{}", encoded.replacen("%3A", ":", 1)),
        true => format!("file:///{}", encoded.trim_start_matches('/')),
    }
}

pub fn document(results: &[Box<RawValue>]) -> String {
    let rules = registry::all_rules().map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": text::shortened(rule.explanation, LONGEST_DESCRIPTION - 1)},
            "help": {"text": rule.explanation, "markdown": rule.explanation},
        })
    });
    let tool = json!({"driver": {"name": "asmeant", "version": env!("CARGO_PKG_VERSION"), "rules": rules.collect::<Vec<_>>()}});
    let schema = "https://json.schemastore.org/sarif-2.1.0.json";
    let log = raw(&Log { version: "2.1.0", schema, runs: [Run { tool, column_kind: "unicodeCodePoints", results }] });
    terminal::escape_json(Box::<str>::from(log).into()) + "\n"
}
