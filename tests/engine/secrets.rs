//! No output shows a part of a secret, and no ordinary value is masked.

use asmeant::lint::{self, Options, Safety};
use asmeant::report::{Format, Report, Style, diff};
use asmeant::text::lines;
use asmeant::yaml::{KeyPath, Parsed};
use serde::Deserialize;

use crate::support::{findings, fixed, hermes};

/// A model-labelled config, with either the parts of its secret or the value that `get` must give for `key`.
#[derive(Deserialize)]
struct Case {
    id: String,
    yaml: String,
    key: String,
    #[serde(default)]
    hidden: Vec<String>,
    value: Option<serde_json::Value>,
}

fn cases() -> Vec<Case> {
    let files = [include_str!("../../testdata/secrets.json"), include_str!("../../testdata/more-secrets.json")];
    files.into_iter().flat_map(|json| serde_json::from_str::<Vec<Case>>(json).unwrap()).collect()
}

/// All that the commands and the language server could print of a text: any line, the data, the findings, and the
/// diffs of a fix and of its undoing.
fn all_output(text: &str, options: &Options) -> String {
    let parsed = Parsed::new(text).unwrap();
    let secrets = options.secrets_of(&parsed);
    let every_line: Vec<_> = lines::all(text).collect();
    let mask = secrets.mask(&every_line);
    let mut output: Vec<String> = every_line.iter().map(|&line| mask.show(text, line)).collect();
    if let Ok(tree) = &parsed.tree {
        output.push(secrets.value(tree.root()).to_json().to_string());
    }
    let found = lint::lint(&parsed, options);
    output.extend(found.iter().filter_map(|finding| Some(finding.fix.as_ref()?.title.clone())));
    for format in [Format::Rich, Format::Json, Format::Sarif, Format::Github] {
        output.push(Report::of_file(Style::plain(format), "f", &secrets, &found).finish(format, 1));
    }
    if let Some(repaired) = lint::fix::fix(&parsed, options, Safety::Unsafe).text {
        let repaired = Parsed::new(&repaired).unwrap();
        let after = options.secrets_of(&repaired);
        output.push(diff::render("f", [&secrets, &after], false));
        output.push(diff::render("f", [&after, &secrets], false));
    }
    output.join("\n")
}

/// The lines of the output that hold one of the parts.
fn leaks(text: &str, parts: &[impl AsRef<str>]) -> Vec<String> {
    let output = all_output(text, &hermes());
    let leaking = output.lines().filter(|line| parts.iter().any(|part| line.contains(part.as_ref())));
    leaking.map(|line| line.chars().take(200).collect()).take(2).collect()
}

