use std::path::Path;

use super::{top, with_setting};
use crate::catalog::Quirk;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::Text;
use crate::model::context::memory::Store;
use crate::model::context::strays::Meant;
use crate::model::context::{body, file_name, project, soul};

pub static RULE: Rule = Rule {
    name: "unread-context",
    summary: "A persona, a context file or a memory file is not loaded into the prompt.",
    explanation: "Hermes looks for each of these in one place, under one name, and says nothing of the others:

- The persona is `SOUL.md` at the top of the home. An empty one leaves the stock persona.
- Memories are `memories/MEMORY.md` and `memories/USER.md`, unless `memory.memory_enabled` or \
`memory.user_profile_enabled` is off.
- A project's context comes from the folder that the agent works in, `terminal.cwd`, and not from the home. Only the \
first kind with any text is loaded: `.hermes.md` or `HERMES.md`, then `AGENTS.md`, `CLAUDE.md` and `.cursorrules`.

It is a warning, since the file may be meant for another program. A copy of the file that is loaded is not reported, \
nor is a file that it names. There is no fix.",
    bad: "==> soul.txt <==\nYou are Wren, a patient archivist.\n",
    good: "==> SOUL.md <==\nYou are Wren, a patient archivist.\n",
};

/// Tells whether Hermes may read the file.
pub fn check(cx: &mut DocumentContext, meant: Meant) -> bool {
    let is_empty = body(cx.path, cx.source).is_empty();
    let Some(place) = meant.place() else { return !is_empty && check_project_file(cx, meant) };
    if !cx.home.path_of(place).map_or(cx.path.ends_with(place), |path| path == cx.path) {
        cx.report(stray(cx, meant, place).filter(|_| !is_empty));
        // In a repository, it may be on its way to a home.
        return !cx.home.is_live() && cx.path.ends_with(place);
    }
    match meant {
        Meant::Soul if is_empty && cx.home.is_live() => {
            let finding = warning(cx, "this file is empty, so Hermes uses its stock persona".to_owned());
            cx.report(finding.help("write the persona here, or delete the file"));
        }
        Meant::Memory(store) if !is_empty && store.is_off(cx.effective) => {
            cx.report(switched_off(cx, store));
            return false;
        }
        _ => {}
    }
    !is_empty
}

fn warning(cx: &DocumentContext, message: String) -> Diagnostic {
    Diagnostic::new(&RULE, Severity::Warning, top(cx), message)
}

fn is_copy_of(cx: &DocumentContext, other: &Text) -> bool {
    other.source.contains(body(cx.path, cx.source).slice(cx.source))
}

/// The agent may then open it with a tool.
fn is_named_in(cx: &DocumentContext, other: &Text) -> bool {
    other.source.contains(file_name(cx.path))
}

fn stray(cx: &DocumentContext, meant: Meant, place: &str) -> Option<Diagnostic> {
    if !cx.home.is_live() || !cx.home.project_files_and_strays().iter().any(|path| path == cx.path) {
        return None;
    }
    let mut read = Vec::from_iter(soul::read(cx.home));
    if meant != Meant::Soul {
        read.extend(project::working_folder(cx.effective).iter().flat_map(|it| project::loaded(cx.effective, it)));
    }
    let is_pointed_to =
        !(meant == Meant::Soul && cx.path.ends_with(place)) && read.iter().any(|it| is_named_in(cx, it));
    let proper = cx.home.read_at(&cx.home.path_of(place)?);
    if is_pointed_to || proper.is_some_and(|proper| is_copy_of(cx, &proper)) {
        return None;
    }
    let what = if meant == Meant::Soul { "the persona" } else { "these memories" };
    let finding = warning(cx, format!("this file is not loaded: Hermes reads {what} only from `{place}` in its home"));
    Some(finding.help(format!("move the text to `{place}`, in the folder of config.yaml")))
}

