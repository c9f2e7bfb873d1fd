//! Whole installs: the cases in `testdata/homes`, and the examples of the rules that need more than a config.
//!
//! Each file of cases has a snapshot with every finding and fix. Every secret in them holds the word `madeup`.

use std::collections::BTreeMap;
use std::fmt::Write;

use asmeant::lint::rules;
use serde_json::Value;

use crate::support::{Run, Sandbox};

const SECRET: &str = "madeup";
/// No fault where the file system ignores case, as it mostly does on macOS and Windows.
const WRONG_CASE: [&str; 3] = ["soul-lower", "memory-lower", "agents-in-mixed-case"];
/// On Windows the script of a shell hook is not looked at.
const BROKEN_SCRIPTS: [&str; 5] =
    ["script-missing", "script-not-executable", "script-with-crlf", "tilde-after-interpreter", "relative-script"];

#[derive(serde::Deserialize)]
struct Case {
    id: String,
    kind: String,
    /// The releases that it was labelled for.
    #[serde(default = "oldest")]
    releases: Vec<String>,
    /// By their paths in the install.
    files: BTreeMap<String, String>,
    /// The places at which a finding counts.
    at: Vec<Lines>,
    /// A warning is not enough.
    #[serde(default)]
    error: bool,
}

#[derive(serde::Deserialize)]
struct Lines {
    file: String,
    lines: Vec<u64>,
}

fn oldest() -> Vec<String> {
    vec!["0.19.0".to_owned()]
}

macro_rules! case_files {
    ($($name:ident),+) => {$(
        #[test]
        fn $name() {
            check_file(stringify!($name));
        }
    )+};
}

case_files!(variables, credentials, profiles, skills, contexts, jobs, plugins);

fn check_file(name: &str) {
    let path = format!("{}/testdata/homes/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let cases: Vec<Case> = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let ignores_case = Sandbox::new().path(".HERMES").exists();
    let applies =
        |id: &str| !(ignores_case && WRONG_CASE.contains(&id) || cfg!(windows) && BROKEN_SCRIPTS.contains(&id));
    let chosen = cases.iter().filter(|case| applies(&case.id));
    let runs = chosen.flat_map(|case| case.releases.iter().map(move |release| check_case(case, release)));
    let transcripts: Vec<String> = runs.collect();
    if !cases.iter().all(|case| applies(&case.id)) {
        return assert_as_in_snapshot(name, &transcripts);
    }
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(format!("homes-{name}"), transcripts.join("\n"));
    });
}

/// For when some cases of the snapshot were left out.
fn assert_as_in_snapshot(name: &str, transcripts: &[String]) {
    let path = format!("{}/tests/cli/snapshots/homes-{name}.snap", env!("CARGO_MANIFEST_DIR"));
    let snapshot = std::fs::read_to_string(path).unwrap();
    let sections = Vec::from_iter(snapshot.split("\n## ").map(str::trim_end));
    for transcript in transcripts {
        assert!(
            sections.contains(&transcript.trim_start_matches("## ").trim_end()),
            "not in the snapshot:\n{transcript}"
        );
    }
}

fn install<'f>(files: impl IntoIterator<Item = (&'f str, String)>) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, text) in files {
        let path = format!(".hermes/{name}");
        sandbox.write(&path, &text);
        #[cfg(unix)]
        {
            let mode = if text.starts_with("#!") { 0o700 } else { 0o600 };
            std::fs::set_permissions(sandbox.path(&path), std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
        }
    }
    sandbox
}

fn findings(run: Run) -> Vec<Value> {
    run.json()["diagnostics"].as_array().unwrap().clone()
}

/// Holds a case against its label, and returns all that `check` and `fix` make of it.
fn check_case(case: &Case, release: &str) -> String {
    let id = format!("{} on {release}", case.id);
    let sandbox = install(case.files.iter().map(|(name, text)| (name.as_str(), text.clone())));
    let run = |args: &[&str]| sandbox.run(&[args, &["--hermes-version", release]].concat());
    let found = findings(run(&["check", "--format", "json"]));
    let is_error = |finding: &&Value| finding["severity"] == "error";
    let is_at_the_fault = |finding: &&Value| {
        let is_at = |at: &Lines| at.lines.iter().any(|&line| finding["line"] == line);
        case.at.iter().any(|at| finding["file"] == format!("~/.hermes/{}", at.file) && is_at(at))
    };
    match case.kind.as_str() {
        "clean" => assert!(found.is_empty(), "{id}: {found:#?}"),
        "harmless" => assert!(!found.iter().any(|finding| is_error(&finding)), "{id}: {found:#?}"),
        _ => assert!(
            found.iter().filter(is_at_the_fault).any(|finding| !case.error || is_error(&finding)),
            "{id} is missed: {found:#?}"
        ),
    }

    let mut transcript = format!("## {id}\n");
    if found.is_empty() {
        return transcript;
    }
    transcript += &run(&["check", "--format", "short"]).stdout;
    for (title, grade, args) in [("fix", "safe", &[][..]), ("fix --unsafe", "unsafe", &["--unsafe"])] {
        if found.iter().any(|finding| finding["fix"] == grade) {
            let diff = run(&[&["fix", "--dry-run", "--format", "json"], args].concat()).stderr;
            write!(transcript, "{title}:\n{}", diff.split("Would apply").next().unwrap()).unwrap();
        }
    }
    let shown = transcript.clone() + &run(&["check"]).text() + &run(&["check", "--format", "sarif"]).text();
    assert!(!shown.to_lowercase().contains(SECRET), "{id} shows a secret:\n{shown}");
    transcript.replace("~/.hermes/", "")
}

#[test]
fn each_rule_reports_its_bad_home_and_accepts_its_good_one() {
    let reported = |example: &str| {
        let files = example.split("==> ").skip(1).map(|file| file.split_once(" <==\n").unwrap());
        let sandbox = install(files.map(|(name, text)| (name, text.to_owned())));
        // This makes it a live home.
        sandbox.write(".hermes/state.db", "");
        let found = findings(sandbox.run(&["check", "--format", "json"]));
        let mut names = Vec::from_iter(found.iter().map(|finding| finding["rule"].as_str().unwrap().to_owned()));
        names.dedup();
        names
    };
    for rule in rules::all().filter(|rule| rule.needs_a_home()) {
        assert_eq!(reported(rule.bad), [rule.name]);
        assert_eq!(reported(rule.good), [""; 0], "{}", rule.name);
    }
}

#[test]
fn a_finding_in_a_dotenv_names_a_plain_variable_and_a_wrong_separator() {
    let sandbox = Sandbox::with_config("model: x\n");
    sandbox.write(".hermes/.env", "EDITOR=a\nEDITOR=b\nTELEGRAM_ALLOWED_USERS=111， 222\n");
    let run = sandbox.run(&["check", "--format", "short"]);
    run.exits(1).says("`EDITOR` is set twice").says("parts its IDs with something other than `,`");
}
