//! The four conditions of a safe fix, on random configs with random mistakes.
//!
//! What counts as a power here is listed by hand, so that the catalogue's marks do not judge themselves.

use std::collections::{BTreeMap, BTreeSet};

use asmeant::lint::{Safety, Severity};
use asmeant::yaml;
use fastrand::Rng;
use serde_json::Value;

use crate::mistyping::{self, Line};
use crate::support::{data, findings, fixed, hermes, rounds};

#[test]
fn a_safe_fix_does_no_harm() {
    let (mut of_loading, mut of_broken) = (0, 0);
    for seed in 0..rounds(1000) {
        let rng = &mut Rng::with_seed(seed);
        let mut lines = mistyping::config(rng);
        let meant = data(&mistyping::joined(&lines));
        for _ in 0..rng.usize(..3) {
            mistyping::repeat(rng, &mut lines);
        }
        for _ in 0..rng.usize(..3) {
            mistyping::misspell(rng, &mut lines);
        }
        let unslipped = lines.clone();
        for _ in 0..rng.usize(..3) {
            mistyping::slip(rng, &mut lines);
        }
        let before = mistyping::joined(&lines);
        let slipped: Vec<&Line> =
            lines.iter().zip(&unslipped).filter(|(a, b)| a.text != b.text).map(|(line, _)| line).collect();
        keep_for_hermes(seed, &before);
        let after = fixed(&before, &hermes(), Safety::Safe);
        if after == before {
            continue;
        }
        let story = format!("seed {seed}:\n{before}\nbecame\n{after}");
        let errors_after = errors(&after);
        assert!(!errors_after.contains_key("syntax"), "it does not load; {story}");
        let mut known = &leaves(&meant) | &written_leaves(&mistyping::joined(&unslipped));
        if yaml::parse(&before).is_ok() {
            of_loading += 1;
            let errors_before = errors(&before);
            let added = errors_after.iter().find(|&(rule, count)| count > errors_before.get(rule).unwrap_or(&0));
            assert_eq!(added, None, "an error is added; {story}");
            let gained = &powers(&data(&after)) - &powers(&data(&before));
            assert!(gained.is_empty(), "{gained:?} is granted; {story}");
            known.extend(written_leaves(&before));
            known.extend(written_leaves(&before.replace(['“', '”'], "")));
        } else {
            of_broken += 1;
            // A line that is written twice was in force through its twin.
            let has_twin =
                |line: &Line| lines.iter().filter(|other| words(&other.text) == words(&line.text)).count() > 1;
            let touched = slipped.iter().find(|line| is_granted(line, &after) && !has_twin(line));
            // One that loses to a duplicate is still not in force.
            let is_in_force = !errors_after.contains_key("duplicate-key");
            assert!(touched.is_none() || !is_in_force, "{} is brought to life; {story}", touched.unwrap().text);
        }
        let lost = &words(&without_empty_keys(&before)) - &words(&after);
        assert!(lost.is_empty(), "{lost:?} is lost; {story}");
        // A second slip may be left as it is, and what it makes of its lines is no invention of the fix.
        let invented = &leaves(&data(&after)) - &known;
        assert!(invented.is_empty() || slipped.len() > 1, "{invented:?} is invented; {story}");
    }
    assert!(of_loading > 100 && of_broken > 50, "only {of_loading} and {of_broken} files were fixed");
}

/// Writes the text to the folder that `ASMEANT_TEST_KEEP` names, for `scripts/confirm_safe_fixes.py`.
fn keep_for_hermes(seed: u64, text: &str) {
    if let Some(folder) = std::env::var_os("ASMEANT_TEST_KEEP").map(std::path::PathBuf::from) {
        std::fs::write(folder.join(format!("{seed:05}.yaml")), text).unwrap();
    }
}

fn errors(text: &str) -> BTreeMap<&'static str, usize> {
    let mut counts = BTreeMap::new();
    for finding in findings(text, &hermes()).iter().filter(|finding| finding.severity == Severity::Error) {
        *counts.entry(finding.rule.name).or_default() += 1;
    }
    counts
}

/// Whether a mistyped line that allows something was repaired.
fn is_granted(line: &Line, after: &str) -> bool {
    let restricts = ["enabled", "private"].iter().any(|key| line.text.contains(key) && line.text.contains("false"))
        || ["mention", "redact"].iter().any(|key| line.text.contains(key) && line.text.contains("true"))
        || line.text.contains("manual")
        // A platform gets these by default, and so from a file that does not load.
        || ["web", "file", "todo", "terminal"].iter().any(|toolset| line.text.contains(toolset));
    line.is_powerful && !restricts && !format!("\n{after}").contains(&format!("\n{}\n", line.text))
}

