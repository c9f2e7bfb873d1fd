//! The part of a summary that says which releases the configs were judged for.

use serde_json::{Value, json};

use crate::project::Choice;
use crate::report::terminal::escape;
use crate::text::counted;

/// Each choice with its number of configs. There are about as many choices as releases.
#[derive(Default)]
pub struct Releases(Vec<(Choice, usize)>);

impl Releases {
    pub fn add(&mut self, choice: Choice) {
        match self.0.iter_mut().find(|(seen, _)| *seen == choice) {
            Some((_, count)) => *count += 1,
            None => self.0.push((choice, 1)),
        }
    }

    pub fn lines(&self) -> String {
        let line = |(choice, count): &(Choice, usize)| {
            let which = if self.0.len() > 1 { format!(" {}", counted(*count, "config")) } else { String::new() };
            format!("Judged{which} for {}.\n", escape(&choice.describe()))
        };
        self.0.iter().map(line).collect()
    }

    pub fn to_json(&self) -> Value {
        let object = |(Choice { release, reason }, count): &(Choice, usize)| {
            json!({
                "oldest": release.oldest().to_string(),
                "newest": release.newest().to_string(),
                "reason": reason.name(),
                "newer_than_known": release.is_newer_than_known(),
                "files": count,
            })
        };
        self.0.iter().map(object).collect()
    }
}
