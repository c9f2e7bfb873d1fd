//! Tries the repairs, and tells whether one of them stands out.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::excerpt::{Excerpt, Habits};
use super::fit::{self, Fit};
use super::repairs::{Lines, Repair};
use super::{Mistake, Slip, Verdict, margins};
use crate::catalog::Catalog;
use crate::text::{Shifts, Span, Splice, apply_splices, lines};
use crate::yaml::{self, Kind, Node, ParseError, Style, Tree, Value};

/// How many bytes the trials for one file may parse, so that any number of findings stays linear.
const BUDGET: usize = 8 << 20;
/// By how many points the best repair must beat any with other data, to be the one sensible reading.
const CLEAR_LEAD: i32 = 3;
/// What a repair must gain in a file that parses, to be reported at all, and to be certain.
const LEAST_GAIN: i32 = 2;
const CLEAR_GAIN: i32 = 5;

pub struct Search<'a> {
    source: &'a str,
    catalog: Option<&'a Catalog>,
    habits: Habits,
    budget: usize,
}

/// A repair that parses, at least past the place in question.
struct Trial {
    repair: Repair,
    fit: Fit,
    /// The points of the repaired entry alone.
    entry_points: i32,
    data: Value,
    is_whole: bool,
}

impl<'a> Search<'a> {
    pub fn new(source: &'a str, catalog: Option<&'a Catalog>) -> Self {
        Search { source, catalog, habits: Habits::of(source), budget: BUDGET }
    }

    pub fn is_spent(&self) -> bool {
        self.budget == 0
    }

    /// Whether a key begins with what only looks like its indentation.
    pub fn has_false_margin(key: Node) -> bool {
        key.style() == Style::Plain && key.text().starts_with(margins::is_false_space)
    }

    /// Whether an unquoted text goes on over lines that are too short to have been wrapped.
    pub fn runs_on(scalar: Node) -> bool {
        fit::running_on(scalar) < 0
    }

    /// The repair of all margins that only look like spaces, if there are any above `offset`.
    pub fn false_margins(&mut self, offset: usize) -> Option<Slip> {
        let end = lines::end(self.source, offset);
        let mut repairs = margins::repairs(self.source);
        repairs.retain(|repair| repair.splices[0].span.start <= end);
        let trials: Vec<Trial> =
            repairs.into_iter().filter_map(|repair| self.attempt(self.source, repair, offset)).collect();
        let (best, stands_out) = self.best(trials)?;
        Some(slip(best, stands_out, 0))
    }

    /// The slip that makes a parser give up at `offset`.
    pub fn behind_failure(&mut self, offset: usize) -> Option<Slip> {
        let excerpt = Excerpt::around(self.source, offset)?;
        let lines = Lines { source: &excerpt.text, all: excerpt.lines(), habits: self.habits };
        let failed = lines.index_of(offset - excerpt.start)?;
        let must_pass = offset - excerpt.start;
        let mut trials = Vec::new();
        for index in suspects(&lines, failed) {
            let mut repairs = lines.respelt(index);
            let columns = if lines.follows_lone_word(index) { BTreeSet::new() } else { lines.columns_for(index) };
            for column in columns {
                repairs.extend(lines.moved(index, column));
                repairs.extend(lines.blocks_moved(index, column));
            }
            trials.extend(repairs.into_iter().filter_map(|repair| self.attempt(&excerpt.text, repair, must_pass)));
        }
        trials.retain(|trial| is_plausible(trial, &excerpt.text));
        let (best, stands_out) = self.best(trials)?;
        let is_certain = stands_out && self.speaks_for_itself(&best);
        Some(slip(best, is_certain, excerpt.start))
    }

