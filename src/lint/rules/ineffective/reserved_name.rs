use rustc_hash::FxHashSet;

use super::helpers::{is_disabled, is_set_or_misnamed, written};
use crate::catalog::own_names::OwnName;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::Setting;
use crate::model::tools::is_withheld;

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
    passed_variables(cx);
    cx.report(speech_provider(cx, &cx.effective.at(&["tts"])));
    let stt = cx.effective.at(&["stt"]);
    if !is_disabled(&stt) {
        cx.report(speech_provider(cx, &stt));
    }
}

fn quick_commands(cx: &mut Context) {
    let Some(commands) = written(cx, &cx.effective.at(&["quick_commands"])) else { return };
    for command in commands.entries() {
        if OwnName::Command.has(command.name(), cx.release) {
            let predicate = "has the name of a built-in command, which runs in its place";
            cx.report(command.finding_at_key(&RULE, Severity::Warning, predicate).help("give it another name"));
        }
    }
}

fn speech_provider<'t>(cx: &Context<'t>, section: &Setting<'_, 't>) -> Option<Diagnostic> {
    let providers = section.get("providers");
    let built_in = section.spec?.named("provider")?.examples;
    for block in written(cx, &providers)?.entries() {
        if built_in.contains(&block.name()) && is_set_or_misnamed(&providers.get(block.name()), "command") {
            let predicate = "has the name of a built-in provider, which wins, so its command never runs";
            let finding = block.finding_at_key(&RULE, Severity::Warning, predicate);
            return Some(finding.help("give it another name, and write that in `provider`"));
        }
    }
    None
}

fn passed_variables(cx: &mut Context) {
    let terminal = cx.effective.at(&["terminal"]);
    let Some(variables) = written(cx, &terminal.get("env_passthrough")) else { return };
    let forwarded = forwarded_to_docker(&terminal);
    for variable in variables.items() {
        let name = variable.node.text();
        if !is_withheld(name, cx.release) || forwarded.contains(name) {
            continue;
        }
        let predicate = format!("is {name}, which Hermes keeps to itself, so commands do not get it");
        let help = "pass the value under another name, or list it in `docker_forward_env` for the docker backend";
        cx.report(variable.finding(&RULE, Severity::Error, predicate).help(help));
    }
}

/// The variables that reach a container even if they are withheld, among other words.
fn forwarded_to_docker<'t>(terminal: &Setting<'_, 't>) -> FxHashSet<&'t str> {
    let mut forwarded = FxHashSet::default();
    for key in ["docker_forward_env", "docker_env"] {
        for node in terminal.get(key).sources().iter().flat_map(|source| source.value().subtree()) {
            // Either may also be JSON in a string.
            forwarded.extend(node.resolved().text().split('"'));
        }
    }
    forwarded
}
