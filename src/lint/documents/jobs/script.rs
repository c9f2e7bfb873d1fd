//! A script that a job cannot run (`_run_job_script`).

use std::path::{Path, PathBuf};

use serde_json::json;

use super::incomplete_job::RULE;
use super::{finding, writing};
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Severity};
use crate::model::Entry;
use crate::model::jobs::{Job, SCRIPTS};

pub fn check(cx: &DocumentContext, job: Job, field: &str) -> Option<Diagnostic> {
    let (written, span) = job.text(field).filter(|_| cx.home.is_live())?;
    let (home, folder) = (cx.home, cx.home.path_of(SCRIPTS)?);
    let is_file = |path: &Path| matches!(home.entry(path), Some(Entry::File { .. }));
    let report = |severity, what: &str| {
        // Anything after the first word may be an argument with a secret.
        let name = cx.show_name(written.split_whitespace().next().unwrap_or_default());
        finding(cx, job, &RULE, severity, span, format!("names the script `{name}`, {what}"))
    };
    let path = folder.join(home.expand_user(written)?);
    if is_file(&path) {
        let real = home.real_path(&path)?;
        if !home.real_path(&folder).is_some_and(|folder| real.starts_with(folder)) {
            let finding =
                report(Severity::Error, "which lies outside the profile's `scripts` folder, so Hermes blocks it");
            return Some(finding.help("copy it into `scripts`; a link will not do"));
        }
        let finding =
            report(Severity::Error, "which is no Python and does not end in `.sh`, so Hermes runs it with Python");
        return needs_other_interpreter(cx, &real)
            .then(|| finding.help("end a shell script's name in `.sh`, or call it from one"));
    }
    let below = below_scripts(written).filter(|below| is_file(&folder.join(below)));
    if Path::new(written).has_root() {
        // The scheduler may see this home under another path.
        let finding = report(Severity::Warning, "which is not there").help("write its path below `scripts`");
        return below.is_none().then_some(finding);
    }
    let finding = report(Severity::Error, "which is not in the profile's `scripts` folder, so it is never run");
    Some(match below {
        Some(below) => finding.help("the path starts inside `scripts`, so leave that out").fix(writing(
            "Write the path below `scripts`",
            span,
            json!(below.to_str()?.replace(std::path::MAIN_SEPARATOR, "/")),
        )),
        None if written.contains(' ') => {
            finding.help("it is one file's name, without arguments; put a command into a script")
        }
        None => finding.help("put it there; each profile has a folder of its own"),
    })
}

fn below_scripts(written: &str) -> Option<PathBuf> {
    let mut parts = Path::new(written).iter();
    parts.find(|part| *part == SCRIPTS)?;
    Some(parts.collect())
}

fn needs_other_interpreter(cx: &DocumentContext, script: &Path) -> bool {
    let ending = script.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let names_another = |line: &str| line.starts_with("#!") && !["python", "uv"].iter().any(|it| line.contains(it));
    match ending.as_str() {
        "sh" | "bash" | "py" => false,
        "js" | "mjs" | "ts" | "rb" | "pl" | "ps1" | "bat" | "cmd" => true,
        _ => cx.home.read_at(script).is_some_and(|text| text.source.lines().next().is_some_and(names_another)),
    }
}
