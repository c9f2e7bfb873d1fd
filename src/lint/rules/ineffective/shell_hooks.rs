//! Shell hooks that cannot start (`_spawn`), or that lack consent (`register_from_config`).

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::helpers::written;
use crate::lint::context::{Context, Field};
use crate::lint::documents::plugins::inactive_hook::RULE;
use crate::lint::{Diagnostic, Severity};
use crate::model::consent::{self, Approval};
use crate::model::document::{CONSENT, JOBS};
use crate::model::variables::has_reference;
use crate::model::{Entry, Home, Text};

const INTERPRETERS: [&str; 8] = ["bash", "sh", "zsh", "python", "python3", "node", "ruby", "perl"];

struct Hook<'t> {
    event: String,
    /// With its references expanded, so it is never shown.
    command: String,
    field: Field<'t, 't>,
}

pub fn check(cx: &mut Context) {
    let hooks = hooks(cx);
    if hooks.is_empty() || !cx.effective.home.is_live() {
        return;
    }
    for hook in &hooks {
        if let Some((severity, what, help)) = obstacle(cx.effective.home, &hook.command) {
            cx.report(hook.field.finding(&RULE, severity, format!("{what}, so the hook never runs")).help(help));
        }
    }
    if !cx.effective.accepts_any_hook() {
        check_consent(cx, &hooks);
    }
}

fn hooks<'t>(cx: &Context<'t>) -> Vec<Hook<'t>> {
    let mut hooks = Vec::new();
    for event in cx.effective.at(&["hooks"]).entries().filter(|event| event.spec.is_some_and(|spec| spec.is_read())) {
        for command in event.items().map(|hook| hook.get("command")) {
            let field = written(cx, &command).filter(|field| field.spec.is_read() && field.node.as_str().is_some());
            if let Some(field) = field.filter(|_| !has_reference(&command.text())) {
                hooks.push(Hook { event: event.name().to_owned(), command: command.text().into_owned(), field });
            }
        }
    }
    hooks
}

fn obstacle(home: &Home, command: &str) -> Option<(Severity, &'static str, &'static str)> {
    // Windows splits a command in another way.
    if command.contains('\\') || cfg!(windows) {
        return None;
    }
    let Some(words) = shlex::split(command) else {
        return Some((Severity::Error, "has a quote that is not closed", "close it"));
    };
    let program = words.first()?;
    let is_interpreter = INTERPRETERS.contains(&program.rsplit('/').next()?);
    let argument = words.get(1).filter(|word| is_interpreter && !word.starts_with('-'));
    let script = argument.unwrap_or(program);
    if script.starts_with('$') || (script.starts_with('~') && (argument.is_some() || !command.starts_with('~'))) {
        let what = "names its script with a `~` or a `$` that no shell is there to expand";
        return Some((Severity::Error, what, "write the full path"));
    }
    let path = home.expand_user(script)?;
    if path.is_relative() {
        let is_in_home = script.contains(['/', '.']) && home.entry(&home.path_of(script)?).is_some();
        let what = "has a path that is looked for from the folder in which Hermes starts and not from its home";
        return is_in_home.then_some((Severity::Warning, what, "write the full path"));
    }
    // In a container, Hermes may see files outside its home that we do not.
    let is_own = path.starts_with(home.folder()?);
    match home.entry(&path) {
        None | Some(Entry::Folder) => Some((
            Severity::error_if(is_own),
            "names a script that is not there",
            "correct the path, or put the script there",
        )),
        Some(_) if argument.is_some() => None,
        Some(Entry::File { is_executable: false }) => {
            Some((Severity::Error, "names a script that is not executable", "run `chmod +x` on it"))
        }
        Some(_) if is_own => unusable_first_line(home, &path),
        Some(_) => None,
    }
}

fn unusable_first_line(home: &Home, script: &Path) -> Option<(Severity, &'static str, &'static str)> {
    let text = home.read_at(script).filter(|text| !text.source.contains('\0'))?.source;
    let first = text.split('\n').next()?;
    if !first.starts_with("#!") {
        return Some((
            Severity::Error,
            "names a script that does not begin with `#!`",
            "make `#!/bin/sh` or the like its very first bytes",
        ));
    }
    first.ends_with('\r').then_some((Severity::Error, "names a script whose `#!` line ends in CRLF", "save it with LF"))
}

fn check_consent(cx: &mut Context, hooks: &[Hook]) {
    let home = cx.effective.home;
    let file = home.path_of(CONSENT).and_then(|path| home.read_at(&path)).filter(|it| !it.source.trim().is_empty());
    // What is wrong with that file is reported there.
    let Ok(root) = file.as_ref().map(|file| consent::parse(&file.source, cx.release)).transpose() else { return };
    let Ok(approvals) = root.iter().flat_map(consent::approvals).collect::<Result<Vec<_>, _>>() else { return };
    let has_jobs = || home.path_of(JOBS).is_some_and(|path| home.entry(&path).is_some());
    // The CLI asks when it next starts.
    if file.is_none() && cx.effective.enabled_platforms().next().is_none() && !has_jobs() {
        return;
    }
    let approved: FxHashSet<_> = approvals.iter().map(|it| (it.event, it.command)).collect();
    let by_program: FxHashMap<_, _> = approvals.iter().map(|it| (program_name(it.command), it)).collect();
    for hook in hooks.iter().filter(|hook| !approved.contains(&(hook.event.as_str(), hook.command.as_str()))) {
        let near = by_program.get(program_name(&hook.command)).copied();
        cx.report(unapproved(hook, file.as_ref().zip(near)));
    }
}

fn program_name(command: &str) -> &str {
    let path = command.split_whitespace().find(|word| word.contains('/')).unwrap_or(command);
    path.rsplit('/').next().unwrap_or(path)
}

fn unapproved(hook: &Hook, near: Option<(&Text, &Approval)>) -> Diagnostic {
    let what = match near {
        Some((_, approval)) if approval.command == hook.command => "is approved only for another event",
        Some(_) => "differs from the command that was approved",
        None => "has no consent in shell-hooks-allowlist.json",
    };
    let finding = hook.field.finding(&RULE, Severity::Warning, format!("{what}, so the gateway skips the hook"));
    let finding = finding.help("start `hermes` in a terminal and approve it, then restart the gateway");
    match near {
        Some((file, approval)) => finding.elsewhere(file.locate(approval.span.start), "what was approved"),
        None => finding,
    }
}
