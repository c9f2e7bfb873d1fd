//! The table of a platform's toolsets, with size bars.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::args::Rates;
use super::survey::Survey;
use super::{date, shown};
use crate::budget::figures::grouped;
use crate::budget::sheet::{Provider, Row, Sheet, Size, State, UNATTRIBUTED};
use crate::report::terminal::{BOLD, CYAN, DIM, YELLOW, paint};

/// The rows of built-in toolsets then fit 80 columns.
const BAR_WIDTH: u64 = 10;
const PLAIN: Style = Style::new();

pub type Cell = (String, Style);

/// Whether a row earns a line of the table. The rest are only named.
fn has_line(row: &Row, survey: &Survey) -> bool {
    row.state != State::Off || survey.usage.of(&row.name).calls > 0
}

pub fn toolsets(sheet: &Sheet, survey: &Survey, rates: Rates, colour: bool) -> String {
    let has_history = survey.usage.total.calls > 0;
    let largest = sheet.rows.iter().filter_map(|row| row.size).map(|size| figure(size).1).max().unwrap_or(0);
    let heading = ["Toolset", "State", "Bytes", "Tokens", "", "Calls", "Last used"];
    let mut lines = vec![heading.map(|title| (title.to_owned(), DIM)).to_vec()];
    for row in sheet.rows.iter().filter(|row| has_line(row, survey)) {
        let (tally, is_on) = (survey.usage.of(&row.name), row.state.is_in_effect());
        let style = if is_on { PLAIN } else { DIM };
        let accent = |otherwise| if is_on && survey.advice.unused.contains(&row.name) { YELLOW } else { otherwise };
        let [bytes, tokens] = match row.size {
            _ if !is_on => Default::default(),
            Some(size) => sizes(size, rates),
            None => ["?", "?"].map(str::to_owned),
        };
        let [calls, last] = match (row.provider, tally.calls) {
            (Provider::Plugin, _) => ["?".to_owned(), String::new()],
            (Provider::ToolSearch, _) => Default::default(),
            _ if row.name == "context_engine" => Default::default(),
            (_, 0) => ["0", "never"].map(str::to_owned),
            (_, calls) => [grouped(calls), date(tally.last).unwrap_or_default()],
        };
        lines.push(vec![
            (shown(&row.name), accent(style)),
            (row.state.name().to_owned(), style),
            (bytes, style),
            (tokens, style),
            (bar(row.size.unwrap_or_default(), largest), accent(CYAN)),
            (calls, accent(style)),
            (last, accent(style)),
        ]);
    }
    let total = sheet.total();
    let total_line = |label: &str, [bytes, tokens]: [String; 2], style| {
        [label.to_owned(), String::new(), bytes, tokens].map(|text| (text, style)).to_vec()
    };
    lines.push(total_line("Total", sizes(Size { ceiling: total.bytes, ..total }, rates), BOLD));
    if total.ceiling > total.bytes {
        lines.push(total_line("If all available", sizes(Size { bytes: 0, ..total }, rates), DIM));
    }
    if !has_history {
        lines.iter_mut().filter(|line| line.len() == heading.len()).for_each(|line| drop(line.drain(5..7)));
    }
    layout(&lines, if has_history { &[2, 3, 5] } else { &[2, 3] }, colour)
}

/// The bytes to show for a size, and whether they are only a ceiling.
fn figure(size: Size) -> (bool, u64) {
    if size.bytes == 0 && size.ceiling > 0 { (true, size.ceiling) } else { (false, size.bytes) }
}

fn sizes(size: Size, rates: Rates) -> [String; 2] {
    let (is_ceiling, bytes) = figure(size);
    [bytes, rates.tokens(bytes)].map(|number| format!("{}{}", if is_ceiling { "≤" } else { "" }, grouped(number)))
}

pub fn bar(size: Size, largest: u64) -> String {
    let (is_ceiling, bytes) = figure(size);
    (if is_ceiling { "░" } else { "█" }).repeat((bytes * BAR_WIDTH).div_ceil(largest.max(1)) as usize)
}

/// What the rows have no room for: labels, each with the toolsets that it is true of.
pub fn remarks(sheet: &Sheet, survey: &Survey) -> Vec<(&'static str, Vec<String>)> {
    let on = || sheet.rows.iter().filter(|row| row.state.is_in_effect());
    let names = |is_meant: fn(&Row) -> bool| on().filter(|row| is_meant(row)).map(|row| row.name.clone()).collect();
    let needs = on().filter_map(|row| match row.provider {
        Provider::Hermes(toolset) if row.size?.bytes == 0 => Some(format!("{} ({})", row.name, toolset.needs?)),
        _ => None,
    });
    let remnants = on().filter(|row| row.state == State::Partial && row.tools.len() <= 2);
    let deferred = on().flat_map(|row| match row.deferred.len() == row.tools.len() && !row.tools.is_empty() {
        true => vec![row.name.clone()],
        false => row.deferred.iter().map(|tool| format!("{tool} of {}", row.name)).collect(),
    });
    let off = sheet.rows.iter().filter(|row| !has_line(row, survey));
    vec![
        ("Sent only once set up", needs.collect()),
        ("Partial", remnants.map(|row| format!("{} has only {}", row.name, row.tools.join(" and "))).collect()),
        ("Deferred to tool_search", deferred.collect()),
        ("MCP servers", names(|row| matches!(row.provider, Provider::McpServer))),
        ("Not in the catalogue", names(|row| matches!(row.provider, Provider::Plugin) && row.name != UNATTRIBUTED)),
        ("Injected, with no name to disable", names(|row| row.name == UNATTRIBUTED)),
        ("Off", off.map(|row| row.name.clone()).collect()),
    ]
}

/// Indented columns, each as wide as its widest cell. Those in `right` hold numbers.
pub fn layout(lines: &[Vec<Cell>], right: &[usize], colour: bool) -> String {
    let columns = lines.iter().map(Vec::len).max().unwrap_or(0);
    let width_of = |column| lines.iter().filter_map(|line| line.get(column)).map(|cell: &Cell| cell.0.width()).max();
    let widths: Vec<usize> = (0..columns).map(|column| width_of(column).unwrap_or(0)).collect();
    let mut text = String::new();
    for line in lines {
        for (column, (cell, style)) in line.iter().enumerate() {
            let (padding, cell) =
                (" ".repeat(widths[column] - cell.width()), paint(cell, *style, colour && !cell.is_empty()));
            text += &if right.contains(&column) { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") };
        }
        text.truncate(text.trim_end_matches(' ').len());
        text.push('\n');
    }
    text
}
