//! `fix`.

use insta::assert_snapshot;

use crate::support::{CONFIG, Sandbox};

const FAULTY: &str = "agent:\n  disabled_toolsets: '[\"tts\"]'  # quiet\n  max_turn: 60\n";

#[test]
fn it_prints_the_diff_then_what_remains_and_what_it_held_back() {
    let sandbox = Sandbox::with_config(FAULTY);
    assert_snapshot!(sandbox.run(&["fix", "--format", "short"]).exits(0).text(), @r#"
    --- ~/.hermes/config.yaml
    +++ ~/.hermes/config.yaml
    @@ -1,3 +1,4 @@
     agent:
    -  disabled_toolsets: '["tts"]'  # quiet
    +  disabled_toolsets:  # quiet
    +    - tts
       max_turn: 60
    Applied 1 fix in 1 file; `asmeant undo` takes that back.
    ~/.hermes/config.yaml:4:3: warning[unknown-key]: `agent.max_turn` is not a key that Hermes reads, so it has no effect; did you mean `max_turns`?
    Judged for every known Hermes; `--hermes-version` names the one that you run.
    Checked 1 Hermes config: 1 warning. Held back: 1 fix, which `--unsafe` applies.
    "#);
    sandbox.run(&["fix"]).exits(0).says("Nothing was changed");
    sandbox.run(&["fix", "--unsafe", "--strict"]).exits(0).says("no findings");
    assert_eq!(sandbox.read(CONFIG), "agent:\n  disabled_toolsets:  # quiet\n    - tts\n  max_turns: 60\n");
}

#[test]
fn a_dry_run_writes_nothing_at_all() {
    let sandbox = Sandbox::with_config(FAULTY);
    sandbox.run(&["fix", "--dry-run"]).says("+    - tts");
    sandbox.run(&["set", "timezone", "UTC", "--dry-run"]).says("+timezone: UTC");
    assert!(sandbox.read(CONFIG) == FAULTY && !sandbox.path("state").exists());
}

#[test]
fn json_stays_json_beside_the_diff() {
    let run = Sandbox::with_config(FAULTY).run(&["fix", "--format", "json"]).says("+    - tts");
    assert_eq!(run.json()["diagnostics"][0]["fix"], "unsafe");
}

#[test]
fn files_are_fixed_one_by_one_and_undone_as_one() {
    let sandbox = Sandbox::new();
    let texts = ["a: 1\na: 1\n", "b: 1\nb: 2\n", "c: []\nc: [1]\n"];
    texts.iter().enumerate().for_each(|(index, text)| sandbox.write(format!("r/{index}.yaml"), text));
    sandbox.run(&["fix", "r", "missing.yaml"]).exits(2).says("2 fixes in 2 files").says("--keep first");
    let read = || [0, 1, 2].map(|index| sandbox.read(format!("r/{index}.yaml")));
    assert_eq!(read(), ["a: 1\n", texts[1], "c: [1]\n"]);
    sandbox.run(&["undo"]).exits(0);
    assert_eq!(read(), texts);
}

#[test]
fn the_example_profiles_give_the_same_findings_and_edits_however_they_are_saved() {
    type Variant = fn(&str) -> String;
    let variants: [Variant; 6] = [
        |text| text.replace('\n', "\r\n"),
        |text| format!("\u{feff}{text}"),
        |text| text.trim_end().to_owned(),
        |text| text.replace("# ", "# Café 名前 😀 שלום "),
        |text| text.replace("model: ", "model:    ").replace("33\n", "33   \n"),
        |text| text.replace("demo", "de\u{301}mo-ü"),
    ];
    for profile in ["", "profiles/coder", "profiles/ops", "profiles/research", "profiles/support", "profiles/writer"] {
        let path = format!("{}/testdata/hermes/{profile}/config.yaml", env!("CARGO_MANIFEST_DIR"));
        let outcome = |text: &str| {
            let sandbox = Sandbox::with_config(text);
            let findings = sandbox.run(&["check", "--format", "short"]).exits(1).stdout;
            sandbox.run(&["fix"]).exits(0);
            sandbox.run(&["add", "agent.disabled_toolsets", "todo"]).exits(0);
            (findings, sandbox.read(CONFIG))
        };
        let original = std::fs::read_to_string(path).unwrap();
        let (findings, edited) = outcome(&original);
        variants
            .iter()
            .for_each(|variant| assert_eq!(outcome(&variant(&original)), (findings.clone(), variant(&edited))));
    }
}

#[test]
fn only_the_fixes_of_the_named_rules_are_made() {
    let sandbox =
        Sandbox::with_config("display:\n  compact: 'false'\n  bell_on_complete: true\n  bell_on_complete: true\n");
    sandbox.run(&["fix", "--rule", "duplicate-kye"]).exits(2).says("did you mean `duplicate-key`?");
    sandbox.run(&["fix", "--rule", "duplicate-key,ineffective-setting"]).exits(1).says("quoted-boolean");
    assert_eq!(sandbox.read(CONFIG), "display:\n  compact: 'false'\n  bell_on_complete: true\n");
}
