//! `asmeant.toml`, `ignore` comments, and validation against a JSON Schema.

use insta::assert_snapshot;

use crate::support::{CONFIG, Sandbox};

fn short(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.run(&[&["check", "--format", "short"], args].concat()).stdout
}

#[test]
fn the_nearest_settings_exclude_files_also_when_they_are_named() {
    let sandbox = Sandbox::new();
    for path in ["vendor/a.yaml", "app/a.gen.yaml", "own/vendor/a.yaml"] {
        sandbox.write(path, "a: 1\na: 1\n");
    }
    sandbox.write("asmeant.toml", "\u{feff}exclude = ['vendor/', '*.gen.yaml']\r\n");
    sandbox.write("own/asmeant.toml", "[rules]\nduplicate-key = 'warning'\n");
    sandbox.run(&["fix", "vendor/a.yaml", "own/../app/a.gen.yaml"]).exits(0).says("2 excluded");
    assert_eq!(sandbox.read("vendor/a.yaml"), "a: 1\na: 1\n");
    sandbox.run(&["check", "."]).exits(0).says("own/vendor/a.yaml:2:1").says("1 warning");
}

#[test]
fn catalogues_add_keys_to_hermes_or_describe_another_program() {
    let sandbox = Sandbox::new();
    sandbox.write("asmeant.toml", "hermes = ['bot.yaml']\n[[catalogs]]\npath = 'plugin.toml'\n[[catalogs]]\npath = 'app.toml'\nfiles = ['app.yaml']\n");
    sandbox.write("plugin.toml", "\"agent.mood\" = { type = 'string', values = ['calm'], doc = 'How it feels.' }\n");
    sandbox.write("app.toml", "ports = { type = 'list' }\nlicence = { type = 'string', secret = true }\n");
    sandbox.write("bot.yaml", "agent:\n  mood: clam\n  max_turns: 5\n");
    sandbox.write("app.yaml", "licence: hunter\nports: '[80]'\n");
    assert_snapshot!(short(&sandbox, &["bot.yaml", "app.yaml"]), @r#"
    bot.yaml:2:9: error[bad-value]: `agent.mood` takes calm but is "clam", so Hermes ignores it or fails on it; did you mean `calm`?
    app.yaml:2:8: error[stringified-collection]: `ports` is a string that only looks like a list, so the program does not read it as one; write a real list, without the outer quotes
    "#);
    sandbox.run(&["fix", "app.yaml"]).exits(0).says(" licence: ********");
    sandbox.run(&["explain", "agent.mood"]).says("How it feels.");
    assert_eq!(
        sandbox.run(&["schema"]).json()["properties"]["agent"]["properties"]["mood"]["description"],
        "How it feels."
    );
}

#[test]
fn a_mistake_in_the_settings_is_a_finding_and_stops_edits() {
    let sandbox = Sandbox::with_config("model: a\nmodel: a\n");
    sandbox.write("bad.toml", "a = { type = 'map' }\nb = { type = 'text' }\n");
    for (settings, finding) in [
        ("\nexcludes = []\n", "asmeant.toml:2:1: error[settings]: unknown field `excludes`"),
        (
            "[rules]\nduplicate-keys = 'off'\n",
            "asmeant.toml:2:1: error[settings]: there is no rule `duplicate-keys`; did you mean",
        ),
        ("exclude = ['a', '[b']\n", "asmeant.toml:1:17: error[settings]"),
        ("[[catalogs]]\npath = 'none.toml'\n", "asmeant.toml:2:8: error[settings]"),
        ("[[catalogs]]\npath = 'bad.toml'\n", "bad.toml:2:14: error[settings]: `text` is not a type word"),
    ] {
        sandbox.write("asmeant.toml", settings);
        sandbox.run(&["fix", "--format", "short"]).exits(1).says(finding).says("duplicate-key");
        sandbox.run(&["set", "model", "b"]).exits(2);
    }
    assert_eq!(sandbox.read(CONFIG), "model: a\nmodel: a\n");
}

#[test]
fn a_comment_silences_a_line_or_the_file_and_is_reported_if_it_silences_nothing() {
    let sandbox = Sandbox::with_config(
        "# asmeant: ignore[bad-value]\n\ntimezone: Nowhere\nagent:\n  one: 1  # asmeant: ignore[unknown-key]\n  # asmeant: ignore[unknown-key, wrong-type]\n  two: 2\n  three: '# asmeant: ignore[unknown-key]'\n  max_turns: 5  # asmeant: ignore[unkown-key]\n",
    );
    assert_snapshot!(short(&sandbox, &[]), @r#"
    ~/.hermes/config.yaml:6:5: warning[unused-ignore]: there is no `wrong-type` finding to ignore here; remove the comment
    ~/.hermes/config.yaml:8:3: warning[unknown-key]: `agent.three` is not a key that Hermes reads, so it has no effect; remove it; `asmeant explain agent` lists the keys that are read here
    ~/.hermes/config.yaml:9:19: warning[unused-ignore]: there is no rule `unkown-key`; did you mean `unknown-key`?
    "#);
}

#[test]
fn a_schema_is_checked_with_exact_spans_in_every_document() {
    let sandbox = Sandbox::new();
    sandbox.write("s/app.json", r#"{"properties": {"on": {"type": "string"}, "ports": {"items": {"$ref": "../port.yaml"}}, "token": {"maxLength": 2}}, "required": ["on"], "additionalProperties": false}"#);
    sandbox.write("port.yaml", "type: integer\n");
    sandbox.write("app.yaml", "on: no\nports: [80, http]\ntoken: hunter\n---\nextra: 1\n---\n");
    let by_flag = short(&sandbox, &["--schema", "s/app.json", "app.yaml"]);
    assert_snapshot!(by_flag, @r#"
    app.yaml:2:13: error[schema]: "http" is not of type "integer"; see `/type` in the schema
    app.yaml:3:8: error[schema]: "********" is longer than 2 characters; see `/properties/token/maxLength` in the schema
    app.yaml:5:1: error[schema]: "on" is a required property; see `/required` in the schema
    app.yaml:5:1: error[schema]: the schema allows no key `extra` here; see `/additionalProperties` in the schema
    "#);
    sandbox.write("asmeant.toml", "[[schemas]]\npath = 's/app.json'\nfiles = ['app.yaml']\n");
    assert_eq!(short(&sandbox, &["app.yaml", "port.yaml"]), by_flag);
    sandbox.write("remote.json", r#"{"$ref": "https://example.com/schema.json"}"#);
    sandbox.run(&["check", "--schema", "remote.json", "app.yaml"]).exits(2).says("no network connection");
}

#[test]
fn a_schema_sees_the_numbers_of_yaml_1_2_and_may_refer_to_any_name() {
    let sandbox = Sandbox::new();
    sandbox.write("app.json", r#"{"items": {"$ref": "my%20%E6%95%B0.json"}}"#);
    sandbox.write("my 数.json", r#"{"type": "number", "minimum": 15}"#);
    sandbox.write("app.yaml", "[0o17, +1.5e3, .5e3, .inf]\n");
    sandbox.run(&["check", "--schema", "app.json", "app.yaml"]).exits(0);
    sandbox.write("app.yaml", "[0o16, -.inf, 1_000]\n");
    sandbox.run(&["check", "--schema", "app.json", "app.yaml"]).exits(1).says("3 errors");
}

#[test]
fn a_schema_with_an_id_finds_its_siblings_and_a_mistake_is_placed_in_its_file() {
    let sandbox = Sandbox::new();
    sandbox.write("app.yaml", "a: 99999999999999999999999\nBad: 1\n");
    let check = || sandbox.run(&["check", "--schema", "s/main.json", "app.yaml", "--format", "short"]);
    for id in ["https://example.invalid/s/main.json", "/schemas/main", "main.json"] {
        let names = r#""propertyNames": {"pattern": "^[a-z]+$"}"#;
        sandbox.write(
            "s/main.json",
            format!(r#"{{"$id": "{id}", {names}, "properties": {{"a": {{"$ref": "b.json"}}}}}}"#),
        );
        sandbox.write("s/b.json", r#"{"type": "integer"}"#);
        check().exits(1).says("app.yaml:2:1: error[schema]: the key `Bad` does not match").says("1 error");
        sandbox.write("s/b.json", r#"{"type": "intger"}"#);
        check().exits(2).says("(see `b.json#/type`)");
    }
}
