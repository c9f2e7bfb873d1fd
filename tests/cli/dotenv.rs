//! Our reader of `.env` against what Hermes made of generated files, which `tests/real/test_variables.py` records.

use std::collections::BTreeMap;

use asmeant::catalog::Release;
use asmeant::model::dotenv::{Dotenv, decode};

use crate::support::Sandbox;

/// Some releases keep a CR inside quotes.
fn comparable(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[test]
fn generated_files_are_read_as_hermes_reads_them() {
    let mut differences = Vec::new();
    for version in ["0.19.0", "0.22.2"] {
        let path = format!("{}/testdata/dotenv/{version}.jsonl", env!("CARGO_MANIFEST_DIR"));
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let (file, theirs): (String, BTreeMap<String, String>) = serde_json::from_str(line).unwrap();
            let bytes = Vec::from_iter(file.chars().map(|char| char as u8));
            let plain = |name: &str, value: &str| (comparable(name), comparable(value));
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
fn a_file_in_utf_16_gets_a_warning_and_is_not_shown() {
    let sandbox = Sandbox::new();
    let bytes = Vec::from_iter("\u{feff}LAB_KEY=madeup\n".encode_utf16().flat_map(u16::to_le_bytes));
    std::fs::write(sandbox.path("x.env"), bytes).unwrap();
    let shown = sandbox.run(&["check", "x.env"]).text().replace('\0', "");
    assert!(shown.contains("UTF-16") && shown.contains("1 warning") && !shown.contains("madeup"), "{shown}");
}

#[test]
fn a_variable_is_explained_and_found_by_a_word() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["explain", "DISCORD_AUTO_THREAD"]).stdout.contains("discord.auto_thread"));
    assert!(sandbox.run(&["explain", "yolo"]).stdout.contains("HERMES_YOLO_MODE"));
}
