//! The sample faults in `testdata`, and the examples in each rule's own text.

use std::sync::Arc;

use asmeant::lint::rules::{self, schema::Schema};
use asmeant::lint::{Options, Safety};
use serde_json::{Value, json};

use crate::support::{data, findings, fixed, hermes, line_of, other_savings};

fn cases() -> Vec<Value> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata")).unwrap();
    let files = folder.map(|entry| entry.unwrap().path()).filter(|path| path.to_str().unwrap().ends_with("cases.json"));
    let cases: Vec<Value> =
        files.flat_map(|path| serde_json::from_slice::<Vec<Value>>(&std::fs::read(path).unwrap()).unwrap()).collect();
    assert!(cases.len() > 50);
    cases
}

/// An empty mapping reads the same as an absent one.
fn pruned(data: &Value) -> Value {
    let Some(entries) = data.as_object() else { return data.clone() };
    entries.iter().map(|(key, value)| (key.clone(), pruned(value))).filter(|(_, value)| *value != json!({})).collect()
}

#[test]
fn each_fault_is_reported_at_its_line_and_no_valid_config_is() {
    for case in cases() {
        let text = case["yaml"].as_str().unwrap().replace("\r\n", "\n");
        for text in other_savings(&text).iter().chain([&text]) {
            let lines: Vec<_> = findings(text, &hermes()).iter().map(|finding| json!(line_of(text, finding))).collect();
            match case["kind"] == "clean" {
                true => assert!(lines.is_empty(), "{}: {lines:?}", case["id"]),
                false => {
                    assert!(lines.iter().any(|line| case["lines"].as_array().unwrap().contains(line)), "{}", case["id"])
                }
            }
        }
    }
}

#[test]
fn a_safe_fix_gives_what_was_meant_and_most_faults_can_be_repaired() {
    let (mut fixable, mut repaired) = (0, 0);
    for case in cases().iter().filter(|case| case["kind"] != "clean") {
        let text = case["yaml"].as_str().unwrap();
        let is_as_meant = |result: &str| result != text && pruned(&data(result)) == pruned(&case["intended"]);
        let safe = fixed(text, &hermes(), Safety::Safe);
        assert!(safe == text || is_as_meant(&safe), "{}:\n{safe}", case["id"]);
        fixable += usize::from(!case["intended"].is_null());
        repaired += usize::from(is_as_meant(&fixed(text, &hermes(), Safety::Unsafe)));
    }
    assert!(repaired * 10 >= fixable * 9, "{repaired} of {fixable}");
}

#[test]
fn each_rule_reports_its_bad_example_and_accepts_its_good_one() {
    let schema = Schema::compile(&json!({"properties": {"replicas": {"type": "integer"}}}), |_| Err("no file".into()));
    let with_schema =
        Options { schemas: vec![Arc::new(schema.unwrap())], ..Options::new(asmeant::lint::Dialect::Yaml) };
    for rule in rules::ALL {
        let options = if rule.name == rules::schema::RULE.name { &with_schema } else { &hermes() };
        let reported = |text| findings(text, options).iter().map(|finding| finding.rule.name).collect::<Vec<_>>();
        assert_eq!(reported(rule.bad), [rule.name]);
        assert_eq!(reported(rule.good), [""; 0], "{}", rule.name);
    }
}
