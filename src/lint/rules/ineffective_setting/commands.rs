//! Quick commands, shell hooks and plugins that never run as written.

use rustc_hash::FxHashMap;

use super::{RULE, filled, is_attempted, renaming, text_of, void};
use crate::lint::context::{Context, Field};
use crate::lint::rules::{bad_value, missing_key};
use crate::lint::{Diagnostic, Severity};
use crate::yaml::Node;

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    let gateway = root.get("gateway");
    for commands in gateway.iter().chain([root]).filter_map(|holder| holder.get("quick_commands")) {
        for command in commands.entries() {
            findings.extend(unreachable_name(cx, &command).into_iter().chain(nothing_to_run(&command)));
        }
    }
    for event in root.get("hooks").iter().flat_map(Field::entries) {
        for hook in event.items() {
            findings.extend(shell_syntax(cx, &hook).into_iter().chain(star_matcher(cx, &hook)));
        }
    }
    findings.extend(root.get("plugins").iter().flat_map(|plugins| also_disabled(cx, plugins)));
    findings
}

fn unreachable_name(cx: &Context, command: &Field) -> Option<Diagnostic> {
    let typed = command.name().trim_start_matches('/').to_lowercase();
    (typed != command.name() && !typed.is_empty()).then(|| {
        void(cx, command, "can never be typed, since names are looked up in lower case and without the slash")
            .help("write the name that way")
            .fix(renaming(command, &typed))
    })
}

fn nothing_to_run(command: &Field) -> Option<Diagnostic> {
    let (needed, other) = match text_of(command.node, "type") {
        "exec" => ("command", "target"),
        "alias" => ("target", "command"),
        _ => return None,
    };
    (!is_attempted(command, needed)).then(|| {
        let finding = missing_key::report(command, &format!("`{needed}`"), "it answers with an error");
        finding.fix(filled(command, other).and_then(|other| renaming(&other, needed)))
    })
}

fn shell_syntax(cx: &Context, hook: &Field) -> Option<Diagnostic> {
    let command = hook.get("command")?;
    // What is in quotes may be meant for a shell that the command starts itself.
    let unquoted = command.node.text().split(['\'', '"']).next()?;
    let operator = unquoted.split_whitespace().find(|word| matches!(*word, "|" | "||" | "&&" | ">" | ">>" | "2>&1"))?;
    let predicate = format!("is run without a shell, so `{operator}` is only an argument");
    let finding = command.finding(&RULE, Severity::error_if(!cx.newer), predicate);
    Some(finding.help("wrap it in `sh -c '...'`, or move it into a script"))
}

fn star_matcher(cx: &Context, hook: &Field) -> Option<Diagnostic> {
    let matcher = hook.get("matcher").filter(|matcher| matcher.spec.is_read() && matcher.node.text() == "*")?;
    let predicate = "is \"*\", which is no regular expression, so the hook runs for no tool";
    let finding = matcher.finding(&bad_value::RULE, Severity::error_if(!cx.newer), predicate);
    Some(bad_value::suggesting(&matcher, finding, Some(".*")))
}

fn also_disabled(cx: &Context, plugins: &Field) -> Vec<Diagnostic> {
    let (Some(enabled), Some(disabled)) = (filled(plugins, "enabled"), filled(plugins, "disabled")) else {
        return Vec::new();
    };
    let disabled: FxHashMap<&str, Node> =
        disabled.node.items().filter_map(|item| Some((item.resolved().as_str()?, item))).collect();
    let report = |item: Field| {
        let twin = disabled.get(item.node.text())?;
        let predicate = format!("is {}, which is disabled too, so the plugin is not loaded", cx.show(item.node));
        Some(void(cx, &item, predicate).related(twin.span(), "this wins").help("remove it from one of the lists"))
    };
    enabled.items().filter_map(report).collect()
}
