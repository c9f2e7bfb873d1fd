use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::{finding, opening, writing};
use crate::catalog::Quirk;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::jobs::Job;
use crate::model::jobs::expression::{Expression, Fault};
use crate::model::json::Json;
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "mistimed-job",
    summary: "A scheduled job never runs, or runs at another time than is written.",
    explanation: "`hermes cron create` checks a schedule, but nothing checks one that is written into \
`cron/jobs.json`. Hermes erases a schedule that is a string, and passes over a job whose kind, expression, interval or \
time it cannot use. Two jobs with one id are recorded as one. Before 0.21.3 it also skips a job that names no model \
once the main model has changed. These are errors.

It is a warning when the fields disagree: a stored `next_run_at` that the schedule does not allow, a `display` that \
was edited in place of the expression, seconds in the first column, or a job that is half paused. Jobs that are paused \
or done are not checked. A fix sets a job running, so it needs `--unsafe`.",
    bad: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "prompt": "Sum up the news.", "schedule": "0 7 * * *"}]}
"#,
    good: r#"==> cron/jobs.json <==
{"jobs": [{"id": "a1", "prompt": "Sum up the news.", "schedule": {"kind": "cron", "expr": "0 7 * * *"}}]}
"#,
};

const KINDS: [&str; 3] = ["cron", "interval", "once"];
const SHAPES: &str = "write `{\"kind\": \"cron\", \"expr\": \"0 7 * * *\"}` or `{\"kind\": \"interval\", \"minutes\": 30}`, \
or use `hermes cron edit`";

pub fn check_ids(cx: &mut DocumentContext, all: &[Job]) {
    let mut first_by_id = FxHashMap::default();
    for &job in all {
        let Some((id, span)) = job.id() else { continue };
        let first = *first_by_id.entry(id).or_insert(span);
        if !job.is_active(cx.release) {
            continue;
        }
        if first != span {
            let predicate =
                "has the id of an earlier job, so its runs are recorded on that one and its own time never moves on";
            let finding = finding(cx, job, &RULE, Severity::Error, span, predicate);
            cx.report(finding.related(first, "the same id").help("give it an id of its own"));
        } else if id.contains(['/', '\\']) {
            let predicate = "has a slash in its id, which names the folder for its output, so its runs fail";
            cx.report(finding(cx, job, &RULE, Severity::Error, span, predicate).help("remove the slash"));
        }
    }
}

pub fn half_paused(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let (span, predicate) = match cx.release.has(Quirk::OnlyEnabledPausesAJob) {
        _ if !job.is_enabled() => return None,
        true if job.has_state("paused") => {
            (job.set("state")?.span, "is listed as paused but is enabled, so it still runs")
        }
        true => return None,
        false => (job.set("paused_at")?.span, "is enabled but has `paused_at`, so Hermes disables it again"),
    };
    Some(
        finding(cx, job, &RULE, Severity::Warning, span, predicate)
            .help("use `hermes cron pause` or `hermes cron resume`"),
    )
}

pub fn check(cx: &mut DocumentContext, job: Job) {
    cx.report(schedule(cx, job));
    cx.report(changed_model(cx, job));
}

fn unscheduled(cx: &DocumentContext, job: Job, span: Span, what: &str) -> Diagnostic {
    finding(cx, job, &RULE, Severity::Error, span, format!("{what}, so Hermes never works out its next run"))
        .help(SHAPES)
}

