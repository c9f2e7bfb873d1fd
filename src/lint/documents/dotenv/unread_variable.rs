use std::path::Path;

use rustc_hash::FxHashSet;

use super::{finding, is_false, is_named_in_config, near_names, relate_setting, says_the_same, setting, words};
use crate::catalog::Quirk;
use crate::catalog::variables::{self, Signs};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::model::dotenv::Assignment;
use crate::model::platform::adapters::switch_for;
use crate::model::platform::{is_true, key_before_variable};
use crate::model::{Entry, Home};
use crate::text::Splice;

pub static RULE: Rule = Rule {
    name: "unread-variable",
    summary: "Hermes does not read a variable in `.env` that was meant for it.",
    explanation: "A `.env` may hold any name, so Hermes says nothing of one that it does not read. These are reported:

- A name that is near one of Hermes's, which is not set: `TELEGRAM_TOKEN`, `OPENROUTER_APIKEY`.
- One that this release no longer reads, such as `LLM_MODEL`, or does not read yet.
- A switch that does not exist, such as `TELEGRAM_ENABLED=false`, while the platform is on.
- Before 0.21.5, `WEBHOOK_SECRET` and `WEBHOOK_PORT` without `WEBHOOK_ENABLED`.
- Before 0.21.3, one such as `DISCORD_REQUIRE_MENTION` that loses to the default which Hermes has written into the config.
- From 0.20.0 on, a sandbox in `TERMINAL_ENV` while the config has commands run on the host.

A name that the config, a skill, a plugin, a hook or a script of the home mentions is left alone. Another program may \
read any name, so this is a warning, and the fix that renames one is a guess.",
    bad: "==> .env <==\nTAVILY_APIKEY=tvly-0123456789\n",
    good: "==> .env <==\nTAVILY_API_KEY=tvly-0123456789\n",
};

/// Where a home has code and instructions that may use variables of their own.
const USERS_OF_VARIABLES: [&str; 6] = ["plugins", "scripts", "hooks", "agent-hooks", "cron/jobs.json", "skills"];
const TEXT_FILES: [&str; 9] = ["md", "py", "sh", "js", "mjs", "ts", "json", "yaml", "yml"];
const DEEPEST: usize = 5;

pub fn check(cx: &mut DocumentContext, assignments: &[&Assignment]) {
    let release = cx.release;
    let known = std::cell::LazyCell::new(|| variables::all(release));
    let (mut findings, mut doubtful) = (Vec::new(), Vec::new());
    for &assignment in assignments {
        if variables::is_read(&assignment.name, cx.release) {
            let checks = [without_switch, sandbox_that_loses, loses_to_default];
            findings.extend(checks.iter().find_map(|check| check(cx, assignment)));
            continue;
        }
        let found = dropped(cx, assignment).or_else(|| not_read_yet(cx, assignment));
        let found = found.or_else(|| no_such_switch(cx, assignment)).or_else(|| misspelt(cx, assignment, &known));
        doubtful.extend(found.map(|finding| (assignment.name.as_str(), finding)));
    }
    let mut unused = FxHashSet::from_iter(doubtful.iter().map(|(name, _)| *name));
    let values = assignments.iter().map(|assignment| assignment.value_span.slice(cx.source));
    for text in values.chain(cx.home.config().map(|config| config.source)) {
        strike_mentioned(text, &mut unused);
    }
    for path in USERS_OF_VARIABLES.iter().filter_map(|name| cx.home.path_of(name)) {
        strike_used_below(cx.home, &path, DEEPEST, &mut unused);
    }
    findings.extend(doubtful.into_iter().filter(|(name, _)| unused.contains(name)).map(|(_, finding)| finding));
    findings.into_iter().for_each(|finding| cx.report(finding));
}

fn strike_mentioned(text: &str, names: &mut FxHashSet<&str>) {
    for word in words(text) {
        names.remove(word);
    }
}

fn strike_used_below(home: &Home, path: &Path, depth: usize, names: &mut FxHashSet<&str>) {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if names.is_empty() || name.starts_with('.') || ["node_modules", "venv"].contains(&&*name) {
        return;
    }
    let is_text = path.extension().is_none_or(|ending| TEXT_FILES.iter().any(|known| ending == *known));
    match home.entry(path) {
        Some(Entry::Folder) if depth > 0 => {
            home.list(path).iter().for_each(|inner| strike_used_below(home, inner, depth - 1, names));
        }
        Some(Entry::File { .. }) if is_text && let Some(text) = home.read_at(path) => {
            strike_mentioned(&text.source, names)
        }
        _ => {}
    }
}

fn warning(cx: &DocumentContext, assignment: &Assignment, predicate: impl AsRef<str>) -> Diagnostic {
    finding(cx, assignment, &RULE, Severity::Warning, predicate)
}

