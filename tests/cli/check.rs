//! `check`: which files it reads and as what, its formats, and its exit status.

use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::json;

use crate::support::{CONFIG, Sandbox};

const DUPLICATE: &str = "agent:\n  disabled_toolsets: [tts]\n  max_turns: 60\n  disabled_toolsets: []\n";
const WRONG_TYPE: &str = "agent:\n  max_turns: many\n";

fn reported_files(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let json = sandbox.run(&[&["check", "--format", "json"], args].concat()).json();
    json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["file"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

#[test]
fn a_duplicate_shows_both_keys_and_what_is_lost() {
    assert_snapshot!(Sandbox::with_config(DUPLICATE).run(&["check"]).exits(1).stdout, @r#"
    error[duplicate-key]

      × `agent.disabled_toolsets` is set twice: Hermes gets [] and loses [tts] (Hermes from 0.22.2 on refuses the whole file)
       ╭─[~/.hermes/config.yaml:4:3]
     1 │ agent:
     2 │   disabled_toolsets: [tts]
       ·   ────────┬────────
       ·           ╰── this one is lost
     3 │   max_turns: 60
     4 │   disabled_toolsets: []
       ·   ────────┬────────
       ·           ╰── this one wins
       ╰────
      help: keep one entry with everything that is set [fix: safe]

    Judged for every known Hermes; `--hermes-version` names the one that you run.
    Checked 1 Hermes config: 1 error. `asmeant fix` repairs 1.
    "#);
}

#[test]
fn each_format_gives_the_same_place() {
    let sandbox = Sandbox::new();
    sandbox.write("a b,c.yaml", "# 注释\r\n名: {😀: 1, 😀: '100%'}\r\n");
    let run = |format| sandbox.run(&["check", "--format", format, "a b,c.yaml"]).exits(1);
    assert_snapshot!(run("short").stdout + &run("github").stdout, @r#"
    a b,c.yaml:2:11: error[duplicate-key]: `名.😀` is set twice: the program gets "100%" and loses 1; choose with `asmeant fix --keep first` or `--keep last`
    ::error file=a b%2Cc.yaml,line=2,endLine=2,col=11,endColumn=12,title=asmeant (duplicate-key)::`名.😀` is set twice: the program gets "100%25" and loses 1%0Ahelp: choose with `asmeant fix --keep first` or `--keep last`
    "#);
    let mut json = run("json").json();
    assert!(json["diagnostics"][0]["message"].take().is_string() && json["diagnostics"][0]["help"].take().is_string());
    let expected = json!({"file": "a b,c.yaml", "line": 2, "column": 11, "end_line": 2, "end_column": 12, "rule": "duplicate-key",
        "severity": "error", "key": "名.😀", "message": null, "help": null, "fix": null});
    assert_eq!(json, json!({"version": 1, "files": 1, "diagnostics": [expected], "releases": []}));
    let region = json!({"startLine": 2, "startColumn": 11, "endLine": 2, "endColumn": 12});
    let place = json!({"artifactLocation": {"uri": "a%20b%2Cc.yaml"}, "region": region});
    assert_eq!(run("sarif").json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
    for rule in run("sarif").json()["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap() {
        assert!((1..=1024).contains(&rule["fullDescription"]["text"].as_str().unwrap().chars().count()), "{rule}");
    }
}

#[test]
fn annotations_and_uris_have_slashes_on_every_system() {
    let sandbox = Sandbox::new();
    sandbox.write("deploy/a.yaml", DUPLICATE);
    // `Sandbox::run` would hide the separators.
    let printed = |format, path| {
        String::from_utf8(sandbox.command(&["check", "--format", format, path]).output().unwrap().stdout).unwrap()
    };
    assert!(printed("github", "deploy").starts_with("::error file=deploy/a.yaml,"));
    let uri = |path| {
        let log: serde_json::Value = serde_json::from_str(&printed("sarif", path)).unwrap();
        log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone()
    };
    assert_eq!(uri("deploy"), "deploy/a.yaml");
    let file = sandbox.path("deploy/a.yaml");
    assert_eq!(uri(file.to_str().unwrap()), url::Url::from_file_path(&file).unwrap().as_str());
    sandbox.run(&["check", "deploy", "deploy/a.yaml"]).says("1 error");
}

#[test]
fn without_a_path_every_profile_is_checked_in_order() {
    let sandbox = Sandbox::with_config(WRONG_TYPE);
    for name in ["work", "home", "Not-A-Name"] {
        sandbox.write(format!(".hermes/profiles/{name}/config.yaml"), WRONG_TYPE);
    }
    sandbox.write(".hermes/profiles/new/SOUL.md", "");
    sandbox.write(".hermes/hooks/log/HOOK.yaml", "name: log\nevents: 'agent:start'\n");
    let [default, hook, home, work] =
        ["config.yaml", "hooks/log/HOOK.yaml", "profiles/home/config.yaml", "profiles/work/config.yaml"]
            .map(|path| format!("~/.hermes/{path}"));
    assert_eq!(reported_files(&sandbox, &[]), [default, hook, home, work.clone()]);
    assert_eq!(reported_files(&sandbox, &["-p", "work"]), [work]);
    sandbox
        .finish(sandbox.command(&["check"]).env("HERMES_HOME", sandbox.path(".hermes/profiles/work")), "")
        .says("3 Hermes configs and 2 other Hermes files");
    sandbox.run(&["check", "-p", "wrok"]).exits(2).says("did you mean `work`?");
}

#[test]
fn hermes_configs_are_told_from_other_yaml() {
    let sandbox = Sandbox::new();
    let hermes =
        ["r/.hermes/config.yaml", "r/dot_hermes/private_config.yaml", "r/profiles/a/config.yaml", "r/soul/config.yaml"];
    for path in hermes.iter().chain(&["r/ml/config.yaml", "r/.hermes/other.yaml", "r/ignored/.hermes/config.yaml"]) {
        sandbox.write(path, WRONG_TYPE);
    }
    sandbox.write("r/soul/SOUL.md", "");
    sandbox.write("r/.gitignore", "ignored/\n");
    sandbox.write("r/versioned/config.yaml", format!("{WRONG_TYPE}_config_version: 33\n"));
    sandbox.write("r/.github/workflows/ci.yml", "on: push\nx: !Ref a\t\n---\nb: 1\n");
    sandbox.write("r/profiles/gpu/config.yaml", "model: {layers: 3}\nlogging: [a]\n");
    sandbox.write("r/helm/plugins/x/plugin.yaml", "name: [x]\n");
    assert_eq!(reported_files(&sandbox, &["r"]), [&hermes[..], &["r/versioned/config.yaml"]].concat());
    sandbox
        .run(&["check", "r"])
        .says("Checked 5 Hermes configs, 1 other Hermes file and 5 plain YAML files: 5 errors.");
    sandbox.run(&["check", "--as", "yaml", "r"]).exits(0);
    sandbox.run(&["check", "--as", "hermes", "r/ml/config.yaml"]).exits(1);
}

#[test]
fn standard_input_is_read_under_the_name_given() {
    let sandbox = Sandbox::new();
    sandbox.finish(&mut sandbox.command(&["check", "-"]), WRONG_TYPE).exits(0);
    let mut named = sandbox.command(&["check", "-", "--stdin-filename", CONFIG, "--format", "short"]);
    sandbox.finish(&mut named, WRONG_TYPE).exits(1).says(".hermes/config.yaml:2:14: error[wrong-type]");
}

#[test]
fn the_exit_status_tells_findings_from_failures() {
    let sandbox = Sandbox::with_config("agent:\n  max_turn: 5\n");
    sandbox.run(&["check"]).exits(0);
    sandbox.run(&["check", "--strict"]).exits(1);
    sandbox.run(&["check", "missing.yaml", CONFIG]).exits(2).says("cannot read missing.yaml").says("max_turn");
    Sandbox::new().run(&["check"]).exits(2).says("nothing to check");
    Sandbox::new().run(&["check", "."]).exits(2).says("nothing to check");
}

#[test]
fn like_warnings_are_summed_up_with_every_place_marked() {
    let sandbox = Sandbox::with_config("agent:\n  colour: 1\n  max_turn: 5\n  flavour: 2\n");
    assert_snapshot!(sandbox.run(&["check"]).exits(0).stdout, @r#"
    warning[unknown-key]

      ⚠ `agent.colour` and `agent.flavour` are not keys that anything reads, so they have no effect
       ╭─[~/.hermes/config.yaml:2:3]
     1 │ agent:
     2 │   colour: 1
       ·   ───┬──
       ·      ╰── unknown
     3 │   max_turn: 5
     4 │   flavour: 2
       ·   ───┬───
       ·      ╰── unknown
       ╰────
      help: remove it; `asmeant explain agent` lists the keys that are read here

    warning[unknown-key]

      ⚠ `agent.max_turn` is not a key that Hermes reads, so it has no effect
       ╭─[~/.hermes/config.yaml:3:3]
     2 │   colour: 1
     3 │   max_turn: 5
       ·   ────┬───
       ·       ╰── unknown
     4 │   flavour: 2
       ╰────
      help: did you mean `max_turns`? [fix: unsafe, as it is a guess]

    Judged for every known Hermes; `--hermes-version` names the one that you run.
    Checked 1 Hermes config: 2 warnings. `asmeant fix --unsafe` repairs 1.
    "#);
}

#[test]
fn a_closing_bracket_laid_out_as_in_json_does_not_fail_other_yaml() {
    let sandbox = Sandbox::new();
    sandbox.write("compose.yaml", "command: [\n  \"a\"\n]\nentrypoint: [\n  \"b\"\n]\n");
    sandbox.run(&["check", "compose.yaml"]).exits(0).says("most parsers tolerate that");
    sandbox.run(&["check", "compose.yaml", "--as", "hermes"]).exits(1).says("Hermes tolerates that");
}

#[test]
fn other_encodings_are_named() {
    let sandbox = Sandbox::new();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for (bytes, cause) in [
        (utf16("\u{feff}a: 1\n"), "UTF-16"),
        (utf16("a: 1\n"), "UTF-16"),
        (b"a: 1\n# caf\xe9\n".to_vec(), "0xE9 is not UTF-8"),
    ] {
        sandbox.write(CONFIG, &bytes);
        for command in [&["check"][..], &["fix", "--unsafe"], &["set", "timezone", "UTC"], &["get", "timezone"]] {
            sandbox.run(command).exits(1).says(cause);
        }
        assert_eq!(std::fs::read(sandbox.path(CONFIG)).unwrap(), bytes);
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let bomb = (1..12).fold("a0: &a0 x\n".to_owned(), |text, level| {
        format!("{text}a{level}: &a{level} [{}]\n", format!("*a{}, ", level - 1).repeat(9))
    });
    for (text, reason) in
        [(bomb, "aliases expand"), ("[".repeat(100_000), "256 levels"), ("- ".repeat(100_000), "256 levels")]
    {
        Sandbox::with_config(&text).run(&["check"]).exits(2).says(reason);
    }
    let sandbox = Sandbox::with_config(&format!("x-deep:\n{}1\n", "- ".repeat(255)));
    sandbox.run(&["set", "timezone", "UTC"]).exits(0);
    std::fs::File::create(sandbox.path(CONFIG)).unwrap().set_len(65 << 20).unwrap();
    sandbox.run(&["check"]).exits(2).says("64 MiB");
}

#[test]
fn text_from_a_file_stays_text() {
    let sandbox = Sandbox::with_config(
        "\"\\e[2J\\n::error::x\\u202e\": 1\n\"\\e[2J\\n::error::x\\u202e\": 2 # \u{1b}[2J\u{9b}\n",
    );
    for format in ["rich", "short", "json", "sarif", "github"] {
        let text = sandbox.run(&["check", "--format", format]).exits(1).text();
        assert!(!text.contains(['\u{1b}', '\u{9b}', '\u{202e}']) && !text.contains("\n::error::"), "{text}");
    }
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let sandbox = Sandbox::with_config(DUPLICATE);
    let is_coloured = |variables: &[&str]| {
        sandbox
            .finish(sandbox.command(&["check"]).envs(variables.iter().map(|name| (name, "1"))), "")
            .stdout
            .contains('\u{1b}')
    };
    assert_eq!([&[][..], &["CLICOLOR_FORCE"], &["CLICOLOR_FORCE", "NO_COLOR"]].map(is_coloured), [false, true, false]);
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_status_earned() {
    let sandbox = Sandbox::with_config(DUPLICATE);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = sandbox.command(&["check"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.as_slice()), (Some(1), &b""[..]));
}

#[test]
fn a_finding_that_many_files_share_is_drawn_once_and_errors_come_last() {
    let sandbox = Sandbox::with_config(WRONG_TYPE);
    sandbox.write(".hermes/profiles/a/config.yaml", format!("# A.\n{WRONG_TYPE}"));
    sandbox.write(".hermes/profiles/b/config.yaml", format!("{WRONG_TYPE}delegation:\n  max_async_children: 2\n"));
    assert_snapshot!(sandbox.run_wide(&["check", "--hermes-version", "0.19.0"]).exits(1).stdout, @r#"
    ~/.hermes/profiles/b/config.yaml:4:3: warning[retired-key]: `delegation.max_async_children` is left over from an earlier release, and no longer read; leftovers do no harm, and can be removed

    error[wrong-type]

      × `agent.max_turns` takes a whole number but is the string "many", so a turn fails, or runs with another limit
       ╭─[~/.hermes/config.yaml:2:14]
     1 │ agent:
     2 │   max_turns: many
       ·              ────
       ╰────
      help: write a whole number
      the same in 2 more places:
        ~/.hermes/profiles/a/config.yaml:3, ~/.hermes/profiles/b/config.yaml:2

    Judged for Hermes 0.19.0, named by `--hermes-version`.
    Checked 3 Hermes configs: 3 errors and 1 warning. `asmeant fix --unsafe --hermes-version 0.19.0` repairs 1.
    "#);
    sandbox.run(&["check", "--quiet"]).exits(1).says(": 3 errors.");
    assert_eq!(sandbox.run(&["check", "--format", "short"]).stdout.lines().count(), 4);
}

#[test]
fn prose_is_wrapped_to_the_terminal_and_only_at_spaces() {
    let sandbox = Sandbox::with_config(DUPLICATE);
    for args in
        [&["check"][..], &["explain"], &["explain", "duplicate-key"], &["explain", "timeout"], &["set", "a", "1"]]
    {
        let wrapped = sandbox.finish(sandbox.command(args).env("COLUMNS", "72"), "").text();
        let words = |text: &str| Vec::from_iter(text.split_whitespace().filter(|word| *word != "│").map(str::to_owned));
        assert!(wrapped.lines().all(|line| line.chars().count() <= 72), "{wrapped}");
        assert_eq!(words(&wrapped), words(&sandbox.run(args).text()));
    }
}

#[test]
fn explain_searches_for_a_word() {
    let sandbox = Sandbox::new();
    sandbox.run(&["explain", "timeout"]).exits(0).says("  approvals.timeout\n").says("  mcp_servers.*.timeout\n");
    sandbox.run(&["explain", "Max Turns"]).exits(0).says("  agent.max_turns\n");
    sandbox.run(&["explain", "terminal"]).exits(0).says("Keys:").says("A toolset of Hermes");
    sandbox.run(&["explain", "web_extract"]).exits(0).says("Toolsets\n").says("  web\n");
    sandbox.run(&["explain", "twice"]).exits(0).says("Rules\n").says("  duplicate-key\n");
    sandbox.run(&["explain", "xyzzy"]).exits(2).says("no rule and no known key");
}

#[test]
fn explain_describes_rules_and_keys() {
    let sandbox = Sandbox::new();
    sandbox.run(&["explain", "duplicate-key"]).exits(0).says("keeps the last of two equal keys");
    sandbox.run(&["explain", "approvals.cron_mode"]).exits(0).says("deny or approve").says("Default:");
    sandbox.run(&["explain", "mcp_servers.*.args"]).exits(0).says("a list");
    sandbox.run(&["explain", "agent.max_turn"]).exits(2).says("did you mean `agent.max_turns`?");
    sandbox.run(&["completions", "bash"]).exits(0).says("--all-profiles");
}
