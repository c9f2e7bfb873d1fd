//! Patterns for terminal commands that no command can match.

use super::filled;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::{Diagnostic, Severity};

/// With their spaces, since old releases stored parts of regular expressions in the same list.
const OPERATORS: [&str; 6] = [" | ", " || ", " && ", "; ", " > ", " >> "];

pub fn check<'t>(_: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if let Some(approvals) = root.get("approvals")
        && let Some(rules) = filled(&approvals, "deny")
    {
        findings.extend(rules.items().filter_map(|rule| expression(&rule).or_else(|| wrapped(&rule, "denies"))));
    }
    if let Some(rules) = filled(root, "command_allowlist") {
        findings.extend(rules.items().filter_map(|rule| wrapped(&rule, "approves").or_else(|| compound(&rule))));
    }
    findings
}

fn expression(rule: &Field) -> Option<Diagnostic> {
    let text = rule.node.text();
    (text.starts_with('^') || text.contains("\\s+")).then(|| {
        let predicate = "is a regular expression, but is read as a shell pattern, so it denies nothing";
        rule.finding(&bad_value::RULE, Severity::Warning, predicate)
            .help("write the whole command with `*` for any text, as in `git push --force*`")
    })
}

/// Claude Code's `Bash(git push:*)`.
fn wrapped(rule: &Field, verb: &str) -> Option<Diagnostic> {
    let pattern = rule.node.text().strip_prefix("Bash(")?.strip_suffix(')')?;
    let predicate = format!("is compared with the command as it is, `Bash(` included, so it {verb} nothing");
    let finding = rule.finding(&bad_value::RULE, Severity::Error, predicate).help("write only the command's pattern");
    Some(finding.fix(rule.rewrite("Write the bare pattern", pattern.replace(":*", "*").as_str().into())))
}

fn compound(rule: &Field) -> Option<Diagnostic> {
    let operator = OPERATORS.iter().find(|operator| rule.node.text().contains(**operator))?.trim();
    let predicate =
        format!("holds `{operator}`, and no such command is looked up in this list, so it approves nothing");
    Some(
        rule.finding(&bad_value::RULE, Severity::Warning, predicate)
            .help("put the commands in a script, and list that"),
    )
}