fn switched_off(cx: &DocumentContext, store: Store) -> Option<Diagnostic> {
    // Those who move to a provider leave the old file behind.
    if cx.effective.at(&["memory", "provider"]).is_set() {
        return None;
    }
    let finding = warning(cx, format!("these memories are not loaded, since `memory.{}` is off", store.switch));
    let finding = finding.help("turn it on, or move the file away");
    Some(with_setting(cx, finding, &store.switch_in(cx.effective), "turned off here"))
}

fn check_project_file(cx: &mut DocumentContext, meant: Meant) -> bool {
    let name = file_name(cx.path);
    let is_well_named = project::names().any(|known| known == name) || project::is_cursor_rule(cx.path);
    let (Some(own_folder), Meant::Project(proper)) = (cx.path.parent().filter(|_| cx.home.is_live()), meant) else {
        return is_well_named;
    };
    let folder = project::working_folder(cx.effective);
    let loaded = folder.as_ref().map_or(Vec::new(), |folder| project::loaded(cx.effective, folder));
    // Some file systems ignore case.
    let is_this = |text: &Text| {
        text.path == cx.path || text.path.as_os_str().eq_ignore_ascii_case(cx.path) && is_copy_of(cx, text)
    };
    // The text at hand may not be saved yet.
    let is_first =
        is_well_named && loaded.is_empty() && folder.as_deref() == Some(own_folder) && name != project::OVERRIDE;
    if is_first || loaded.iter().any(is_this) {
        return true;
    }
    let finding = if folder.as_deref() == Some(own_folder) {
        in_working_folder(cx, &loaded, proper, is_well_named)
    } else if cx.home.folder() == Some(own_folder) {
        in_home(cx, own_folder, folder.is_some())
    } else {
        return is_well_named;
    };
    let is_known = |text: &Text| is_copy_of(cx, text) || is_named_in(cx, text);
    if !loaded.iter().chain(&soul::read(cx.home)).any(is_known) {
        cx.report(finding);
    }
    false
}

fn in_working_folder(cx: &DocumentContext, loaded: &[Text], proper: &str, is_well_named: bool) -> Option<Diagnostic> {
    if proper == project::OVERRIDE && !cx.release.has(Quirk::ChainsAgentsFiles) {
        let note = cx.release.accepted_note(Quirk::ChainsAgentsFiles.range().since);
        return Some(
            warning(cx, format!("this file is not loaded: the name is unknown{note}")).help("use `.hermes.md`"),
        );
    }
    if !is_well_named {
        let finding = warning(cx, format!("this file is not loaded: Hermes looks for exactly `{proper}`"));
        return Some(finding.help(format!("rename it to `{proper}`")));
    }
    let winner = loaded.last()?;
    let name = file_name(&winner.path);
    // An override is meant to win, and a file that points to the winner is there for another program.
    if name == project::OVERRIDE || cx.source.contains(name) {
        return None;
    }
    let finding =
        warning(cx, format!("this file is not loaded: Hermes takes one kind of context file, and `{name}` wins"));
    Some(
        finding.elsewhere(winner.locate(0), "loaded instead").help(format!("move what Hermes should know to `{name}`")),
    )
}

fn in_home(cx: &DocumentContext, home: &Path, works_elsewhere: bool) -> Option<Diagnostic> {
    // The gateway starts in the user's folder, and a home under git has files for those who work on it.
    let may_work_here =
        cx.home.expand_user("~").as_deref() == Some(home) || cx.home.entry(&home.join(".git")).is_some();
    if !works_elsewhere && may_work_here {
        return None;
    }
    let message = "this file is loaded only when the agent works in the home itself: \
        Hermes takes context files from its working folder";
    let finding =
        warning(cx, message.to_owned()).help("move it to the folder of `terminal.cwd`, or its text to `SOUL.md`");
    let cwd = cx.effective.at(&["terminal", "cwd"]);
    Some(if works_elsewhere { with_setting(cx, finding, &cwd, "the working folder") } else { finding })
}
