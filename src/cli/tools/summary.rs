//! Several profiles in short: the advice, and one table of before and after.

use anstyle::Style;
use indexmap::{IndexMap, IndexSet};
use unicode_width::UnicodeWidthStr;

use super::prose::{self, WIDTH, paragraph};
use super::survey::Survey;
use super::table::{Cell, layout};
use super::{ToolsArgs, shown};
use crate::budget::figures::{amount, grouped, percent};
use crate::budget::fixed::FixedPrompt;
use crate::hermes::prompt_size::Measurement;
use crate::report::terminal::{BOLD, DIM, paint};
use crate::text::shortened;

/// Profiles with the same advice share it, and each remark is made once.
pub fn advice(surveys: &[Survey], args: &ToolsArgs, colour: bool) -> String {
    let (mut by_verdict, mut remarks) = (IndexMap::<_, Vec<_>>::new(), IndexSet::new());
    for survey in surveys {
        let (name, total) = (name_of(survey), survey.usage.total);
        let history = format!(" ({}, {})", amount(total.calls, "call"), amount(total.days(), "day"));
        by_verdict
            .entry(verdict(survey, args))
            .or_default()
            .push(name + if args.evidence.pool { "" } else { &history });
        remarks.extend(survey.out_of_reach.iter().chain(&survey.advice.remarks));
    }
    let mut blocks = Vec::from_iter(args.evidence.pool.then(|| prose::period(surveys[0].usage.total, args)));
    for (verdict, names) in by_verdict {
        blocks.push(format!("{}\n{verdict}", paint(paragraph(&names.join(", "), "").trim_end(), BOLD, colour)));
    }
    blocks.push(remarks.iter().map(|remark| paragraph(remark, "")).collect());
    blocks.push(next_steps(surveys, args));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn name_of(survey: &Survey) -> String {
    survey.profile.as_ref().map(|profile| shown(&profile.name)).unwrap_or_default()
}

fn verdict(survey: &Survey, args: &ToolsArgs) -> String {
    let verdict = prose::hindrance(survey, args).unwrap_or_else(|| match survey.advice.names.as_slice() {
        [] => "There is no unused toolset to disable.".to_owned(),
        names => format!("Never called, so disable: {}", names.join(", ")),
    });
    let includes = survey.advice.includes.iter().map(prose::include);
    [verdict].into_iter().chain(includes).map(|line| paragraph(&line, "  ")).collect()
}

fn next_steps(surveys: &[Survey], args: &ToolsArgs) -> String {
    let lacks_evidence = surveys.iter().any(|survey| !survey.has_evidence);
    let has_advice = surveys.iter().any(|survey| !survey.advice.names.is_empty());
    let steps = [
        (lacks_evidence && !args.evidence.pool, "`--pool` judges the profiles on their joint history.\n"),
        (lacks_evidence, "`--min-calls` and `--min-days` set how much history is enough.\n"),
        (has_advice && !args.apply, "`--apply` adds the names to `agent.disabled_toolsets`.\n"),
        (!args.apply, "`--details` shows each profile's toolsets.\n"),
    ];
    steps.into_iter().filter_map(|(applies, step)| applies.then_some(step)).collect()
}

pub fn table(surveys: &[Survey], colour: bool) -> String {
    let heading = ["Profile", "Tools", "Schemas", "Skills", "SOUL.md", "Memory", "Context", "Total"];
    let mut lines = vec![heading.map(|title| (title.to_owned(), DIM)).to_vec()];
    for survey in surveys {
        let (Some([before, after]), Some(view)) = (survey.fixed, survey.views.first()) else { continue };
        lines.push(predicted(name_of(survey), before, Style::new()));
        lines.extend(view.before.as_ref().map(measured));
        if !survey.advice.names.is_empty() {
            let change = percent(after.total() as f64 - before.total() as f64, before.total() as f64);
            lines.push(predicted(format!("  after, {change:+.0}%").replace('-', "−"), after, BOLD));
            lines.extend(view.after.as_ref().map(measured));
        }
    }
    let width_of = |column: usize| lines.iter().map(|line| line[column].0.width() + 2).max().unwrap_or(0);
    let room = WIDTH.saturating_sub((1..heading.len()).map(width_of).sum::<usize>() + "  …".width());
    lines.iter_mut().for_each(|line| line[0].0 = shortened(&line[0].0, room));

    let view = &surveys[0].views[0];
    let title = format!("The fixed prompt on {}, in bytes", shown(&view.platforms[0]));
    let footnote = match view.before {
        Some(_) => {
            "Measured lines are those of `hermes prompt-size`, which leaves out MCP servers and `cronjob`. Only their totals have Hermes's own instructions."
        }
        None => "Hermes's own instructions come on top; `--measure` shows them too.",
    };
    let table = layout(&lines, &Vec::from_iter(1..heading.len()), colour);
    format!("\n{}\n{table}{}", paint(&title, BOLD, colour), paint(&paragraph(footnote, "  "), DIM, colour))
}

fn predicted(label: String, fixed: FixedPrompt, style: Style) -> Vec<Cell> {
    let figures = [fixed.tools].into_iter().chain(fixed.parts()).chain([fixed.total()]).map(grouped);
    [label].into_iter().chain(figures).map(|cell| (cell, style)).collect()
}

fn measured(measured: &Measurement) -> Vec<Cell> {
    let known = [measured.tool_count, measured.schemas, measured.skills_index].map(grouped);
    let rest = [String::new(), String::new(), String::new(), grouped(measured.total())];
    ["  measured".to_owned()].into_iter().chain(known).chain(rest).map(|cell| (cell, DIM)).collect()
}
