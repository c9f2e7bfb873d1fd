//! Settings of the terminal and web tools that the chosen backend cannot use.

use super::{RULE, filled, joined_arguments, text_of};
use crate::lint::context::{Context, Field};
use crate::lint::rules::{bad_value, null_section};
use crate::lint::{Diagnostic, Severity};

/// These reach the docker backend through the environment, where null arrives as `None`.
const DOCKER_JSON: [&str; 4] = ["docker_volumes", "docker_forward_env", "docker_env", "docker_extra_args"];
const SEARCH_ONLY: [&str; 4] = ["searxng", "brave-free", "ddgs", "xai"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(root.get("web").and_then(|web| search_only(cx, &web)));
    if let Some(terminal) = root.get("terminal").filter(|terminal| text_of(terminal.node, "backend") == "docker") {
        let nulls =
            DOCKER_JSON.iter().filter_map(|name| terminal.get(name)).filter(|it| it.node.is_null() && !cx.newer);
        let predicate = "is empty, which reaches the docker backend as \"None\", so every command fails";
        findings.extend(nulls.map(|field| null_section::report(cx, &field, predicate)));
        findings.extend(terminal.get("docker_extra_args").and_then(|args| joined_arguments(&args)));
        if let Some(volumes) = terminal.get("docker_volumes") {
            findings.extend(volumes.items().filter_map(|volume| without_target(&volume)));
        }
    }
    findings
}

fn without_target(volume: &Field) -> Option<Diagnostic> {
    volume.node.as_str().filter(|text| !text.is_empty() && !text.contains([':', '$']))?;
    let finding = volume.finding(&bad_value::RULE, Severity::Error, "has no colon, so it is not mounted");
    Some(finding.help("write `HOST_PATH:CONTAINER_PATH`"))
}

fn search_only(cx: &Context, web: &Field) -> Option<Diagnostic> {
    let backend = filled(web, "extract_backend").filter(|backend| SEARCH_ONLY.contains(&backend.node.text()))?;
    let predicate = format!("is {}, which can only search, so it extracts no page", cx.show(backend.node));
    Some(backend.finding(&RULE, Severity::Warning, predicate).help("write firecrawl, tavily, exa or parallel"))
}