    /// The slip on one of the lines that hold `offsets`, in a file that parses. The first offset is the main one.
    pub fn behind_finding(&mut self, tree: &Tree, offsets: &[usize]) -> Option<Verdict> {
        let mut excerpt = Excerpt::around(self.source, offsets[0])?;
        excerpt.leave_out_rest(tree, offsets);
        let lines = Lines { source: &excerpt.text, all: excerpt.lines(), habits: self.habits };
        self.budget = self.budget.saturating_sub(excerpt.text.len());
        let as_is = Fit::of(&yaml::parse(&excerpt.text).ok()?, self.catalog, self.habits, Span::default());
        let inside = offsets.iter().filter_map(|offset| offset.checked_sub(excerpt.start));
        let mut trials = Vec::new();
        for index in IndexSet::<usize>::from_iter(inside.filter_map(|offset| lines.index_of(offset))) {
            let mut repairs = lines.respelt(index);
            // In a file that parses, a key that is further from its place than one level was put there on purpose.
            let is_next_level = |column: &usize| column.abs_diff(lines.all[index].indent) <= self.habits.keys.max(2);
            let columns = lines.columns_for(index).into_iter().filter(is_next_level);
            repairs.extend(columns.filter_map(|column| lines.moved(index, column)));
            trials.extend(
                repairs.into_iter().filter_map(|repair| self.attempt(&excerpt.text, repair, excerpt.text.len())),
            );
        }
        // Putting a line back repeats no key, and leaves no section empty or oddly indented.
        let is_tidy = |fit: &Fit| fit.repeats <= as_is.repeats && fit.oddities <= as_is.oddities;
        trials.retain(|trial| trial.is_whole && is_tidy(&trial.fit) && is_plausible(trial, &excerpt.text));
        let (best, stands_out) = self.best(trials)?;
        let gain = best.fit.points - as_is.points;
        let settled = as_is.repeats - best.fit.repeats;
        let is_clear = match settled {
            0 if gain >= LEAST_GAIN && best.entry_points >= self.least_for_a_move(&best, gain) => gain >= CLEAR_GAIN,
            1 if gain > 0 => gain >= LEAST_GAIN,
            2.. if gain >= 0 => gain > 0,
            1 if gain == 0 && best.entry_points == fit::KNOWN => {
                return Some(Verdict::MaybeSlip(slip(best, false, excerpt.start)));
            }
            _ => return None,
        };
        let is_certain = is_clear && stands_out && self.speaks_for_itself(&best);
        Some(Verdict::Slip(slip(best, is_certain, excerpt.start)))
    }

    /// Neater columns alone are no reason to move a key to where nothing reads it.
    fn least_for_a_move(&self, trial: &Trial, gain: i32) -> i32 {
        if trial.repair.mistake.is_indentation() && gain <= LEAST_GAIN { fit::POSSIBLE } else { fit::UNKNOWN }
    }

    /// Makes a repair. With another slip after `must_pass`, the lines before that one are judged.
    fn attempt(&mut self, text: &str, repair: Repair, must_pass: usize) -> Option<Trial> {
        const MOST_CUTS: usize = 3;
        if self.is_spent() {
            return None;
        }
        self.budget = self.budget.saturating_sub(text.len());
        let shifts = Shifts::of(&repair.splices);
        let repaired = apply_splices(text, repair.splices.clone());
        let line = lines::around(&repaired, shifts.offset(repair.entry_line.start));
        // A parser that fails on the same line, only further right, does not like the new columns any better.
        let must_pass = shifts.offset(must_pass);
        let must_pass = if repair.mistake.is_indentation() { lines::end(&repaired, must_pass) } else { must_pass };
        let mut end = repaired.len();
        for _ in 0..MOST_CUTS {
            match yaml::parse(&repaired[..end]) {
                Ok(tree) if self.catalog.is_some() && tree.root().kind() != Kind::Map => return None,
                Ok(tree) => {
                    let fit = Fit::of(&tree, self.catalog, self.habits, line);
                    // A line that begins no entry has become part of a text.
                    let entry_points = match &fit.entry {
                        Some((_, points)) => *points,
                        None if repair.mistake == Mistake::FalseMargin => fit::UNKNOWN,
                        None => return None,
                    };
                    let data = tree.root().value();
                    return Some(Trial { repair, fit, entry_points, data, is_whole: end == repaired.len() });
                }
                Err(ParseError::Syntax(error)) if end == repaired.len() && error.offset <= must_pass => {
                    return None;
                }
                Err(ParseError::Syntax(error)) => {
                    end = lines::start(&repaired, error.offset.min(repaired[..end].trim_end().len()));
                }
                Err(ParseError::Limit(_)) => return None,
            }
        }
        None
    }