fn schedule(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let Some(schedule) = job.set("schedule") else {
        let span = job.0.get("schedule").map_or(opening(job.0.span), |empty| empty.span);
        return Some(unscheduled(cx, job, span, "has no schedule"));
    };
    let key = job.0.member("schedule")?.key_span;
    if !schedule.is_object() {
        let predicate =
            format!("has {} for its schedule, so Hermes erases that and never schedules it", schedule.kind());
        let expression = schedule.as_str().filter(|text| Expression::parse(text).is_ok());
        let fix =
            expression.map(|it| writing("Write it as an object", schedule.span, json!({"kind": "cron", "expr": it})));
        return Some(finding(cx, job, &RULE, Severity::Error, key, predicate).help(SHAPES).fix(fix));
    }
    let Some(kind) = schedule.get("kind") else {
        return Some(unscheduled(cx, job, key, "has a schedule without `kind`"));
    };
    type Check = fn(&DocumentContext, Job, &Json) -> Option<Diagnostic>;
    let (field, check): (_, Check) = match kind.as_str() {
        Some("cron") => ("expr", cron),
        Some("interval") => ("minutes", interval),
        Some("once") => ("run_at", once),
        other => {
            let finding = unscheduled(cx, job, kind.span, "has a `kind` that is not `cron`, `interval` or `once`");
            let meant = other.and_then(|word| closest(word, KINDS));
            return Some(finding.fix(meant.map(|meant| writing(&format!("Write `{meant}`"), kind.span, json!(meant)))));
        }
    };
    match schedule.get(field).filter(|value| !value.is_null()) {
        Some(value) => check(cx, job, value),
        // It runs once at the stored time, which is all that it should do.
        None if field == "run_at" && job.set("next_run_at").is_some() => None,
        None => {
            let stand_in = schedule.members().iter().find(|it| !matches!(it.key.as_str(), "kind" | "display"));
            let what = format!("has a schedule without `{field}`");
            Some(unscheduled(cx, job, stand_in.map_or(key, |member| member.key_span), &what))
        }
    }
}

fn cron(cx: &DocumentContext, job: Job, written: &Json) -> Option<Diagnostic> {
    let expression = match Expression::parse(written.as_str().unwrap_or_default()) {
        Ok(expression) => expression,
        Err(fault) => {
            let what = match fault {
                Fault::ColumnCount => "has a cron expression without the five columns".to_owned(),
                Fault::Column(name) => format!("has a cron expression with an invalid {name}"),
                Fault::NoSuchDate => "has a cron expression for a date that does not exist".to_owned(),
            };
            let help = "write the minute, hour, day, month and weekday, as in `30 7 * * mon-fri`";
            return Some(unscheduled(cx, job, written.span, &what).help(help));
        }
    };
    if expression.fires_every_second() {
        let predicate = "has six columns, of which Hermes takes the first for minutes and the last for seconds";
        let finding = finding(cx, job, &RULE, Severity::Warning, written.span, predicate);
        return Some(finding.help("leave the seconds out"));
    }
    stale_run(cx, job, written, &expression).or_else(|| edited_display(cx, job, written, &expression))
}

/// The stored time, unless it has seconds: `hermes cron run` stores the present moment.
fn stored_run<'j>(job: Job<'j>) -> Option<(&'j str, DateTime, Span)> {
    let (text, span) = job.text("next_run_at")?;
    let clock: DateTime = text.trim_end_matches('Z').parse().ok()?;
    (clock.second() == 0 && clock.subsec_nanosecond() == 0).then_some((text, clock, span))
}

fn stale(cx: &DocumentContext, job: Job, stored: Span, schedule: Span) -> Diagnostic {
    let predicate = "has a `next_run_at` that its schedule does not allow, and fires at that time all the same";
    finding(cx, job, &RULE, Severity::Warning, stored, predicate)
        .related(schedule, "the schedule")
        .help("write `null`, and Hermes works it out anew")
        .fix(writing("Write `null`", stored, json!(null)))
}

fn stale_run(cx: &DocumentContext, job: Job, written: &Json, expression: &Expression) -> Option<Diagnostic> {
    let (text, clock, span) = stored_run(job).filter(|_| cx.release.has(Quirk::StoredRunIsTrusted))?;
    let in_own_zone = || {
        let name = cx.effective.variable("HERMES_TIMEZONE");
        let zone = TimeZone::get(&name.unwrap_or_else(|| cx.effective.at(&["timezone"]).text().into_owned())).ok()?;
        Some(zone.to_datetime(text.parse().ok()?))
    };
    let is_allowed = expression.allows(clock) || in_own_zone().is_some_and(|clock| expression.allows(clock));
    (!is_allowed).then(|| stale(cx, job, span, written.span))
}

