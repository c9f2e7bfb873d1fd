//! What `skills` prints.

use anstyle::Style;
use serde_json::{Value as Json, json};

use super::{SkillsArgs, Survey};
use crate::budget::figures::{amount, grouped};
use crate::budget::sheet::Size;
use crate::budget::skills::{Row, Spared};
use crate::cli::tools::table::{bar, layout};
use crate::cli::tools::{date, shown, timestamp};
use crate::report::terminal::{BOLD, CYAN, DIM, YELLOW, paint};
use crate::{secret, text};

pub(super) fn prose(survey: &Survey, args: &SkillsArgs, colour: bool) -> String {
    let title = format!("Profile {}, on {}", shown(&survey.profile.name), shown(&args.platform));
    let title = paint(&title, BOLD, colour);
    if survey.rows.is_empty() {
        return format!("{title}\nThe system prompt lists no skill.\n");
    }
    let measured = survey.measured[0].map(|bytes| format!("Hermes measures {}.\n", amount(bytes, "byte")));
    format!("{title}\n{}\n{}{}\n", table(survey, args, colour), measured.unwrap_or_default(), advice(survey, args))
}

fn table(survey: &Survey, args: &SkillsArgs, colour: bool) -> String {
    let heading = ["Skill", "Bytes", "Tokens", "", "Uses", "Last used", "Kept"];
    let mut lines = vec![heading.map(|title| (title.to_owned(), DIM)).to_vec()];
    let largest = survey.rows.first().map_or(0, |row| row.line.bytes());
    let sizes = |bytes| [grouped(bytes), grouped(args.rates.tokens(bytes))];
    for row in &survey.rows {
        let accent = |otherwise| if row.is_unused() && !survey.recommended.is_empty() { YELLOW } else { otherwise };
        let (plain, bytes) = (Style::new(), row.line.bytes());
        let mut line = vec![(text::shortened(&shown(&row.line.name), 40), accent(plain))];
        line.extend(sizes(bytes).map(|size| (size, plain)));
        line.extend([
            (bar(Size { bytes, ceiling: bytes }, largest), accent(CYAN)),
            (grouped(row.uses.calls), accent(plain)),
            (date(row.uses.last).unwrap_or(if row.uses.calls == 0 { "never" } else { "" }.into()), accent(plain)),
            (row.spared.map_or("", reason).to_owned(), DIM),
        ]);
        lines.push(line);
    }
    let total = ["Total, with categories".to_owned()].into_iter().chain(sizes(survey.predicted[0]));
    lines.push(total.map(|cell| (cell, BOLD)).collect());
    layout(&lines, &[1, 2, 4], colour)
}

fn reason(spared: Spared) -> &'static str {
    match spared {
        Spared::Essential => "Hermes needs it",
        Spared::Pinned => "pinned",
        Spared::Job => "a job names it",
        Spared::Config => "the config names it",
        Spared::New => "new",
        Spared::Nameless => "has no usable name",
        Spared::Namesake => "shares its name",
    }
}

fn history(survey: &Survey) -> String {
    format!("{} over {}", amount(survey.history.calls, "call"), amount(survey.history.days(), "day"))
}

/// Why nothing is recommended, if so.
pub(super) fn hindrance(survey: &Survey, args: &SkillsArgs) -> Option<String> {
    if !survey.gaps.is_empty() {
        let gaps = shown(&survey.gaps.join(" and "));
        return Some(format!("Nothing is recommended, since {gaps} cannot be read and may show a use."));
    }
    let (floor, joint) = (args.evidence.floor(), if args.evidence.pool { "joint " } else { "" });
    if !floor.is_met_by(survey.history) {
        let floor = format!("{} over {}", grouped(floor.calls), amount(floor.days, "day"));
        return Some(format!("The {joint}history has {}, and advice takes {floor}.", history(survey)));
    }
    survey.recommended.is_empty().then(|| "Every skill was used, or has a reason to stay.".to_owned())
}

fn advice(survey: &Survey, args: &SkillsArgs) -> String {
    if let Some(hindrance) = hindrance(survey, args) {
        return hindrance;
    }
    let history = history(survey);
    let (saving, rates) = (survey.predicted[0] - survey.predicted[1], args.rates);
    let mut figures = vec![amount(saving, "byte"), amount(rates.tokens(saving), "token")];
    figures.extend(rates.seconds(saving).map(|seconds| format!("{seconds} s")));
    let (unused, figures) = (amount(survey.recommended.len() as u64, "skill"), figures.join(", "));
    let mut advice = format!("Never used in {history}: {unused}.\nDisabling saves {figures} a request");
    if let Some(tokens) = rates.conversation_tokens(saving) {
        advice += &format!(", and {} in {}", amount(tokens, "token"), amount(rates.requests.into(), "request"));
    }
    advice + if args.apply { "." } else { ".\n`--apply` adds them to `skills.disabled`." }
}

pub(super) fn confirmation(survey: &Survey) -> Option<String> {
    let [before, after] = [survey.measured[0]?, survey.measured[1]?].map(grouped);
    let (name, predicted) = (shown(&survey.profile.name), grouped(survey.predicted[1]));
    Some(format!("The skills index of {name} went from {before} to {after} bytes; {predicted} were predicted.\n"))
}

pub(super) fn json(surveys: &[Survey], args: &SkillsArgs) -> Json {
    let (rates, time) = (args.rates, |seconds| timestamp(seconds).map(|time| time.to_string()));
    let skill = |row: &Row| {
        // What is left of a credential after the cut would not be recognised.
        let whole = row.line.skill.front.description();
        json!({
            "name": secret::scrub(&row.line.name),
            "category": secret::scrub(row.line.category),
            "description": Some(&row.line.description).filter(|_| secret::scrub(&whole) == whole),
            "bytes": row.line.bytes(),
            "tokens": rates.tokens(row.line.bytes()),
            "uses": row.uses.calls,
            "last_used": time(row.uses.last),
            "kept": row.spared,
        })
    };
    let profile = |survey: &Survey| {
        let (history, saving) = (survey.history, survey.predicted[0] - survey.predicted[1]);
        json!({
            "name": survey.profile.name,
            "platform": args.platform,
            "history": {"calls": history.calls, "days": history.days(), "sufficient": args.evidence.floor().is_met_by(history)},
            "unreadable": survey.gaps,
            "skills": Vec::from_iter(survey.rows.iter().map(skill)),
            "bytes": survey.predicted[0],
            "recommended": Vec::from_iter(survey.recommended.iter().map(|name| secret::scrub(name))),
            "saving": {
                "bytes": saving,
                "tokens": rates.tokens(saving),
                "seconds": rates.seconds(saving),
                "conversation_tokens": rates.conversation_tokens(saving),
            },
            "applied": survey.is_applied,
            "measured_bytes": survey.measured[0],
            "measured_bytes_after": survey.measured[1],
        })
    };
    let profiles = Vec::from_iter(surveys.iter().map(profile));
    json!({"version": 1, "bytes_per_token": rates.bytes_per_token, "since": time(args.evidence.since), "pooled": args.evidence.pool, "profiles": profiles})
}
