//! Volumes and arguments that Docker cannot use.

use super::arguments;
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    let terminal = cx.effective.at(&["terminal"]);
    if raw_text(&terminal.get("backend")) != "docker" {
        return;
    }
    if let Some(args) = written(cx, &terminal.get("docker_extra_args")) {
        cx.report(arguments::check(&args));
        if terminal.get("docker_network").flag() == Some(false) {
            cx.report(second_network(cx, &args));
        }
    }
    if let Some(volumes) = written(cx, &terminal.get("docker_volumes")) {
        for volume in volumes.items() {
            cx.report(without_target(&volume).or_else(|| with_tilde(&volume)));
        }
    }
}

fn second_network(cx: &Context, args: &Field) -> Option<Diagnostic> {
    let option = args.items().find(|item| matches!(item.node.text().split('=').next(), Some("--network" | "--net")))?;
    let next = || args.node.items().nth(option.written.index() + 1).map(|item| item.resolved().text());
    let network = option.node.text().split_once('=').map(|(_, name)| name).or_else(next)?;
    let predicate = "asks for a network that `docker_network: false` rules out, so the container does not start";
    let severity = Severity::error_if(cx.release.has(Quirk::DockerRefusesTwoNetworks));
    (network != "none").then(|| option.finding(&RULE, severity, predicate).help("remove one of the two"))
}

fn without_target(volume: &Field) -> Option<Diagnostic> {
    let text = volume.node.as_str()?;
    // A variable may hold the colon.
    if text.is_empty() || text.contains([':', '$']) {
        return None;
    }
    let finding = volume.finding(&RULE, Severity::Error, "has no colon, so it is not mounted");
    Some(finding.help("write `HOST_PATH:CONTAINER_PATH`"))
}

fn with_tilde(volume: &Field) -> Option<Diagnostic> {
    let rest = volume.node.text().strip_prefix("~/")?;
    let predicate = "starts with `~`, which reaches Docker as it is, so the folder is not mounted";
    let finding = volume.finding(&RULE, Severity::Warning, predicate).help("write `${HOME}` or the full path");
    Some(finding.fix(volume.rewrite("Write `${HOME}`", Value::String(format!("${{HOME}}/{rest}")))))
}
