use super::helpers::written;
use crate::catalog::builtin::RESERVED_COMMANDS;
use crate::lint::context::Context;
use crate::lint::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "reserved-name",
    summary: "Hermes keeps this name for itself.",
    explanation: "Where a name is Hermes's own, yours is passed over:

- A quick command with the name of a built-in command never runs.
- Nor does a speech provider's command under the name of a built-in provider.
- `terminal.env_passthrough` does not pass on the variables that hold Hermes's own credentials. This one is an error, \
and the others are warnings.

There is no fix, since only you can choose another name.",
    bad: "quick_commands:\n  status:\n    type: exec\n    command: uptime\n",
    good: "quick_commands:\n  uptime:\n    type: exec\n    command: uptime\n",
};

pub fn check(cx: &mut Context) {
    quick_commands(cx);
}

fn quick_commands(cx: &mut Context) {
    let Some(commands) = written(cx, &cx.effective.at(&["quick_commands"])) else { return };
    for command in commands.entries() {
        if RESERVED_COMMANDS.contains(&command.name()) {
            let predicate = "has the name of a built-in command, which runs in its place";
            cx.report(command.finding_at_key(&RULE, Severity::Warning, predicate).help("give it another name"));
        }
    }
}