#[test]
fn no_sample_secret_is_shown() {
    let mut failures = Vec::new();
    for case in cases().iter().filter(|case| case.value.is_none()) {
        assert!(!case.hidden.is_empty() && case.hidden.iter().all(|part| case.yaml.contains(part)), "{}", case.id);
        failures.extend(leaks(&case.yaml, &case.hidden).iter().map(|line| format!("{}: {line}", case.id)));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn no_ordinary_sample_is_masked() {
    let (options, mut failures) = (hermes(), Vec::new());
    for case in cases() {
        let Some(expected) = case.value else { continue };
        let parsed = Parsed::new(&case.yaml).unwrap();
        let (secrets, effective) = (options.secrets_of(&parsed), options.effective(parsed.tree.as_ref().ok()));
        let setting = effective.find(&KeyPath::parse(&case.key).unwrap());
        let value = setting.value_as(&|written| secrets.value(written.node)).unwrap();
        if value.to_json() != expected {
            failures.push(format!("{}: {}", case.id, value.to_json()));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Each kind of place that a secret goes in. `@` stands for the secret.
const PLACES: &[&str] = &[
    "model:\n  default: small\n  api_key: @\n  provider: custom\n",
    "model:\n  api_key: @\n",
    "model:\n  default: small\n  key_env: @\n",
    "model:\n  extra_headers:\n    X-Team: @\n  default: small\n",
    "terminal:\n  sudo_password: @\n  docker_env:\n    DB_LOGIN: @\n",
    "custom_providers:\n  - name: lab\n    api_key: @\n  - api_key: @\n    name: other\n",
    "secrets:\n  bitwarden:\n    access_token_env: @\n",
    "platforms:\n  telegram:\n    enabled: true\n    token: @\n",
    "mcp_servers:\n  notes:\n    command: python\n    env:\n      DB_LOGIN: @\n      account: @\n    timeout: 5\n",
    "mcp_servers:\n  notes:\n    env:\n      LOGIN: @\n",
    "mcp_servers:\n  notes:\n    url: https://example.com/mcp\n    headers:\n      X-Auth-Id: @\n      Authorization: Bearer @\n",
    "mcp_servers:\n  notes:\n    command: python\n    args:\n      - serve\n      - --password\n      - @\n      - --fast\n",
    "mcp_servers:\n  notes:\n    args:\n    - --token\n    - @\n    - --api-key=@\n    command: python\n",
    "mcp_servers:\n  notes:\n    args: [--token, \"@\"]\n    env: {DB_LOGIN: \"@\"}\n",
    "passwords:\n  db: @\n",
];

/// Made of `plum` and `tree`, with nothing random about them, so that only their place gives them away.
const SECRETS: &[&str] = &["plumtree", "plum-tree-9", "plum/tree+9==", "plum.9:tree", "plum tree", "9plum_tree"];

fn mistyped(line: &str, random: &mut fastrand::Rng) -> String {
    let content = line.trim_start();
    let indent = &line[..line.len() - content.len()];
    match random.u8(..12) {
        0 | 1 => format!("{}{line}", " ".repeat(random.usize(1..=4))),
        2 | 3 => format!("{}{content}", " ".repeat(random.usize(..=indent.len()))),
        4 => line.replacen("- ", ["", "  ", "-"][random.usize(..3)], 1),
        5 => line.replacen(':', "", 1),
        6 => line.replacen(": ", [":", "=", ":\u{a0}"][random.usize(..3)], 1),
        7 => line.replacen(": ", ["：", "： "][random.usize(..2)], 1),
        8 => line.replacen(": ", &format!(":\n{}", " ".repeat(random.usize(..indent.len() + 3))), 1),
        9 => format!("{}{content}", "\u{a0}".repeat(indent.len())),
        10 => line.replacen(": ", ": \"", 1),
        _ => format!("\t{content}"),
    }
}

#[test]
fn a_secret_stays_hidden_when_a_line_is_mistyped() {
    let rounds = std::env::var("ASMEANT_TEST_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap());
    let mut failures = std::collections::BTreeMap::new();
    for seed in 0..rounds {
        let random = &mut fastrand::Rng::with_seed(seed);
        let template = PLACES[random.usize(..PLACES.len())];
        let mut lines: Vec<String> = template.lines().map(str::to_owned).collect();
        let chosen = random.usize(..lines.len());
        lines[chosen] = mistyped(&lines[chosen], random);
        let template = lines.join("\n") + ["\n", "\nagent:\n  max_turn: 4\n"][random.usize(..2)];
        let text = template.replace('@', SECRETS[random.usize(..SECRETS.len())]);
        if let Some(line) = leaks(&text, &["plum", "tree"]).first() {
            failures.insert(lines[chosen].clone(), format!("{text:?}\n    shows {line}"));
        }
    }
    assert!(failures.is_empty(), "{}", Vec::from_iter(failures.into_values()).join("\n"));
}

#[test]
fn a_key_stays_hidden_among_any_fragments() {
    let fragments = [
        "token", "env", "A_B", "-p", "-H", "--token", "Bearer", "http://", "a.b", "é", "密码", "：", "，", "\u{a0}",
        ":", ": ", "=", " ", "\n", "\n  ", "- ", "\"", "'", "\\", "@", "/", "?", "&", "#", " #", "{", "}", "[", "]",
        ",", "|", "***", "$", "1",
    ];
    for seed in 0..500 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut text = ["", "a: ", "model:\n  ", "args:\n  - "][random.usize(..4)].to_owned();
        text.extend((0..random.usize(..10)).map(|_| fragments[random.usize(..fragments.len())]));
        text += " sk-0a1b2c3d4e5fplum ";
        text.extend((0..random.usize(..4)).map(|_| fragments[random.usize(..fragments.len())]));
        assert_eq!(leaks(&text, &["plum"]), [""; 0], "{text:?}");
    }
}

fn reports_mask(text: &str) -> bool {
    findings(text, &hermes()).iter().any(|finding| finding.rule.name == "masked-value")
}

#[test]
fn a_mask_in_a_file_is_reported_and_never_fixed() {
    for text in [
        "model:\n  default: \"********\"\n",
        "model:\n  api_key: ********\n",
        "model:\n  api_key: ***\n",
        "model:\n  api_key: '***'\n",
        "model:\n  api_key: sk-p...7890\n",
        "model:\n  api_key: «redacted:ghp_…»\n",
        "model:\n  base_url: https://me:********@example.com/v1\n",
        "model:\n  base_url: https://example.com/v1?key=***\n",
        "mcp_servers:\n  a:\n    command: a\n    env: {\"********\": a}\n",
        "mcp_servers:\n  a:\n    command: a\n    args: [--token, \"***\"]\n",
        "mcp_servers:\n  a:\n    url: https://example.com\n    headers:\n      Authorization: Bearer abcdef...1234\n",
        "agent:\n  system_prompt: Call it with <********>.\n",
    ] {
        assert!(reports_mask(text), "{text}");
        assert_eq!(fixed(text, &hermes(), Safety::Unsafe), text);
    }
}

#[test]
fn asterisks_and_dots_elsewhere_are_no_mask() {
    for text in [
        "agent:\n  system_prompt: |\n    ********\n    Print passwords as ********, or as ***. Wait...what?\n",
        "agent:\n  personalities:\n    shy: \"********\"\n",
        "model:\n  default: wait...what\n",
        "model:\n  default: small # api_key: ********\n",
        "quick_commands:\n  a: {type: exec, command: echo ************}\n",
    ] {
        assert!(!reports_mask(text), "{text}");
    }
}
