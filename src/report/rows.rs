//! Settings one below the other, with their values aligned, within the terminal's width.

use anstyle::Style as Ink;
use unicode_width::UnicodeWidthStr;

use super::Style;
use super::terminal::{self, DIM, escape, paint};
use crate::text;
use crate::yaml::Value;
use crate::yaml::write::{self, Quoting};

/// For a pipe, which has no width of its own.
const USUAL_WIDTH: usize = 100;
const LONGEST_VALUE: usize = 400;
/// A longer value does not push the remarks of other rows aside.
const ALIGNED_VALUE: usize = 26;

pub struct Row {
    pub key: String,
    /// Words in their colours.
    pub value: Vec<(String, Ink)>,
    pub remark: String,
}

/// A value on one line.
pub fn spell(value: &Value) -> String {
    text::shortened(&write::inline(value, Quoting::default()), LONGEST_VALUE)
}

pub fn lay_out(rows: &[Row], style: Style) -> String {
    let width = style.width.unwrap_or(USUAL_WIDTH);
    let widest = |widths: &mut dyn Iterator<Item = usize>, limit| widths.filter(|&it| it <= limit).max().unwrap_or(0);
    let value_width = |row: &Row| row.value.iter().map(|(words, _)| escape(words).width() + 1).sum::<usize>();
    let keys = widest(&mut rows.iter().map(|row| escape(&row.key).width()), width / 2 - 4).max(8);
    let values = widest(&mut rows.iter().map(value_width), ALIGNED_VALUE);
    let mut text = String::new();
    for row in rows {
        let key = escape(&row.key);
        let mut line: String = row.value.iter().map(|(words, ink)| painted(words, *ink, style) + " ").collect();
        line += &" ".repeat(values.saturating_sub(value_width(row)) + 1);
        line += &painted(&row.remark, DIM, style);
        // A long address or path is not broken, so it needs more of the line.
        let mut words = row.value.iter().map(|(words, _)| words).chain([&row.remark]).flat_map(|it| it.split(' '));
        let fits_beside = words.all(|word| keys + 4 + word.width() <= width);
        let indent = " ".repeat(if fits_beside { keys + 4 } else { 6 });
        let first = match keys.checked_sub(key.width()).filter(|_| fits_beside) {
            Some(padding) => format!("  {key}{}", " ".repeat(padding + 2)),
            None => {
                text += &terminal::wrap(&key, Some(width), "  ", "  ");
                indent.clone()
            }
        };
        text += &terminal::wrap(line.trim_end(), Some(width), &first, &indent);
    }
    text
}

fn painted(words: &str, ink: Ink, style: Style) -> String {
    paint(&escape(words), ink, style.colour && !words.is_empty()).into_owned()
}
