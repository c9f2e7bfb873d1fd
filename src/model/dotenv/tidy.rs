//! What Hermes does to the lines of a `.env` before they are parsed (`_sanitize_env_lines`).

use super::is_space;
use crate::catalog::variables::{self, Signs};
use crate::catalog::{Quirk, Release};
use crate::text::{BOM, Span, lines};

/// No name of Hermes's is longer.
const LONGEST_NAME: usize = 64;

/// A text whose lines all end in LF.
#[derive(Default)]
pub(super) struct Tidied {
    pub text: String,
    /// For each byte, its offset in the file.
    origins: Vec<usize>,
    pub keeps_mark: bool,
    /// Whether Hermes writes the file back, since tidying has changed it.
    pub is_rewritten: bool,
}

impl Tidied {
    /// Where a part of the text stands in the file.
    pub fn origin(&self, start: usize, end: usize) -> Span {
        let from = self.origins[start];
        Span::new(from, if start < end { self.origins[end - 1] + 1 } else { from })
    }

    fn push_line(&mut self, line: &str, origins: &[usize], end: usize) {
        self.text.extend([line, "\n"]);
        self.origins.extend(origins.iter().copied().chain([end]));
    }
}

pub(super) fn tidy(source: &str, release: Release) -> Tidied {
    let splits = release.is_within(Quirk::DotenvSplitsGluedLines.range());
    let mut tidied = Tidied::default();
    let mut is_rewritten = !source.ends_with(['\n', '\r']);
    for span in lines::all(source) {
        let line = span.slice(source).replace('\0', "");
        let origins = Vec::from_iter((span.start..span.end).filter(|&at| source.as_bytes()[at] != 0));
        let content = line.trim_matches(is_space);
        is_rewritten |= line.len() < span.end - span.start;
        if content.is_empty() || content.starts_with('#') {
            tidied.push_line(&line, &origins, span.end);
            continue;
        }
        let origins = &origins[line.len() - line.trim_start_matches(is_space).len()..];
        let mut bounds = if splits { split(content, release) } else { vec![0] };
        is_rewritten |= content.len() < line.len() || bounds.len() > 1;
        bounds.push(content.len());
        for pair in bounds.windows(2) {
            tidied.push_line(&content[pair[0]..pair[1]], &origins[pair[0]..pair[1]], origins[pair[1] - 1] + 1);
        }
    }
    tidied.is_rewritten = is_rewritten;
    // Hermes writes a file back without the mark.
    if source.starts_with(BOM) && !is_rewritten && release.has(Quirk::DotenvKeepsByteOrderMark) {
        tidied.keeps_mark = true;
        tidied.text.insert_str(0, BOM);
        tidied.origins.splice(0..0, 0..BOM.len());
    }
    tidied
}

/// Where the lines begin that Hermes makes of one.
fn split(line: &str, release: Release) -> Vec<usize> {
    let starts = starts_of_names(line, |name| variables::has_sign(name, Signs::LISTED, release));
    let is_one_word = |pair: &[usize]| {
        let part = &line[pair[0]..pair[1]];
        !part.contains("://") && !part.contains(['?', '&']) && !part.contains(is_space)
    };
    if starts.first() == Some(&0) && starts.windows(2).all(is_one_word) { starts } else { vec![0] }
}

/// For each `=` in a text, where the longest of the accepted names before it begins.
pub fn starts_of_names(text: &str, accepts: impl Fn(&str) -> bool) -> Vec<usize> {
    let is_in_name = |byte: &&u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || **byte == b'_';
    let start_before = |end: usize| {
        let length = text.as_bytes()[..end].iter().rev().take(LONGEST_NAME).take_while(is_in_name).count();
        (end - length..end).find(|&start| accepts(&text[start..end]))
    };
    text.match_indices('=').filter_map(|(end, _)| start_before(end)).collect()
}
