use super::heading;
use crate::catalog::builtin;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::extensions::{HOOK_CODE, HOOK_MANIFESTS, may_define};
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "inactive-hook",
    summary: "A hook never runs, for want of its code, its event or the user's consent.",
    explanation: "A gateway hook is a folder in `hooks` with a `HOOK.yaml`, and a `handler.py` that has a function \
`handle`. Hermes passes over any other folder without a word, and takes any event, whether or not it ever sends it.

A shell hook in the config is started without a shell, so its script must exist, be executable and begin with `#!`, \
and `~` is expanded only at the start of the command. When it cannot start, the tool call that it should guard goes \
ahead. It also needs consent for its exact event and command, in the profile's `shell-hooks-allowlist.json`, unless \
`hooks_auto_accept` or `HERMES_ACCEPT_HOOKS` is on. The CLI asks for that, but the gateway skips the hook. Missing \
consent is a warning, since `--accept-hooks` may give it.

Files and consent are looked for only in a home that Hermes runs in.",
    bad: "==> hooks/greet/HOOK.yaml <==\nevents: [agent:start]\n==> hooks/greet/handler.py <==\ndef main(event, context): ...\n",
    good: "==> hooks/greet/HOOK.yaml <==\nevents: [agent:start]\n==> hooks/greet/handler.py <==\ndef handle(event, context): ...\n",
};

pub fn check(cx: &mut DocumentContext, root: Node) {
    if let Some((what, help)) = fault_in_folder(cx) {
        let message = format!("this hook {what}, so the gateway does not load it");
        cx.report(Diagnostic::new(&RULE, Severity::Error, heading(root), message).help(help));
    }
    for event in root.get("events").into_iter().flat_map(Node::items) {
        cx.report(unsent_event(cx, event));
    }
}

fn fault_in_folder(cx: &DocumentContext) -> Option<(&'static str, &'static str)> {
    let beside = |name| cx.path.with_file_name(name);
    let has = |name| cx.home.entry(&beside(name)).is_some();
    if cx.path.parent()?.parent()? != cx.home.path_of("hooks")? {
        return Some(("lies in a folder below its own", "move its files one folder up"));
    }
    if !cx.path.ends_with(HOOK_MANIFESTS[0]) && !has(HOOK_MANIFESTS[0]) {
        return Some(("has no `HOOK.yaml`", "give this file that name"));
    }
    if !has(HOOK_CODE) {
        return cx.home.is_live().then_some(("has no `handler.py`", "put its code beside this file, under that name"));
    }
    let code = cx.home.read_at(&beside(HOOK_CODE))?;
    let help = "define `handle(event_type, context)` at the top level";
    (!may_define(&code.source, "handle")).then_some(("has no function `handle` in its `handler.py`", help))
}

fn unsent_event(cx: &DocumentContext, event: Node) -> Option<Diagnostic> {
    let name = event.as_str()?;
    let sent = builtin::HOOK.root().on(cx.release.only_newest()).child("events")?.item()?.examples;
    let is_sent = match name.split_once(':') {
        Some(("command", command)) => !command.starts_with('/'),
        Some((group, "*")) => sent.iter().any(|known| known.split(':').next() == Some(group)),
        _ => sent.contains(&name),
    };
    // `bad-value` reports a near miss.
    if is_sent || closest(name, sent.iter().copied()).is_some() {
        return None;
    }
    let help = match cx.effective.at(&["hooks"]).spec.and_then(|hooks| hooks.named(name)) {
        Some(_) => "that is an event for plugins, and for `hooks` in config.yaml".to_owned(),
        None => format!("write one of {}", sent.join(", ")),
    };
    let message = format!("the gateway sends no event `{}`, so the hook does not run on it", cx.show_name(name));
    Some(Diagnostic::new(&RULE, Severity::Warning, event.span(), message).help(help))
}
