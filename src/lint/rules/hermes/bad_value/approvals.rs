//! Patterns for terminal commands that no command can match (`_match_user_deny_rule`).

use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::tools::{shell_operator, unquoted_parts};

pub fn check(cx: &mut Context) {
    if let Some(denied) = written(cx, &cx.effective.at(&["approvals", "deny"])) {
        for pattern in denied.items() {
            cx.report(regular_expression(&pattern).or_else(|| claude_code_form(&pattern, "denies")));
        }
    }
    if let Some(allowed) = written(cx, &cx.effective.at(&["command_allowlist"])) {
        for pattern in allowed.items() {
            cx.report(claude_code_form(&pattern, "approves").or_else(|| compound_command(cx, &pattern)));
        }
    }
}

fn regular_expression(pattern: &Field) -> Option<Diagnostic> {
    let text = pattern.node.text();
    if !text.starts_with('^') && !text.contains("\\s+") {
        return None;
    }
    let predicate = "is a regular expression, but is read as a shell pattern, so it denies nothing";
    let finding = pattern.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("write the whole command with `*` for any text, as in `git push --force*`"))
}

/// `Bash(git push:*)`
fn claude_code_form(pattern: &Field, verb: &str) -> Option<Diagnostic> {
    let bare = pattern.node.text().strip_prefix("Bash(")?.strip_suffix(')')?.replace(":*", "*");
    let predicate = format!("is compared with the command as it is, `Bash(` included, so it {verb} nothing");
    let finding = pattern.finding(&RULE, Severity::Error, predicate).help("write only the command's pattern");
    Some(finding.fix(pattern.rewrite("Write the bare pattern", bare.as_str().into())))
}

fn compound_command(cx: &Context, pattern: &Field) -> Option<Diagnostic> {
    let text = pattern.node.text();
    let quirk = Quirk::AllowlistIgnoresQuotes;
    let (operator, note) = match unquoted_parts(text).find_map(shell_operator) {
        Some(operator) => (operator, String::new()),
        None if cx.release.has(quirk) => (shell_operator(text)?, cx.release.accepted_note(quirk.range().until)),
        None => return None,
    };
    let predicate =
        format!("holds `{operator}`, and no such command is looked up in this list, so it approves nothing{note}");
    Some(pattern.finding(&RULE, Severity::Warning, predicate).help("put the commands in a script, and list that"))
}
