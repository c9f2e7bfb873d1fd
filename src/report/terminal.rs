//! Text for a terminal: colour, and characters from a file that must not act on it.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use terminal_size::{Height, Width};

use crate::lint::Severity;

/// Wrapping for less would leave a word a line.
const NARROWEST: usize = 40;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

pub fn paint(text: &str, style: Style, colour: bool) -> Cow<'_, str> {
    if colour { format!("{style}{text}{style:#}").into() } else { text.into() }
}

pub fn severity_style(severity: Severity) -> Style {
    if severity == Severity::Error { RED.bold() } else { YELLOW.bold() }
}

/// The columns that text on a stream should keep within: those of its terminal, or what `COLUMNS` says.
pub fn width(size: Option<(Width, Height)>) -> Option<usize> {
    let stated = std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok());
    stated.or(size.map(|(Width(columns), _)| columns.into())).filter(|&columns| columns >= NARROWEST)
}

/// Breaks lines only at spaces, so that a key, a path or an option can be copied whole. Ends with a line break.
pub fn wrap(text: &str, width: Option<usize>, first_indent: &str, indent: &str) -> String {
    let options = textwrap::Options::new(width.unwrap_or(usize::MAX))
        .initial_indent(first_indent)
        .subsequent_indent(indent)
        .break_words(false)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text.trim_end_matches('\n'), options) + "\n"
}

/// Controls, line separators, the marks that reorder text, and the spaces that get pasted unseen.
fn acts_on_display(char: char) -> bool {
    (char.is_control() && char != '\t')
        || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' | '\u{a0}' | '\u{200b}')
}

/// One line of text, with every character that would act on the terminal spelled out.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(acts_on_display) {
        return text.into();
    }
    text.chars()
        .map(|char| if acts_on_display(char) { crate::yaml::write::escape(char) } else { char.into() })
        .collect::<String>()
        .into()
}

/// JSON with those characters as `\u` escapes, which serialisers leave raw above the ASCII controls.
pub fn escape_json(json: String) -> String {
    let is_raw = |char: char| char >= '\u{7f}' && acts_on_display(char);
    if json.bytes().all(|byte| byte < 0x7f) || !json.contains(is_raw) {
        return json;
    }
    json.chars().map(|char| if is_raw(char) { format!("\\u{:04x}", u32::from(char)) } else { char.into() }).collect()
}
