//! A survey as people read it: the tables, and the sentences around them.

use std::cmp::Reverse;

use anstyle::Style;
use textwrap::{WordSeparator, WordSplitter};

use super::args::Rates;
use super::survey::{Survey, View};
use super::{ToolsArgs, date, shown, table};
use crate::budget::advice::Include;
use crate::budget::figures::{amount, grouped, percent};
use crate::budget::usage::Tally;
use crate::catalog::Release;
use crate::catalog::toolsets::{self, ToolsetKind};
use crate::hermes::prompt_size::Measurement;
use crate::report::terminal::{BOLD, DIM, paint};

pub const WIDTH: usize = 80;
const FOREIGN_TOOLS_NAMED: usize = 8;

pub fn survey(survey: &Survey, args: &ToolsArgs, colour: bool) -> String {
    let mut text = String::new();
    for view in &survey.views {
        text += &format!("{}\n", paint(&title(survey, view), BOLD, colour));
        text += &table::toolsets(&view.sheet, survey, args.rates, colour);
        for (label, names) in table::remarks(&view.sheet, survey) {
            text += &paint(&listing(label, names.iter().map(String::as_str)), DIM, colour && !names.is_empty());
        }
        let one_shot = view.sheet.one_shot_bytes();
        if view.platforms.iter().any(|name| name == "cli") && one_shot < view.sheet.total().bytes {
            let remark =
                format!("`hermes chat -q` and `-z` leave out skill_manage, and send {} bytes", grouped(one_shot));
            text += &paint(&paragraph(&remark, "  "), DIM, colour);
        }
        if let Some(measured) = &view.before {
            text += &format!("\n{}", measurement(measured, view.predicted[0], args.rates, colour));
        }
        text.push('\n');
    }
    if survey.profile.is_none() {
        return text + &other_names(survey.config.setup.release);
    }
    text.extend(survey.out_of_reach.iter().chain(&foreign_tools(survey)).map(|line| paragraph(line, "")));
    text + &recommendation(survey, args, colour)
}

/// What Hermes measured before and after the edit, if it did.
pub fn confirmation(survey: &Survey, rates: Rates, colour: bool) -> String {
    let mut text = String::new();
    for view in &survey.views {
        let Some((before, after)) = view.before.as_ref().zip(view.after.as_ref()) else { continue };
        let line = |label: &str, [before, after]: [u64; 2], style| {
            let sign = ["−", "", "+"][(after.cmp(&before) as isize + 1) as usize];
            let [bytes, tokens] = [before.abs_diff(after), rates.tokens(before.abs_diff(after))].map(grouped);
            let cells =
                [label.into(), grouped(before), grouped(after), format!("{sign}{bytes}"), format!("{sign}{tokens}")];
            cells.map(|cell| (cell, style)).to_vec()
        };
        let lines = [
            ["Bytes", "Before", "After", "Change", "Tokens"].map(|title| (title.to_owned(), DIM)).to_vec(),
            line("Schemas, measured", [before.schemas, after.schemas], BOLD),
            line("Schemas, predicted", view.predicted, Style::new()),
            line("System prompt", [before.system_prompt, after.system_prompt], Style::new()),
        ];
        text += &format!("\n{}\n", paint(&title(survey, view), BOLD, colour));
        text += &table::layout(&lines, &[1, 2, 3, 4], colour);
    }
    text
}

fn title(survey: &Survey, view: &View) -> String {
    let owner = survey.profile.as_ref().map_or_else(
        || format!("The defaults of Hermes {}", survey.config.setup.release),
        |profile| format!("Profile {} with Hermes {}", profile.name, survey.config.setup.release.newest()),
    );
    paragraph(&format!("{owner}, on {}", view.platforms.join(", ")), "").trim_end().to_owned()
}

pub fn paragraph(text: &str, indent: &str) -> String {
    wrapped(text, textwrap::Options::new(WIDTH).initial_indent(indent).subsequent_indent(indent))
}

fn wrapped(text: &str, options: textwrap::Options) -> String {
    let options = options.word_separator(WordSeparator::AsciiSpace).word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(&shown(text), options.break_words(false)) + "\n"
}

fn listing<'a>(label: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.collect();
    let hanging = textwrap::Options::new(WIDTH).initial_indent("  ").subsequent_indent("    ");
    if names.is_empty() { String::new() } else { wrapped(&format!("{label}: {}", names.join(", ")), hanging) }
}

fn other_names(release: Release) -> String {
    let of_kind = |kind| toolsets::all(release).filter(move |toolset| toolset.kind == kind).map(|toolset| toolset.name);
    let borrowing = of_kind(ToolsetKind::Extra).filter(|&name| {
        toolsets::find(name, release)
            .and_then(|toolset| toolsets::owner(toolset.tools.first()?, release))
            .is_some_and(|owner| owner.name != name)
    });
    "These names stand for tools of the toolsets above.\n".to_owned()
        + &listing("Groups", of_kind(ToolsetKind::Composite).chain(borrowing).chain(["all"]))
        + &listing("Bundles", of_kind(ToolsetKind::Bundle))
}

