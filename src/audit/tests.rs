use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::*;
use crate::lint::Severities;

fn run(source: &str) -> Audit {
    let options =
        Options { description_limit: DEFAULT_DESCRIPTION_LIMIT, severities: Severities::new(), shows_excerpts: true };
    audit(source, &options).unwrap_or_else(|error| panic!("{error} in:\n{source}"))
}

/// The text under each finding.
fn marked(source: &str) -> Vec<&str> {
    run(source).findings.iter().map(|(finding, _)| finding.span.slice(source)).collect()
}

#[test]
fn each_rule_reports_its_bad_example_and_accepts_its_good_one() {
    for rule in RULES {
        let rules_of = |source| {
            let mut audit = run(source);
            let total = audit.sizes.iter().map(|size| size.tokens).sum();
            let budget = if rule.name == "token-budget" { 20 } else { usize::MAX };
            token_budget::check([&mut audit].into_iter(), total, budget);
            assert!(audit.findings.iter().all(|(_, wasted)| *wasted > 0), "{}", rule.name);
            audit.findings.iter().map(|(finding, _)| finding.rule.name).collect::<Vec<_>>()
        };
        assert_eq!(rules_of(rule.bad), [rule.name]);
        assert_eq!(rules_of(rule.good), [""; 0], "{}", rule.name);
    }
}

#[test]
fn the_labelled_declarations_have_the_findings_that_they_expect() {
    for source in [
        include_str!("../../testdata/declarations/english.yaml"),
        include_str!("../../testdata/declarations/chinese.yaml"),
    ] {
        let file = data::read(source).unwrap();
        let mut expected = BTreeSet::new();
        for tool in find(&file).unwrap().tools {
            for label in tool.declaration.get("expect").into_iter().flat_map(data::Data::items) {
                let label = label.as_str().unwrap();
                expected.insert(match label.split_once(' ') {
                    Some((rule, parameter)) => format!("{rule} {}.{parameter}", tool.name),
                    None => format!("{label} {}", tool.name),
                });
            }
        }
        let findings = run(source).findings.into_iter();
        let found: BTreeSet<_> = findings.map(|(it, _)| format!("{} {}", it.rule.name, it.key.unwrap())).collect();
        assert_eq!(found, expected);
    }
}

#[test]
fn every_wrapping_gives_the_same_size_and_finding() {
    let schema = json!({"type": "object", "properties": {"days": {"type": "integer", "description": "Default 3."}}});
    let flat = |key: &str| json!({"name": "forecast", "description": "Get it.", key: schema});
    let (mcp, openai) = (flat("inputSchema"), json!({"type": "function", "function": flat("parameters")}));
    let bedrock = json!({"name": "forecast", "description": "Get it.", "inputSchema": {"json": schema}});
    let mut responses = flat("parameters");
    responses["type"] = json!("function");
    let sources = [
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [mcp]}}).to_string(),
        json!([{"id": 1, "result": {}}, {"id": 2, "result": {"tools": [mcp]}}]).to_string(),
        format!("{}\n{1}\n{1}\n", json!({"result": {"capabilities": {"tools": {}}}}), json!({"tools": [mcp]})),
        json!([openai]).to_string(),
        openai.to_string(),
        json!([flat("input_schema")]).to_string(),
        json!({"tools": [responses, {"type": "web_search"}, {"type": "bash_20250124", "name": "bash"}]}).to_string(),
        json!({"tools": [{"type": "namespace", "name": "weather", "tools": [responses]}]}).to_string(),
        json!({"request": {"body": {"messages": [flat("parameters")], "tools": [openai]}}}).to_string(),
        json!({"functions": [flat("parameters")]}).to_string(),
        json!({"tools": [{"functionDeclarations": [flat("parameters")]}]}).to_string(),
        json!({"toolConfig": {"tools": [{"toolSpec": bedrock}]}}).to_string(),
        format!("tools:\n  forecast:\n    description: Get it.\n    parameters: {schema}\n"),
        format!("\u{feff}{mcp:#}").replace("  ", "\t").replace('\n', "\r\n"),
    ];
    let tokens = tokens::count(&flat("parameters").to_string());
    for source in &sources {
        let sizes: Vec<_> = run(source).sizes.into_iter().map(|size| (size.name, size.tokens)).collect();
        assert_eq!(sizes, [("forecast".to_owned(), tokens)], "{source}");
        assert_eq!(marked(source), ["Default 3"], "{source}");
    }
}

