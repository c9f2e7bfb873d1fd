//! How much of a context file reaches the model (`_truncate_content`).

use super::{length, offset_of_character, positive_number};
use crate::model::provider::sections::selected_entry;
use crate::model::{Effective, Setting};
use crate::text::Span;

pub const KEY: &str = "context_file_max_chars";
const LOWEST: usize = 20_000;
const HIGHEST: usize = 500_000;
/// Characters for each token of the window.
const SHARE: f64 = 0.24;
/// What Hermes assumes of a model that it knows nothing about.
const ASSUMED_WINDOW: usize = 256_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// By [`KEY`].
    Set(usize),
    /// It follows from a window of so many tokens, which the config gives.
    Window(usize),
    /// Hermes will ask for the size of the window.
    Unknown,
}

pub struct Cut {
    /// The characters that count against the limit.
    pub length: usize,
    /// What is left out.
    pub lost: Span,
}

impl Limit {
    pub fn of(effective: &Effective) -> Limit {
        let model = effective.at(&["model"]);
        let window = || model.get("context_length").text().parse().ok().or_else(|| window_in_entry(&model));
        match positive_number(&effective.at(&[KEY])) {
            Some(characters) => Limit::Set(characters),
            None => window().filter(|&window| window > 0).map_or(Limit::Unknown, Limit::Window),
        }
    }

    pub fn characters(self) -> usize {
        match self {
            Limit::Set(characters) => characters,
            Limit::Window(tokens) => ((tokens as f64 * SHARE) as usize).clamp(LOWEST, HIGHEST),
            Limit::Unknown => Limit::Window(ASSUMED_WINDOW).characters(),
        }
    }

    /// What goes of a text that follows `lead` other characters. Its beginning and its end stay.
    pub fn cut(self, text: &str, lead: usize) -> Option<Cut> {
        let (limit, length) = (self.characters(), lead + length(text));
        let offset = |index: usize| offset_of_character(text, index.saturating_sub(lead));
        let kept = |share: f64| (limit as f64 * share) as usize;
        (length > limit).then(|| Cut { length, lost: Span::new(offset(kept(0.7)), offset(length - kept(0.2))) })
    }
}

/// The window that leaves so many characters whole, if any does.
pub fn window_for(characters: usize) -> Option<usize> {
    (characters <= HIGHEST).then(|| (characters as f64 / SHARE).ceil() as usize)
}

fn window_in_entry(model: &Setting) -> Option<usize> {
    let own = selected_entry(model)?.get("models")?.value().get(&model.get("default").text())?;
    own.get("context_length")?.text().parse().ok()
}
