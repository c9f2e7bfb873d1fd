//! Lists of toolsets that select or remove nothing.

use super::RULE;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Safety, Severity, closest};

pub fn check(cx: &Context, root: &Field) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(root.get("toolsets").and_then(|list| root_list(&list)));
    if let Some(agent) = root.get("agent")
        && let Some(list) = agent.get("disabled_toolsets")
    {
        findings.extend(list.items().filter_map(|item| protected(&item)));
    }
    if let Some(platforms) = root.get("platform_toolsets") {
        findings.extend(platforms.entries().filter_map(|list| misspelt_platform(cx, &list)));
    }
    findings
}

fn root_list(list: &Field) -> Option<Diagnostic> {
    let names = || list.node.items().map(|item| item.resolved().text());
    let restricts =
        names().any(|name| name != "kanban") && !names().any(|name| matches!(name, "hermes-cli" | "all" | "*"));
    restricts.then(|| {
        list.finding_at_key(&RULE, Severity::Warning, "selects no tools, so every default toolset stays enabled")
            .help("list them under `platform_toolsets.cli`, and likewise for each other platform")
    })
}

fn protected(item: &Field) -> Option<Diagnostic> {
    let toolset = toolsets::find(item.node.text())?;
    matches!((toolset.kind, toolset.name), (ToolsetKind::Bundle, "hermes-cli") | (_, "coding")).then(|| {
        item.finding(
            &RULE,
            Severity::Warning,
            format!("is `{}`, whose tools are all protected, so it disables nothing", toolset.name),
        )
        .help("list the toolsets themselves, such as `terminal` and `file`")
    })
}

fn misspelt_platform(cx: &Context, list: &Field) -> Option<Diagnostic> {
    let platforms = cx.catalog()?.root.named("platforms")?;
    let known = || platforms.children.iter().map(|&(name, _)| name).chain(["cli", "cron", "acp", "tui"]);
    let meant = closest(list.name(), known()).filter(|_| !known().any(|name| name == list.name()))?;
    let rename = vec![Operation::Rename { key: list.key?.id(), to: meant.into() }];
    let fix = list
        .parent?
        .node
        .entry(meant)
        .is_none()
        .then(|| Fix::data(Safety::Unsafe, format!("Rename it to `{meant}`"), rename));
    let finding = list.finding_at_key(&RULE, Severity::Warning, "names no platform, so this list is never used");
    Some(finding.help(format!("did you mean `{meant}`?")).fix(fix))
}
