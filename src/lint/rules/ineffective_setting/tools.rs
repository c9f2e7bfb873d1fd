//! Settings of the terminal and web tools that the chosen backend cannot use.

use rustc_hash::FxHashSet;

use super::{RULE, doubtful, filled, is_attempted, is_set, joined_arguments, needing, text_of};
use crate::catalog::Quirk;
use crate::catalog::builtin::RESERVED_VARIABLES;
use crate::catalog::vendors;
use crate::lint::context::{Context, Field};
use crate::lint::rules::{bad_value, null_section};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Node;

/// These reach the docker backend through the environment, where null arrives as `None`.
const DOCKER_JSON: [&str; 4] = ["docker_volumes", "docker_forward_env", "docker_env", "docker_extra_args"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let Some(terminal) = root.get("terminal") else { return findings };
    findings.extend(without_backend(&terminal));
    findings.extend(withheld(cx, &terminal));
    if text_of(terminal.node, "backend") == "docker" {
        let nulls = DOCKER_JSON
            .iter()
            .filter_map(|name| terminal.get(name))
            .filter(|it| it.node.is_null() && cx.release.has(Quirk::DockerReadsNullAsText));
        let predicate = "is empty, which reaches the docker backend as \"None\", so every command fails";
        findings.extend(nulls.map(|field| null_section::report(cx, &field, predicate)));
        findings.extend(terminal.get("docker_extra_args").and_then(|args| joined_arguments(&args)));
        if let Some(volumes) = terminal.get("docker_volumes") {
            findings.extend(volumes.items().filter_map(|volume| without_target(&volume).or_else(|| in_home(&volume))));
        }
    }
    findings
}

fn without_backend(terminal: &Field) -> Option<Diagnostic> {
    if is_attempted(terminal, "backend") || is_set(terminal.node, "env_type") {
        return None;
    }
    let host = filled(terminal, "ssh_host")?;
    let finding = doubtful(&host, "has no `backend` beside it, so the CLI runs commands on this machine");
    Some(needing(finding, terminal, "backend", "ssh".into()))
}

/// Claude Code's token belongs to that program, so Hermes lets it through.
fn is_withheld(name: &str) -> bool {
    RESERVED_VARIABLES.contains(&name) || (vendors::is_key_variable(name) && name != "CLAUDE_CODE_OAUTH_TOKEN")
}

fn withheld(cx: &Context, terminal: &Field) -> Vec<Diagnostic> {
    let Some(names) = filled(terminal, "env_passthrough") else { return Vec::new() };
    let others = || ["docker_forward_env", "docker_env"].into_iter().filter_map(|name| terminal.node.get(name));
    // Either may also be a JSON string.
    let texts = others().flat_map(Node::subtree).map(|node| node.resolved().text());
    let forwarded: FxHashSet<&str> = texts.flat_map(|text| text.split('"')).filter(|name| is_withheld(name)).collect();
    let lost = names.items().filter(|item| is_withheld(item.node.text()) && !forwarded.contains(item.node.text()));
    let report = |item: Field| {
        let predicate = format!("is {}, which Hermes keeps to itself, so commands do not get it", item.node.text());
        item.finding(&RULE, Severity::error_if(cx.release.has(Quirk::PassthroughWithholdsOwnKeys)), predicate)
            .help("pass the value under another name, or list it in `docker_forward_env` for the docker backend")
    };
    lost.map(report).collect()
}

fn without_target(volume: &Field) -> Option<Diagnostic> {
    volume.node.as_str().filter(|text| !text.is_empty() && !text.contains([':', '$']))?;
    let finding = volume.finding(&bad_value::RULE, Severity::Error, "has no colon, so it is not mounted");
    Some(finding.help("write `HOST_PATH:CONTAINER_PATH`"))
}

fn in_home(volume: &Field) -> Option<Diagnostic> {
    let rest = volume.node.text().strip_prefix("~/")?;
    let predicate = "starts with `~`, which reaches Docker as it is, so the folder is not mounted";
    let finding =
        volume.finding(&bad_value::RULE, Severity::Warning, predicate).help("write `${HOME}` or the full path");
    Some(finding.fix(volume.rewrite("Write `${HOME}`", format!("${{HOME}}/{rest}").as_str().into())))
}
