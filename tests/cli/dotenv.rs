//! Our reader of `.env` against what Hermes made of generated files, which `tests/real/test_variables.py` records.

use std::collections::BTreeMap;

use asmeant::catalog::Release;
use asmeant::model::dotenv::{Dotenv, decode};

use crate::support::Sandbox;

/// Some releases keep a CR inside quotes. Of a file in Latin-1, a rewrite spoils what is not ASCII.
fn comparable(text: &str, is_latin_1: bool) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if is_latin_1 { text.replace('\u{fffd}', "é") } else { text }
}

#[test]
fn generated_files_are_read_as_hermes_reads_them() {
    let mut differences = Vec::new();
    for version in ["0.19.0", "0.22.2"] {
        let path = format!("{}/testdata/dotenv/{version}.jsonl", env!("CARGO_MANIFEST_DIR"));
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let (file, theirs): (String, BTreeMap<String, String>) = serde_json::from_str(line).unwrap();
            let bytes = Vec::from_iter(file.chars().map(|char| char as u8));
            let is_latin_1 = std::str::from_utf8(&bytes).is_err();
            let plain = |name: &str, value: &str| (comparable(name, is_latin_1), comparable(value, is_latin_1));
            let dotenv = Dotenv::parse(&decode(&bytes).unwrap(), Release::named(version.parse().unwrap()), &|_| None);
            let ours = BTreeMap::from_iter(dotenv.in_force().map(|it| plain(&it.name, it.text())));
            if ours != theirs.iter().map(|(name, value)| plain(name, value)).collect() {
                differences.push(format!("{version}: {line}\n  ours: {ours:?}"));
            }
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}

#[test]
fn outside_a_home_only_the_format_is_judged() {
    let sandbox = Sandbox::new();
    sandbox.write("app/x.env", "HERMES_YOLO_MODE=1\nTELEGRAM_TOKEN=a\nHERMES_API_TIMEOUT=1h\nDEBUG\nPORT=1\nPORT=2\n");
    let found = sandbox.run(&["check", "--format", "json", "app/x.env"]).json();
    let rules = Vec::from_iter(found["diagnostics"].as_array().unwrap().iter().map(|finding| &finding["rule"]));
    assert_eq!(rules, ["duplicate-key"]);
}

#[test]
fn a_variable_is_explained_and_found_by_a_word() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["explain", "DISCORD_AUTO_THREAD"]).stdout.contains("discord.auto_thread"));
    assert!(sandbox.run(&["explain", "yolo"]).stdout.contains("HERMES_YOLO_MODE"));
}
