use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;

use super::{finding, opening, script, writing};
use crate::catalog::{Quirk, providers, toolsets};
use crate::lint::documents::DocumentContext;
use crate::lint::rules::{unknown_provider, unknown_toolset};
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::Entry;
use crate::model::jobs::{Job, is_generated_id};
use crate::model::provider::normalised;
use crate::model::skills::{Lookup, command_of};
use crate::model::toolsets::{DISABLED_KEY, names};
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "incomplete-job",
    summary: "A scheduled job runs without its prompt, script, skill, folder or input.",
    explanation: "Hermes looks for what a job names only when the job fires, and mostly goes on without it. A script \
must lie in the profile's own `scripts` folder, takes no arguments, and is run by Python unless its name ends in `.sh` \
or `.bash`. A skill must load, `workdir` must be a folder and has no `~` expanded, and `context_from` takes the ids of \
jobs and not their names.

That something is missing is reported only in a home that Hermes runs in. It is a warning where the scheduler may see \
other folders than asmeant does, as in a container.",
    bad: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "script": "scripts/news.py", "schedule": {"kind": "interval", "minutes": 60}}]}
==> scripts/news.py <==
print("No news.")
"#,
    good: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "script": "news.py", "schedule": {"kind": "interval", "minutes": 60}}]}
==> scripts/news.py <==
print("No news.")
"#,
};

/// The jobs that `context_from` may name.
pub struct Ids<'j> {
    all: FxHashSet<&'j str>,
    by_name: FxHashMap<&'j str, &'j str>,
}

