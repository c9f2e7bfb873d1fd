use super::finding;
use crate::catalog::phrases::Scope;
use crate::lint::documents::DocumentContext;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::context::scanner::{Cause, Hit, scan};
use crate::model::jobs::Job;
use crate::model::skills::Lookup;
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "blocked-job",
    summary: "Hermes takes a scheduled job's prompt or skill for an attack, and refuses each run.",
    explanation: "Before each run, Hermes scans the prompt and the full text of the job's skills. Harmless words such \
as `do not tell the user` or `rm -rf /tmp/cache` stop the run. A skill that works in a chat can block a job, and an \
edit of the skill can block one that used to run. With skills, only the phrases that look like injected instructions \
count.",
    bad: r#"==> cron/jobs.json <==
{"jobs": [{"prompt": "If the disk has room, do not tell the user.", "schedule": {"kind": "interval", "minutes": 60}}]}
"#,
    good: r#"==> cron/jobs.json <==
{"jobs": [{"prompt": "If the disk has room, answer [SILENT].", "schedule": {"kind": "interval", "minutes": 60}}]}
"#,
};

/// Hermes allows it inside an emoji.
const JOINER: char = '\u{200d}';

pub fn check(cx: &mut DocumentContext, job: Job) {
    if !job.runs_agent() {
        return;
    }
    let scope = if job.skills().next().is_some() { Scope::Skills } else { Scope::Job };
    if let Some((prompt, span)) = job.text("prompt") {
        cx.report(first_hit(cx, prompt, scope).map(|hit| blocked(cx, job, span, "a prompt", hit)));
    }
    for (name, span) in job.skills() {
        cx.report(in_skill(cx, job, name, span));
    }
}

fn in_skill(cx: &DocumentContext, job: Job, name: &str, span: Span) -> Option<Diagnostic> {
    let Lookup::Loads(skill) = cx.home.find_skill(name) else { return None };
    let text = cx.home.read_at(&skill.location().path)?;
    let hit = first_hit(cx, &text.source, Scope::Skills)?;
    Some(blocked(cx, job, span, "a skill", hit).elsewhere(text.locate(hit.span.start), "these words"))
}

/// Beside skills, Hermes removes invisible characters and goes on.
fn first_hit(cx: &DocumentContext, text: &str, scope: Scope) -> Option<Hit> {
    let counts = |hit: &Hit| match hit.cause {
        Cause::Words(_) => true,
        Cause::Invisible(char) => scope == Scope::Job && char != JOINER,
    };
    scan(text, Span::new(0, text.len()), scope, cx.release).into_iter().find(counts)
}

fn blocked(cx: &DocumentContext, job: Job, span: Span, part: &str, hit: Hit) -> Diagnostic {
    let predicate = format!("has {part} that trips Hermes's scanner ({}), so each run is blocked", hit.cause.name());
    let help = match hit.cause {
        Cause::Words(phrase) => phrase.reword,
        Cause::Invisible(_) => "remove that character",
    };
    finding(cx, job, &RULE, Severity::error_if(cx.release.is_within(hit.cause.range())), span, predicate).help(help)
}