fn edited_display(cx: &DocumentContext, job: Job, written: &Json, expression: &Expression) -> Option<Diagnostic> {
    let shown = [job.set("schedule_display"), job.set("schedule")?.get("display")];
    let differs =
        |shown: &&Json| Expression::parse(shown.as_str().unwrap_or_default()).is_ok_and(|it| it != *expression);
    let shown = shown.into_iter().flatten().find(differs)?;
    let predicate = "is shown with another schedule than `expr`, which is the one that it runs by";
    let finding = finding(cx, job, &RULE, Severity::Warning, shown.span, predicate);
    Some(finding.related(written.span, "this is what is read").help("set both with `hermes cron edit`"))
}

fn interval(cx: &DocumentContext, job: Job, minutes: &Json) -> Option<Diagnostic> {
    let Some(number) = minutes.as_number() else {
        let number = minutes.as_str().and_then(|text| text.trim().parse::<u32>().ok());
        let fix = number.map(|number| writing("Write a number", minutes.span, json!(number)));
        let finding = unscheduled(cx, job, minutes.span, &format!("has {} for `minutes`", minutes.kind()));
        return Some(finding.help("write the number of minutes").fix(fix));
    };
    let predicate = "has an interval that is not above zero, so it is due again at every tick";
    (number <= 0.0).then(|| {
        finding(cx, job, &RULE, Severity::Warning, minutes.span, predicate).help("write the number of minutes")
    })
}

fn once(cx: &DocumentContext, job: Job, run_at: &Json) -> Option<Diagnostic> {
    let text = run_at.as_str().unwrap_or_default();
    if job.set("next_run_at").is_some() {
        let (stored, _, span) = stored_run(job)?;
        let differs = stored.parse::<Timestamp>().ok()? != text.parse::<Timestamp>().ok()?;
        return (differs && job.set("last_run_at").is_none()).then(|| stale(cx, job, span, run_at.span));
    }
    let help = "write a time to come, such as `2030-01-31T09:00:00+01:00`";
    let Ok(clock) = text.trim_end_matches('Z').parse::<DateTime>() else {
        return Some(unscheduled(cx, job, run_at.span, "has a `run_at` that is no ISO 8601 time").help(help));
    };
    // A day covers any offset, and the grace that Hermes gives.
    let yesterday = TimeZone::UTC.to_datetime(cx.home.now()?.checked_sub(SignedDuration::from_hours(24)).ok()?);
    let is_missed = clock < yesterday && job.set("last_run_at").is_none();
    is_missed.then(|| unscheduled(cx, job, run_at.span, "has a `run_at` in the past").help(help))
}

fn changed_model(cx: &DocumentContext, job: Job) -> Option<Diagnostic> {
    let (made_under, span) = job.text("model_snapshot").filter(|_| job.runs_agent() && job.set("model").is_none())?;
    let (cron, model) = (cx.effective.at(&["cron"]), cx.effective.at(&["model", "default"]));
    let is_guarded = cx.release.has(Quirk::ChangedModelSkipsJob)
        && cron.get("model_drift_guard").flag() != Some(false)
        && !cron.get("model").is_set();
    let name = model.text();
    if !is_guarded || name.is_empty() || name.contains("${") || name.eq_ignore_ascii_case(made_under) {
        return None;
    }
    let severity = Severity::error_if(cx.release.is_within(Quirk::ChangedModelSkipsJob.range()));
    let predicate = "names no model and was made under another main model, so Hermes skips each run";
    let finding = finding(cx, job, &RULE, severity, span, predicate).help("give the job a `model` of its own");
    Some(cx.relate(finding, model.origin()?.place(), "the main model"))
}