fn measurement(measured: &Measurement, predicted: u64, rates: Rates, colour: bool) -> String {
    let line = |label: &str, bytes: u64, remark: String| {
        let share = format!("{:.0}%", percent(bytes as f64, measured.total() as f64));
        let cells = [label.to_owned(), grouped(bytes), grouped(rates.tokens(bytes)), share];
        cells.map(|cell| (cell, Style::new())).into_iter().chain([(remark, DIM)]).collect::<Vec<_>>()
    };
    let schemas = format!("{}; predicted {}", amount(measured.tool_count, "tool"), grouped(predicted));
    let lines = [
        [&format!("Measured on {}", shown(&measured.platform)), "Bytes", "Tokens", "Share"]
            .map(|title| (title.to_owned(), DIM))
            .to_vec(),
        line("Tool schemas", measured.schemas, schemas),
        line("System prompt", measured.system_prompt, String::new()),
        line("  Skills index", measured.skills_index, String::new()),
    ];
    table::layout(&lines, &[1, 2, 3], colour)
}

fn foreign_tools(survey: &Survey) -> Option<String> {
    let mut tools: Vec<_> = survey.usage.foreign.iter().collect();
    tools.sort_by_key(|(_, tally)| Reverse(tally.calls));
    let mut names: Vec<_> = tools
        .iter()
        .take(FOREIGN_TOOLS_NAMED)
        .map(|(name, tally)| format!("{} ({})", shown(name).chars().take(64).collect::<String>(), grouped(tally.calls)))
        .collect();
    names.extend((tools.len() > names.len()).then(|| format!("and {} more", tools.len() - names.len())));
    (!names.is_empty()).then(|| format!("Called, but in no known toolset: {}.", names.join(", ")))
}

fn history(total: Tally) -> String {
    match date(total.first).zip(date(total.last)) {
        _ if total.calls == 0 => "no calls".to_owned(),
        Some((first, last)) => {
            format!("{} over {} ({first} to {last})", amount(total.calls, "call"), amount(total.days(), "day"))
        }
        None => amount(total.calls, "call"),
    }
}

pub fn period(total: Tally, args: &ToolsArgs) -> String {
    let joint = if args.evidence.pool { "joint " } else { "" };
    let since = date(args.evidence.since).map(|since| format!(" since {since}")).unwrap_or_default();
    paragraph(&format!("The {joint}history{since} has {}.", history(total)), "")
}

/// Why the history allows no advice, if it does not.
pub fn hindrance(survey: &Survey, args: &ToolsArgs) -> Option<String> {
    let floor = args.evidence.floor();
    let (calls, days) = (amount(floor.calls, "call"), amount(floor.days, "day"));
    let too_short =
        format!("Less than {calls} or {days} is no evidence that a toolset is unused, so nothing is recommended.");
    survey.gap_remark().or((!survey.has_evidence).then_some(too_short))
}

pub fn include(include: &Include) -> String {
    let (saving, tools) = (amount(include.saved_bytes, "byte"), include.tools.join(", "));
    format!(
        "To save {saving}, set `mcp_servers.{}.tools.include` to the tools that were called: {tools}",
        include.server
    )
}

fn recommendation(survey: &Survey, args: &ToolsArgs, colour: bool) -> String {
    let (mut text, advice) = (period(survey.usage.total, args), &survey.advice);
    if let Some(hindrance) = hindrance(survey, args) {
        return text + &paragraph(&hindrance, "");
    }
    if advice.names.is_empty() {
        text += "There is no unused toolset to disable.\n";
    } else {
        let verdict = paragraph(&format!("Never called, so disable: {}", advice.names.join(", ")), "");
        text += &format!("\n{}\n", paint(verdict.trim_end(), BOLD, colour));
        text += &savings(survey, args.rates, colour);
    }
    text.extend(advice.remarks.iter().map(|remark| paragraph(remark, "  ")));
    if !advice.names.is_empty() && !args.apply {
        text += "\nRun this again with `--apply` to add them to `agent.disabled_toolsets`.\n";
    }
    text.extend(advice.includes.iter().map(|advice| paragraph(&include(advice), "")));
    text
}

fn savings(survey: &Survey, rates: Rates, colour: bool) -> String {
    let line = |label: String, mark: &str, bytes: u64, style| {
        let figures = [
            Some(grouped(bytes)),
            Some(grouped(rates.tokens(bytes))),
            rates.seconds(bytes).map(|seconds| format!("{seconds:.1}")),
            rates.conversation_tokens(bytes).map(grouped),
        ];
        let figures = figures.into_iter().flatten().map(|figure| format!("{mark}{figure}"));
        [label].into_iter().chain(figures).map(|cell| (cell, style)).collect::<Vec<_>>()
    };
    let cache = if rates.cached_price.is_some() { ", cached" } else { "" };
    let conversation = format!("Tokens in {}{cache}", amount(rates.requests.into(), "request"));
    let heading = ["Saving per request", "Bytes", "Tokens"].into_iter().chain(rates.prefill_rate.map(|_| "Seconds"));
    let mut lines = vec![heading.chain([conversation.as_str()]).map(|title| (title.to_owned(), DIM)).collect()];
    for view in &survey.views {
        let others = (view.platforms.len() > 1).then(|| format!(" and {} more", view.platforms.len() - 1));
        lines.push(line(
            shown(&view.platforms[0]) + &others.unwrap_or_default(),
            "",
            view.saving().bytes,
            Style::new(),
        ));
        if view.saving().ceiling > view.saving().bytes {
            lines.push(line("  if all available".into(), "≤", view.saving().ceiling, DIM));
        }
    }
    let setup = &survey.config.setup;
    let has_server =
        survey.advice.unused.iter().any(|name| setup.servers.contains(name) && !setup.server_tools.contains_key(name));
    let servers =
        if has_server { "  The tools of MCP servers come on top; `--mcp-tools` gives them a size.\n" } else { "" };
    table::layout(&lines, &[1, 2, 3, 4], colour) + servers
}
