//! The sample configs in `testdata`, and the examples in each rule's own text.
//!
//! Each file of cases has a snapshot with every finding and both fixes of every case, so that no change to a rule goes
//! unseen. The labels in the files were made apart from the rules, and judge the snapshots in turn.

use std::fmt::Write;
use std::sync::Arc;

use asmeant::catalog::{Release, Version};
use asmeant::lint::rules::{self, schema::Schema};
use asmeant::lint::{Diagnostic, Options, Safety, Severity};
use asmeant::text::{ColumnUnit, LineIndex, Span};
use serde_json::{Value, json};

use crate::support::{data, findings, fixed, hermes, line_of, other_savings};

/// The cases whose label says what was meant, and that `fix --unsafe` does not bring there.
const NOT_REPAIRED: &[&str] = &[];

#[derive(serde::Deserialize)]
struct Case {
    id: String,
    kind: String,
    yaml: String,
    /// The release that it was labelled for. Without one that is the oldest, unless the file is stamped as newer.
    release: Option<Version>,
    /// Where the fault is.
    lines: Vec<usize>,
    /// The data that the writer meant, or null where that is not known.
    intended: Value,
    /// The repair lets the agent do more, so it must not be a safe one.
    #[serde(default)]
    grants: bool,
    /// A warning is not enough.
    #[serde(default)]
    error: bool,
}

impl Case {
    fn options(&self) -> Options {
        let stamp = self.yaml.lines().find_map(|line| line.strip_prefix("_config_version: ")?.parse::<u32>().ok());
        let oldest = Some(Release::default().oldest()).filter(|_| stamp.is_none_or(|stamp| stamp <= 33));
        Options { hermes_version: self.release.or(oldest), ..hermes() }
    }
}

#[test]
fn faults_from_public_reports() {
    check_file("cases");
}

#[test]
fn more_faults() {
    check_file("more-cases");
}

#[test]
fn switches_filters_and_toolsets() {
    check_file("switch-cases");
}

#[test]
fn providers_addresses_and_keys() {
    check_file("provider-cases");
}

#[test]
fn fixes_that_could_do_harm() {
    check_file("safety-cases");
}

#[test]
fn blocks_of_platforms() {
    check_file("platforms-cases");
}

#[test]
fn keys_of_the_agent_loop() {
    check_file("agent-cases");
}

#[test]
fn speech_and_display() {
    check_file("speech-cases");
}

#[test]
fn tools_servers_and_hooks() {
    check_file("tool-cases");
}

#[test]
fn toolsets_of_each_release() {
    check_file("toolset-cases");
}

fn check_file(name: &str) {
    let path = format!("{}/testdata/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let transcripts: Vec<String> = cases.iter().map(check_case).collect();
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, transcripts.join("\n"));
    });
}

/// Holds a case against its label, and returns all that `check` and `fix` make of it.
fn check_case(case: &Case) -> String {
    let (id, text) = (&case.id, case.yaml.replace("\r\n", "\n"));
    let options = case.options();
    let found = findings(&text, &options);
    if case.kind == "clean" {
        assert!(found.is_empty(), "{id}: {}", describe(&text, &found));
    } else if case.kind == "harmless" {
        assert!(found.iter().all(|finding| finding.severity != Severity::Error), "{id}: {}", describe(&text, &found));
    } else {
        let mut at_the_fault = found.iter().filter(|finding| case.lines.contains(&line_of(&text, finding)));
        assert!(
            at_the_fault.any(|finding| finding.severity == Severity::Error || !case.error),
            "{id} is missed:\n{}",
            describe(&text, &found)
        );
    }
    for saving in other_savings(&text) {
        assert_eq!(describe(&saving, &findings(&saving, &options)), describe(&text, &found), "{id}: {saving:?}");
    }

    let safe = fixed(&text, &options, Safety::Safe);
    let risky = fixed(&text, &options, Safety::Unsafe);
    let is_as_meant = |result: &str| result != text && pruned(&data(result)) == pruned(&case.intended);
    assert!(safe == text || (is_as_meant(&safe) && !case.grants), "{id} has a wrong safe fix:\n{safe}");
    if !matches!(case.kind.as_str(), "clean" | "harmless") && !case.intended.is_null() {
        assert_eq!(is_as_meant(&risky), !NOT_REPAIRED.contains(&id.as_str()), "{id} comes to:\n{risky}");
    }

    let mut transcript = format!("## {id}\n{}{}", quoted(&text), describe(&text, &found));
    if safe != text {
        write!(transcript, "fix:\n{}", quoted(&safe)).unwrap();
    }
    if risky != safe {
        write!(transcript, "fix --unsafe:\n{}", quoted(&risky)).unwrap();
    }
    transcript
}

fn describe(text: &str, findings: &[Diagnostic]) -> String {
    let index = LineIndex::new(text, ColumnUnit::Char);
    let place = |span: Span| {
        let [start, end] = [span.start, span.end].map(|offset| index.position(offset));
        format!("{}:{}-{}:{}", start.line + 1, start.column + 1, end.line + 1, end.column + 1)
    };
    let mut lines = String::new();
    for finding in findings {
        let (severity, rule) = (finding.severity.name(), finding.rule.name);
        writeln!(lines, "{} {severity}[{rule}] {}", place(finding.span), finding.message).unwrap();
        for (span, label) in &finding.related {
            writeln!(lines, "  {} {label}", place(*span)).unwrap();
        }
        if let Some(help) = &finding.help {
            writeln!(lines, "  help: {help}").unwrap();
        }
        if let Some(fix) = &finding.fix {
            let grade = fix.risk.map_or("safe".to_owned(), |risk| format!("unsafe, {}", risk.describe()));
            writeln!(lines, "  fix ({grade}): {}", fix.title).unwrap();
        }
    }
    lines
}

fn quoted(text: &str) -> String {
    text.lines().map(|line| format!("  | {line}\n")).collect()
}

/// An empty mapping reads the same as an absent one.
fn pruned(data: &Value) -> Value {
    let Some(entries) = data.as_object() else { return data.clone() };
    entries.iter().map(|(key, value)| (key.clone(), pruned(value))).filter(|(_, value)| *value != json!({})).collect()
}

#[test]
fn each_rule_reports_its_bad_example_and_accepts_its_good_one() {
    let schema = Schema::compile(&json!({"properties": {"replicas": {"type": "integer"}}}), |_| Err("no file".into()));
    let with_schema =
        Options { schemas: vec![Arc::new(schema.unwrap())], ..Options::new(asmeant::lint::Dialect::Yaml) };
    for rule in rules::all().filter(|rule| !rule.needs_a_home()) {
        let options = if rule.name == rules::schema::RULE.name { &with_schema } else { &hermes() };
        let reported = |text| findings(text, options).iter().map(|finding| finding.rule.name).collect::<Vec<_>>();
        assert_eq!(reported(rule.bad), [rule.name]);
        assert_eq!(reported(rule.good), [""; 0], "{}", rule.name);
    }
}