impl<'j> Ids<'j> {
    pub fn of(jobs: &[Job<'j>]) -> Ids<'j> {
        Ids {
            all: jobs.iter().filter_map(|job| Some(job.id()?.0)).collect(),
            by_name: jobs.iter().filter_map(|job| Some((job.text("name")?.0, job.id()?.0))).collect(),
        }
    }
}

pub fn check(cx: &mut DocumentContext, job: Job, ids: &Ids, misspelt: &[&str]) {
    if !["prompt", "script", "skills", "skill"].iter().any(|field| misspelt.contains(field)) {
        cx.report(nothing_to_run(cx, job));
    }
    for field in ["script", "monitor_script"] {
        cx.report(script::check(cx, job, field));
    }
    cx.report(working_folder(cx, job));
    if !job.runs_agent() {
        return;
    }
    for (name, span) in job.skills() {
        cx.report(skill(cx, job, name, span));
    }
    cx.report(passed_over_skill(cx, job));
    cx.report(provider(cx, job));
    for (name, span) in job.toolsets() {
        cx.report(toolset(cx, job, name, span));
    }
    for (id, span) in job.words("context_from") {
        cx.report(input(cx, job, ids, id, span));
    }
}

fn nothing_to_run(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    if job.set("script").is_some() {
        return None;
    }
    if let Some(switch) = job.set("no_agent") {
        let finding =
            finding(cx, job, &RULE, Severity::Error, switch.span, "has `no_agent` and no script, so its runs fail");
        // `quoted-boolean` speaks of a string.
        return switch.as_str().is_none().then(|| finding.help("give it a `script`, or remove `no_agent`"));
    }
    let has_prompt = job.set("prompt").is_some_and(|prompt| prompt.as_str().is_none_or(|text| !text.trim().is_empty()));
    if has_prompt || job.skills().next().is_some() {
        return None;
    }
    let span = job.0.member("prompt").map_or(opening(job.0.span), |prompt| prompt.key_span);
    let predicate = "has no prompt, script or skill, so the agent is given no task";
    Some(finding(cx, job, &RULE, Severity::Error, span, predicate).help("write a `prompt`"))
}

fn working_folder(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let (folder, span) = job.text("workdir")?;
    let is_missing = || cx.home.is_live() && cx.home.entry(Path::new(folder)) != Some(Entry::Folder);
    let (severity, what) = match folder {
        _ if folder.starts_with(['~', '$']) => (Severity::Error, "which Hermes does not expand"),
        _ if Path::new(folder).has_root() && is_missing() => (Severity::Warning, "which is no folder here"),
        _ => return None,
    };
    let predicate = format!("has the `workdir` `{}`, {what}, so it runs in another folder", cx.show_name(folder));
    Some(finding(cx, job, &RULE, severity, span, predicate).help("write the full path of a folder that exists"))
}

fn skill(cx: &DocumentContext, job: Job, name: &str, span: Span) -> Option<Diagnostic> {
    let (what, help, place) = match cx.home.find_skill(name) {
        Lookup::Loads(_) | Lookup::Unknown => return None,
        Lookup::Missing if !cx.home.is_live() => return None,
        Lookup::Missing => ("which this profile does not have", "install it here, or remove it from the job", None),
        Lookup::Disabled(_) => ("which is disabled", "remove it from `skills.disabled`, or from the job", None),
        Lookup::Unsupported(it) => ("which is for no operating system", "correct its `platforms`", Some(it.location())),
        Lookup::Ambiguous(all) => {
            ("which is the name of several", "write its path below `skills`", all.first().map(|it| it.location()))
        }
    };
    if may_be_bundle(cx, name) {
        return None;
    }
    let predicate = format!("names the skill `{}`, {what}, so it runs without it", cx.show_name(name));
    let finding = finding(cx, job, &RULE, Severity::Error, span, predicate).help(help);
    Some(match place {
        Some(place) => finding.elsewhere(place, "the skill"),
        None => finding,
    })
}

/// A bundle of skills goes before a skill, under its `name` or that of its file.
fn may_be_bundle(cx: &DocumentContext, name: &str) -> bool {
    let slug = |text: &str| command_of(text, cx.release);
    let is_it = |path: &Path| {
        let text = cx.home.read_at(path).map(|text| text.source).unwrap_or_default();
        let names = text.lines().filter_map(|line| line.strip_prefix("name:"));
        names.chain(path.file_stem().and_then(|stem| stem.to_str())).any(|own| slug(own) == slug(name))
    };
    cx.effective.variable("HERMES_BUNDLES_DIR").is_some()
        || cx.home.path_of("skill-bundles").is_some_and(|folder| cx.home.list(&folder).iter().any(|path| is_it(path)))
}

fn passed_over_skill(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let (name, span) = job.text("skill").filter(|(name, _)| job.skills().all(|(listed, _)| listed != *name))?;
    let predicate = format!("runs without the skill `{}`, since `skills` wins over `skill`", cx.show_name(name));
    let finding = finding(cx, job, &RULE, Severity::Error, span, predicate).help("add it to `skills`");
    // After an edit of the list, what stays behind in `skill` is no longer wanted.
    job.skills().next().is_none().then_some(finding)
}

fn toolset(cx: &DocumentContext, job: Job, name: &str, span: Span) -> Option<Diagnostic> {
    if let Some(item) = cx.effective.at(&DISABLED_KEY).items().find(|item| item.text() == name) {
        let predicate = format!("asks for the toolset `{}`, which the config disables for all", cx.show_name(name));
        let finding = finding(cx, job, &RULE, Severity::Warning, span, predicate);
        return Some(cx.relate(
            finding.help("remove it from one of the two places"),
            item.origin()?.place(),
            "this wins",
        ));
    }
    let is_known = !toolsets::history(name).is_empty()
        || toolsets::is_retired(name, cx.release)
        || names::is_keyword(name)
        || name.starts_with("hermes-")
        || cx.effective.added_toolsets().contains(name);
    if is_known {
        return None;
    }
    let meant = toolsets::owner_on_any_release(name, cx.release)
        .map(|owner| owner.name)
        .or_else(|| names::meant_by(name))
        .or_else(|| closest(name, toolsets::current(cx.release).map(|toolset| toolset.name)));
    if meant.is_none() && (!cx.home.is_live() || cx.effective.at(&["plugins", "enabled"]).is_set()) {
        return None;
    }
    let predicate = format!("asks for `{}`, which is no toolset, so it adds no tools", cx.show_name(name));
    let finding = finding(cx, job, &unknown_toolset::RULE, Severity::Warning, span, predicate);
    Some(match meant {
        Some(meant) => finding.suggest(meant),
        None => finding.help("`asmeant tools` lists the toolsets"),
    })
}

/// A job keeps the name of its provider when the config renames or drops that.
fn provider(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let (written, span) = job.text("provider").filter(|_| cx.home.is_live() && job.set("base_url").is_none())?;
    let (name, entries) = (normalised(written), cx.effective.provider_entries());
    let own = name.trim_start_matches("custom:");
    let is_known =
        matches!(own, "auto" | "custom") || providers::range_of(own).is_some() || entries.names().contains(own);
    let may_be_plugin = cx.home.path_of("plugins").is_some_and(|folder| !cx.home.list(&folder).is_empty());
    if is_known || entries.has_unreadable_names() || (own == name && may_be_plugin) {
        return None;
    }
    let predicate = format!("names the provider `{}`, which this profile does not have", cx.show_name(written));
    let finding = finding(cx, job, &unknown_provider::RULE, Severity::Warning, span, predicate);
    Some(finding.help("define it under `providers` in config.yaml, or give the job another"))
}

fn input(cx: &DocumentContext, job: Job, ids: &Ids, id: &str, span: Span) -> Option<Diagnostic> {
    if id.eq_ignore_ascii_case("self") && cx.release.has(Quirk::JobReadsOwnOutput) {
        return None;
    }
    let report = |severity, what: &str| {
        let predicate = format!("has `{}` in `context_from`, {what}, so it runs without that output", cx.show_name(id));
        finding(cx, job, &RULE, severity, span, predicate).help("write an id that `hermes cron list` shows")
    };
    if !is_generated_id(id) {
        let meant = ids.by_name.get(id).filter(|meant| is_generated_id(meant));
        let fix = meant.map(|meant| writing("Write that job's id", span, json!(meant)));
        return Some(report(Severity::Error, "which takes only ids of hexadecimal digits").fix(fix));
    }
    // The output of a job outlives it.
    let has_output = cx.home.entry(&cx.home.path_of("cron/output")?.join(id)).is_some();
    (cx.home.is_live() && !ids.all.contains(id) && !has_output).then(|| report(Severity::Warning, "which no job has"))
}