    /// The best trial, and whether none with other data comes close.
    fn best(&self, mut trials: Vec<Trial>) -> Option<(Trial, bool)> {
        trials.sort_by_key(|trial| Reverse((self.merit(trial), trial.is_whole)));
        let mut trials = trials.into_iter();
        let best = trials.next()?;
        let is_rival = |other: Trial| {
            // A line may slide and be a repeat as well, so a repeat does not rule out a column.
            let is_move = other.repair.mistake.is_indentation();
            let pardon = if is_move { fit::REPEATED * (best.fit.repeats - other.fit.repeats).min(0) } else { 0 };
            other.data != best.data && self.merit(&best) - self.merit(&other) - pardon < CLEAR_LEAD
        };
        let stands_out = !self.is_spent() && !trials.any(is_rival);
        Some((best, stands_out))
    }

    /// The smaller slip is the likelier one, and so is one that explains all of the excerpt.
    fn merit(&self, trial: &Trial) -> i32 {
        let is_far = self.distance(trial).is_some_and(|by| by > self.habits.keys);
        let is_several = trial.repair.splices.len() > 1;
        let is_shifted = trial.repair.mistake == Mistake::NoDash && trial.repair.splices[0].span.is_empty();
        let doubts = i32::from(is_far) + i32::from(is_several) + i32::from(is_shifted);
        trial.fit.total() - doubts + if trial.is_whole { CLEAR_LEAD } else { 0 }
    }

    fn distance(&self, trial: &Trial) -> Option<usize> {
        match trial.repair.mistake {
            Mistake::TooFarRight(by) | Mistake::TooFarLeft(by) => Some(by),
            _ => None,
        }
    }

    /// The only repair that parses may still be wrong, as where a parent key is missing. So it takes a key that is
    /// known in its new place, or a mistake that has no other cause.
    fn speaks_for_itself(&self, trial: &Trial) -> bool {
        let is_expected =
            trial.entry_points == fit::KNOWN || (trial.entry_points == fit::POSSIBLE && self.catalog.is_some());
        match (trial.repair.mistake, self.distance(trial)) {
            (Mistake::NoSpaceAfterColon | Mistake::FalseSpaceAfterColon, _) => true,
            (_, Some(by)) if by > self.habits.keys => false,
            (_, Some(_)) if !trial.is_whole => trial.entry_points == fit::KNOWN,
            (_, Some(by)) if by < self.habits.keys => true,
            _ => is_expected,
        }
    }
}

/// The lines that may have slipped when a parser fails at one: its neighbours, and those that opened a section around it.
fn suspects(lines: &Lines, failed: usize) -> IndexSet<usize> {
    let mut suspects: IndexSet<usize> = (failed.saturating_sub(3)..=failed).rev().collect();
    // A comment after a text is refused before the line that continues the text is.
    suspects.extend(Some(failed + 1).filter(|&next| next < lines.all.len()));
    if let Some(previous) = failed.checked_sub(1) {
        // The first line of a section sets the column for the others.
        suspects.extend(lines.around(previous).into_iter().flat_map(|header| [header, header + 1]));
        suspects.extend(Some(0).filter(|&first| lines.all[first].indent > 0));
    }
    suspects
}

/// A sentence can be made to parse too, with a colon after its first word or by moving it left.
fn is_plausible(trial: &Trial, text: &str) -> bool {
    let content = trial.repair.span.slice(text);
    let Some((place, _)) = &trial.fit.entry else { return false };
    let Some(name) = place.last().and_then(|step| step.name()) else { return true };
    let is_like_prose =
        name.contains(' ') || (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase));
    match trial.repair.mistake {
        _ if trial.entry_points >= fit::TOLERATED => true,
        Mistake::NoColon => {
            let has_children = trial.data.get(place).is_some_and(Value::is_collection);
            has_children && !content.contains(' ')
        }
        Mistake::TooFarRight(by) if by > 1 => !is_like_prose || trial.entry_points == fit::POSSIBLE,
        _ => true,
    }
}

fn slip(trial: Trial, is_certain: bool, offset: usize) -> Slip {
    let Trial { repair, fit, .. } = trial;
    let in_file = |splice: Splice| Splice { span: splice.span.shifted(offset), ..splice };
    Slip {
        mistake: repair.mistake,
        span: repair.span.shifted(offset),
        splices: repair.splices.into_iter().map(in_file).collect(),
        place: fit.entry.map(|(place, _)| place).unwrap_or_default(),
        is_certain,
    }
}
