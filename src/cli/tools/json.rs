//! Surveys as programs read them. `docs/prompt-budget.md` describes the fields.

use serde_json::{Value as Json, json};

use super::args::Rates;
use super::survey::{Survey, View};
use super::{ToolsArgs, timestamp};
use crate::budget::figures::percent;
use crate::budget::fixed::FixedPrompt;
use crate::budget::sheet::{Provider, Row, Size};
use crate::hermes::prompt_size::Measurement;
use crate::secret::scrub;

pub fn document(surveys: &[Survey], args: &ToolsArgs) -> Json {
    json!({
        "version": 1,
        "bytes_per_token": args.rates.bytes_per_token,
        "since": timestamp(args.evidence.since),
        "pooled": args.evidence.pool,
        "profiles": Json::from_iter(surveys.iter().map(|survey| profile(survey, args.rates))),
    })
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a String>) -> Json {
    texts.into_iter().map(|text| scrub(text)).collect()
}

fn profile(survey: &Survey, rates: Rates) -> Json {
    let total = survey.usage.total;
    let platforms =
        survey.views.iter().flat_map(|view| view.platforms.iter().map(move |name| platform(name, view, survey, rates)));
    let other_tools =
        survey.usage.foreign.iter().map(
            |(name, tally)| json!({"name": scrub(name), "calls": tally.calls, "last_used": timestamp(tally.last)}),
        );
    let includes = survey.advice.includes.iter().map(|include| {
        json!({"server": scrub(&include.server), "tools": texts(&include.tools), "saved_bytes": include.saved_bytes})
    });
    let fixed = survey.fixed.map(|[before, after]| {
        json!({"platform": scrub(&survey.views[0].platforms[0]), "before": parts(before), "after": parts(after)})
    });
    // The config's notes have their secrets hidden already. To scrub them would take `-p NAME` for a password.
    let notes =
        survey.config.notes.iter().cloned().chain(survey.advice.remarks.iter().map(|text| scrub(text).into_owned()));
    json!({
        "name": survey.profile.as_ref().map(|profile| &profile.name),
        "release": survey.config.setup.release.newest().to_string(),
        "history": {
            "calls": total.calls,
            "days": total.days(),
            "first_call": timestamp(total.first),
            "last_call": timestamp(total.last),
            "sufficient": survey.has_evidence && survey.gaps.is_empty(),
        },
        "platforms": Json::from_iter(platforms),
        "other_tools": Json::from_iter(other_tools),
        "out_of_reach": texts(&survey.out_of_reach),
        "unused": texts(&survey.advice.unused),
        "recommended": texts(&survey.advice.names),
        "includes": Json::from_iter(includes),
        "fixed_prompt": fixed,
        "applied": survey.is_applied,
        "notes": Json::from_iter(notes.chain(survey.gap_remark())),
    })
}

fn parts(fixed: FixedPrompt) -> Json {
    let mut parts = json!(fixed);
    parts["total_bytes"] = fixed.total().into();
    parts
}

fn platform(name: &str, view: &View, survey: &Survey, rates: Rates) -> Json {
    let (total, Size { bytes, ceiling }) = (view.sheet.total(), view.saving());
    let [before, after] = view.predicted;
    json!({
        "name": scrub(name),
        "toolsets": Json::from_iter(view.sheet.rows.iter().map(|row| toolset(row, survey, rates))),
        "bytes": total.bytes,
        "tokens": rates.tokens(total.bytes),
        "ceiling_bytes": total.ceiling,
        "one_shot_bytes": (name == "cli").then(|| view.sheet.one_shot_bytes()),
        "one_shot_request_bytes": (name == "cli").then(|| view.sheet.one_shot_request_bytes()),
        "saving": {
            "bytes": bytes,
            "tokens": rates.tokens(bytes),
            "seconds": rates.seconds(bytes),
            "conversation_tokens": rates.conversation_tokens(bytes),
            "ceiling_bytes": ceiling,
        },
        "measured": view.before.as_ref().map(|measured| measurement(measured, before)),
        "measured_after": view.after.as_ref().map(|measured| measurement(measured, after)),
    })
}

fn toolset(row: &Row, survey: &Survey, rates: Rates) -> Json {
    let tally = survey.usage.of(&row.name);
    let (kind, calls) = match row.provider {
        Provider::Hermes(_) => ("built-in", Some(tally.calls)),
        Provider::McpServer => ("mcp", Some(tally.calls)),
        Provider::ToolSearch => ("search", None),
        Provider::Plugin => ("plugin", None),
    };
    json!({
        "name": scrub(&row.name),
        "kind": kind,
        "state": row.state.name(),
        "in_effect": row.state.is_in_effect(),
        "tools": row.tools,
        "deferred": row.deferred,
        "bytes": row.size.map(|size| size.bytes),
        "tokens": row.size.map(|size| rates.tokens(size.bytes)),
        "ceiling_bytes": row.size.map(|size| size.ceiling),
        "measured": row.is_measured,
        "calls": calls,
        "last_used": timestamp(tally.last),
    })
}

fn measurement(measured: &Measurement, predicted: u64) -> Json {
    json!({
        "platform": scrub(&measured.platform),
        "tools": measured.tool_count,
        "schema_bytes": measured.schemas,
        "predicted_schema_bytes": predicted,
        "system_prompt_bytes": measured.system_prompt,
        "skills_index_bytes": measured.skills_index,
        "schema_percent": percent(measured.schemas as f64, measured.total() as f64),
    })
}