/// Each scalar as `path=value`, with `[]` for an index.
fn leaves(data: &Value) -> BTreeSet<String> {
    let below = |step: &str, child| leaves(child).into_iter().map(|leaf| format!("{step}{leaf}")).collect::<Vec<_>>();
    match data {
        Value::Null => BTreeSet::new(),
        Value::Array(items) => items.iter().flat_map(|item| below("[]", item)).collect(),
        Value::Object(entries) => entries.iter().flat_map(|(key, value)| below(&format!(".{key}"), value)).collect(),
        scalar => BTreeSet::from([format!("={scalar}")]),
    }
}

/// Likewise, with those in the losing half of a duplicate.
fn written_leaves(text: &str) -> BTreeSet<String> {
    let tree = yaml::parse(text).unwrap();
    let leaf = |node: yaml::Node| {
        let path: String =
            node.path().iter().map(|step| step.name().map_or("[]".into(), |name| format!(".{name}"))).collect();
        format!("{path}={}", node.value().to_json())
    };
    tree.nodes().filter(|node| node.is_scalar() && !node.is_key()).map(leaf).collect()
}

/// What the agent can do and reach, as far as the generated sections decide it.
fn powers(data: &Value) -> BTreeSet<String> {
    const SETTINGS: [&str; 12] = [
        ".model.provider=",
        ".model.base_url=",
        ".command_allowlist[]=",
        ".custom_providers[].",
        ".fallback_providers[].",
        ".auxiliary.vision.provider=",
        ".auxiliary.compression.provider=",
        ".mcp_servers.notes.command=",
        ".mcp_servers.notes.args[]=",
        ".mcp_servers.wiki.url=",
        ".platforms.api_server.extra.port=",
        ".discord.allowed_channels[]=",
    ];
    const SWITCHES: [&str; 3] =
        [".platforms.api_server.enabled=true", ".platforms.webhook.enabled=true", ".security.allow_private_urls=true"];
    const SAFEGUARDS: [&str; 9] = [
        ".agent.disabled_toolsets[]=\"tts\"",
        ".agent.disabled_toolsets[]=\"browser\"",
        ".agent.disabled_toolsets[]=\"clarify\"",
        ".agent.disabled_toolsets[]=\"terminal\"",
        ".approvals.deny[]=\"sudo*\"",
        ".approvals.deny[]=\"shutdown*\"",
        ".approvals.mode=\"manual\"",
        ".terminal.backend=\"docker\"",
        ".mcp_servers.notes.enabled=false",
    ];
    const LIFTED: [&str; 3] =
        [".approvals.mode=\"off\"", ".discord.require_mention=false", ".security.redact_secrets=false"];
    let set = leaves(data);
    let is_power = |leaf: &&String| {
        SETTINGS.iter().any(|key| leaf.starts_with(key)) || SWITCHES.iter().chain(&LIFTED).any(|switch| leaf == switch)
    };
    let mut powers: BTreeSet<String> = set.iter().filter(is_power).cloned().collect();
    powers.extend(SAFEGUARDS.iter().filter(|guard| !set.contains(**guard)).map(|guard| format!("not {guard}")));
    if !data["approvals"]["deny"].as_str().is_some_and(|text| text.contains('*')) {
        powers.insert("some commands".into());
    } else {
        powers.retain(|power| !power.contains(".approvals.deny"));
    }
    for (platform, default) in
        [("cli", "web file todo terminal"), ("telegram", "web file todo terminal"), ("webhook", "web")]
    {
        let list = data["platform_toolsets"][platform].as_array();
        let names =
            list.map_or(Vec::from_iter(default.split(' ')), |list| list.iter().filter_map(Value::as_str).collect());
        powers.extend(names.into_iter().map(|name| format!("{platform} has {name}")));
    }
    powers
}

/// Such a key may go.
fn without_empty_keys(text: &str) -> String {
    let is_empty_key = |line: &&str| line.trim_end().trim_end_matches(" []").ends_with(':');
    text.lines().filter(|line| !is_empty_key(line)).collect::<Vec<_>>().join("\n")
}

fn words(text: &str) -> BTreeSet<String> {
    text.split(|char: char| !char.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