#[test]
fn a_phrase_is_marked_exactly_however_its_description_is_spelled() {
    for (spelling, phrase) in [
        (r#""\ud83d\ude00 \"\u5929\"\n\/\\u \ud83d \u9ed8\u8ba4 3\u3002""#, r"\u9ed8\u8ba4 3"),
        ("\"😀\u{7f} \\u00a0 defaults\\u0020to 3.\"", "defaults\\u0020to 3"),
    ] {
        let source = format!(r#"{{"name":"f","parameters":{{"days":{{"type":"integer","description":{spelling}}}}}}}"#);
        assert_eq!(marked(&source), [phrase]);
    }
    for (spelling, phrase) in [
        ("'It''s 天, default 3.'", "default 3"),
        ("> # note\n      Days. Defaults\n      to 3.", "Defaults\n      to 3"),
        ("&text Days\n      ahead, default 3.", "default 3"),
        ("\"\\U0001F600 \\x41\\\n      b, default 3.\"", "default 3"),
    ] {
        let source = format!("name: f\nparameters:\n  days:\n    type: integer\n    description: {spelling}\n");
        assert_eq!(marked(&source), [phrase]);
    }
}

#[test]
fn of_duplicate_keys_the_last_is_read_and_both_are_marked() {
    let source = r#"{"name":"f","parameters":{"days":{"required":true,"default":3},"days":{"default":4}}}"#;
    let [(finding, _)] = &run(source).findings[..] else { panic!() };
    assert_eq!(finding.rule.name, "duplicate-key");
    assert_eq!([finding.related[0].0.start, finding.span.start], [26, 63]);
}

#[test]
fn compact_parameters_may_have_the_names_of_keywords() {
    let source = "name: f\nparameters:\n  type: {required: true, default: a}\n  properties: {type: object, required: true, default: {}}\n";
    assert_eq!(marked(source), ["a", "{}"]);
}

#[test]
fn references_may_form_a_cycle() {
    let schema = json!({"$defs": {"A": {"anyOf": [{"$ref": "#/$defs/A"}, {"enum": ["a", "b"]}]}},
        "properties": {"mode": {"$ref": "#/$defs/A", "description": "One of: a, b"}, "q": {"$ref": "#"}}});
    assert_eq!(marked(&json!({"name": "f", "inputSchema": schema}).to_string()), ["\"q\""]);
}

#[test]
fn twins_are_found_among_many_tools_that_share_most_words() {
    let tool = |verb: &str, index: usize| json!({"name": format!("{verb}_item{index}"), "description": format!("{verb} item{index} from the shared store of the account")});
    let tools: Value = (0..2000).map(|index| tool("get", index)).chain([tool("fetch", 1000)]).collect();
    assert_eq!(marked(&tools.to_string()), ["\"fetch_item1000\""]);
}

#[test]
fn any_description_gives_findings_inside_the_file() {
    let parts = [
        "f(",
        ")",
        "）",
        "{\"mode\":",
        "}",
        "Example:",
        "示例：",
        "default",
        " is ",
        "默认",
        "3",
        "天",
        "'a'",
        "`b`",
        ", ",
        " or ",
        "、",
        "one of ",
        "可选值",
        "mode",
        "days",
        ":",
        "\n",
        " ",
        "。",
        ". ",
        "😀",
        "\\",
        "\"",
        "(",
        "=",
        "\u{a0}",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    let mut findings = 0;
    for _ in 0..1500 {
        let mut text = || (0..random.usize(..24)).map(|_| parts[random.usize(..parts.len())]).collect::<String>();
        let parameters = json!({"mode": {"description": text()}, "days": {"type": "integer", "description": text()}});
        let source = json!({"name": "f", "description": text(), "parameters": parameters}).to_string();
        let marks = marked(&source);
        assert!(marks.iter().all(|mark| !mark.trim().is_empty()), "{source}");
        findings += marks.len();
    }
    assert!(findings > 50, "{findings}");
}

#[test]
fn a_list_of_values_keeps_its_slashes_and_is_none_if_they_are_forbidden() {
    let advice = |description: &str| {
        let source = json!({"name": "f", "parameters": {"unit": {"type": "string", "description": description}}});
        let findings = run(&source.to_string()).findings.into_iter();
        let help = findings.filter(|(it, _)| it.rule.name == "enum-in-prose").find_map(|(it, _)| it.help.clone());
        help.map(|help| help.split('`').nth(1).unwrap().replace('"', ""))
    };
    for (description, values) in [
        ("One of: image/png, image/jpeg.", "image/png, image/jpeg"),
        ("One of km/h, m/s, mph", "km/h, m/s, mph"),
        ("Allowed values: read, write, read/write.", "read, write, read/write"),
        ("可选值：asc/desc", "asc, desc"),
        ("Never empty. One of: asc / desc", "asc, desc"),
    ] {
        assert_eq!(advice(description), Some(format!("enum: [{values}]")), "{description}");
    }
    for description in [
        "Allowed type: image/png",
        "Unit: km/h",
        "Supported format: DD/MM/YYYY",
        "One of json/csv or xml",
        "Cannot be one of admin, root.",
        "Any name that is not one of: admin, root.",
        "Anything other than one of admin, root.",
        "Disallowed values: a1, b1.",
        "Unsupported values: foo, bar.",
        "Values: foo, bar; these are reserved.",
        "禁止取值：admin、root",
        "One of: small, large. A custom size works too.",
    ] {
        assert_eq!(advice(description), None, "{description}");
    }
}
