//! The general rules go by a catalogue's attributes, and not by the names that Hermes gives its keys.

use asmeant::catalog::load;
use asmeant::lint::{Dialect, Options, Safety};

use crate::support::{data, findings, fixed};

const LINES: &str = r#"
"ram" = { type = "int", unit = "megabytes" }
"container_memory" = { type = "int" }
"wake" = { type = "int", unit = "hour-of-day" }
"folder" = { type = "string", path = true }
"cwd" = { type = "string" }
"api" = { type = "string", format = "url", base_address = true }
"base_url" = { type = "string", format = "url" }
"hosts" = { type = "map", string_names = true }
"hosts.*" = { type = "int" }
"providers" = { type = "map" }
"providers.*" = { type = "int" }
"job" = { type = "map", shorthand = "program" }
"job.program" = { type = "string" }
"job.flags" = { type = "list", arguments = true }
"policy" = { retired = true, replaced_by = { ask = "confirm" } }
"write_mode" = { retired = true }
"confirm" = { type = "bool" }
"#;

fn options() -> Options {
    Options::new(Dialect::Custom(load(None, &[LINES]).unwrap()))
}

#[test]
fn an_attribute_brings_its_fix() {
    for (before, after) in [
        ("ram: 4g", "ram: 4096"),
        ("wake: 4:00", "wake: 4"),
        ("folder: ~", "folder: '~'"),
        ("api: https://example.com/v1/models", "api: https://example.com/v1"),
        ("job: {flags: -v -x}", "job: {flags: [-v, -x]}"),
        ("job: {program: [ls, -l]}", "job: {program: ls, flags: [-l]}"),
        ("policy: ask", "confirm: true"),
    ] {
        assert_eq!(data(&fixed(&format!("{before}\n"), &options(), Safety::Unsafe)), data(after), "{before}");
    }
    assert_eq!(findings("hosts: {80: 1}\n", &options())[0].rule.name, "misread-scalar");
}

#[test]
fn a_name_of_hermes_brings_nothing() {
    for text in ["cwd: ~\n", "base_url: https://example.com/v1/models\n", "providers: {80: 1}\n"] {
        assert!(findings(text, &options()).is_empty(), "{text}");
    }
    assert!(findings("container_memory: 4g\n", &options())[0].fix.is_none());
    assert_eq!(findings("write_mode: approve\n", &options())[0].fix.as_ref().unwrap().title, "Remove it");
}