fn without_switch(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let switch = switch_for(&assignment.name, cx.release)?;
    let webhook = cx.effective.platform("webhook").filter(|webhook| webhook.is_enabled())?;
    // A reference in the config has a finding there.
    if cx.effective.variable(switch).is_some_and(|value| is_true(&value)) || is_named_in_config(cx, &assignment.name) {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::WebhookVariablesNeedSwitch.range().until);
    let finding =
        warning(cx, assignment, format!("is read only beside `{switch}=true`, so the listener lacks it{note}"));
    let finding = finding.help(format!("add {switch}=true"));
    Some(relate_setting(cx, finding, &webhook.get("enabled"), "this is not enough"))
}

/// Mostly it is welcome that the config wins over an old variable, but not where that takes a sandbox away.
fn sandbox_that_loses(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let path = variables::note(&assignment.name)?.key.filter(|path| *path == "terminal.backend")?;
    let backend = setting(cx, path);
    if backend.text() != "local" || assignment.text() == "local" || backend.overriding_variable().is_some() {
        return None;
    }
    let finding = warning(cx, assignment, format!("loses to `{path}: local`, so commands run on this machine"));
    let finding = finding.help(format!("put the backend that you mean in `{path}`, and remove this line"));
    Some(relate_setting(cx, finding, &backend, "this wins"))
}

/// Nor where the key has just its default, as Hermes writes it, and the variable says what the user chose.
fn loses_to_default(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let (platform, key) = key_before_variable(&assignment.name)?;
    let platform = cx.effective.platform(platform).filter(|it| it.is_enabled() && it.variable(key).is_none())?;
    let winner = platform.get(key);
    let value = winner.written_value().filter(|value| winner.is_set() && winner.default().as_ref() == Some(value))?;
    if says_the_same(&value, assignment.text()) {
        return None;
    }
    let path = crate::secret::scrub_path(&winner.node()?.path());
    let finding = warning(cx, assignment, format!("loses to `{path}`, although that only repeats the default"));
    Some(relate_setting(cx, finding.help(format!("change `{path}`, and remove this line")), &winner, "this wins"))
}

fn dropped(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let note = variables::note(&assignment.name)?;
    if note.key.is_some_and(|path| setting(cx, path).text() == assignment.text()) {
        return None;
    }
    let last_read = variables::history(note.name).filter(|(_, signs)| signs.contains(Signs::READ)).last();
    let predicate = match last_read.and_then(|(range, _)| range.until) {
        Some(until) => format!("is not read since Hermes {until}"),
        None => "is not read by Hermes".to_owned(),
    };
    Some(warning(cx, assignment, predicate).help(note.instead?))
}

fn not_read_yet(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let name = &assignment.name;
    let (range, _) = variables::history(name).next().filter(|(_, signs)| signs.contains(Signs::READ))?;
    let since = range.since.filter(|&since| since > cx.release.newest())?;
    // Any other name may be there for the program whose name it has.
    let owner = name.split('_').next()?.to_lowercase();
    let is_hermes_own = owner == "hermes" || cx.effective.platform(&owner).is_some();
    let predicate = format!("is read only from Hermes {since} on");
    (is_hermes_own && !variables::may_be_composed(name, cx.release))
        .then(|| warning(cx, assignment, predicate).help("update Hermes, or remove it"))
}

fn no_such_switch(cx: &DocumentContext, assignment: &Assignment) -> Option<Diagnostic> {
    let platform = cx.effective.platform(&assignment.name.strip_suffix("_ENABLED")?.to_lowercase())?;
    if !is_false(assignment.text())
        || !platform.is_enabled()
        || variables::signs(&assignment.name, cx.release).is_some()
    {
        return None;
    }
    let finding = warning(cx, assignment, "is not read by Hermes, so the platform stays on");
    Some(finding.help(format!("remove its credentials, or set `platforms.{}.enabled: false`", platform.name)))
}

fn misspelt(cx: &DocumentContext, assignment: &Assignment, known: &[&'static str]) -> Option<Diagnostic> {
    let name = &assignment.name;
    // Proxies are read in lower case too, and a side task's variables have their names from the config.
    let is_free = name.ends_with("_proxy") || name.starts_with("AUXILIARY_") || name.ends_with("_THREAD_ID");
    if is_free || variables::history(name).next().is_some() || !cx.release.knows_every_key() {
        return None;
    }
    let meant = near_names::meant(name, known)?;
    if cx.home.variable(meant).is_some_and(|variable| !variable.value.is_empty()) {
        return None;
    }
    let fix = Fix::new(format!("Rename it to `{meant}`"), vec![Splice::replace(assignment.name_span, meant)]);
    Some(warning(cx, assignment, "is not read by Hermes").suggest(meant).fix(fix))
}
