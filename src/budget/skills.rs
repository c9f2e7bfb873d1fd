//! What the skills index adds to a request, and which of its skills to do without.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::sheet::Sheet;
use super::usage::{SECONDS_A_DAY, Tally};
use crate::model::Home;
use crate::model::skills::index::{Line, Session};
use crate::model::skills::{Library, SKILLS, Skill, command_of, names_in};
use crate::model::toolsets::Setup;

/// The system prompt tells the model to load this one, and later releases refuse to disable it.
const ESSENTIAL: &str = "hermes-agent";
const NEW_FOR_DAYS: f64 = 7.0;

/// The lines of the index on one platform. A tool that is sent only once it is set up counts as absent.
pub fn index<'h>(home: &'h Home, setup: &Setup, platform: &str) -> Vec<Line<'h>> {
    let disabled = names_in(&home.effective().at(&[SKILLS, "platform_disabled", platform]));
    let mut session = Session { platform: platform.to_owned(), disabled, ..Session::default() };
    for row in Sheet::new(setup, platform, None).rows {
        if row.state.is_in_effect() && row.size.is_none_or(|size| size.bytes > 0) {
            let sent = row.tools.iter().filter(|tool| !row.deferred.contains(tool));
            session.tools.extend(sent.map(|tool| tool.to_string()));
            session.toolsets.extend([format!("mcp-{}", row.name), row.name]);
        }
    }
    home.skills().index(&session)
}

/// The size of the index on one platform, as `hermes prompt-size` gives it.
pub fn index_bytes(home: &Home, setup: &Setup, platform: &str) -> u64 {
    home.skills().index_bytes(&index(home, setup, platform))
}

/// What `skills/.usage.json` says of one name.
#[derive(Clone, Copy, Default)]
pub struct Record {
    pub uses: Tally,
    pub is_pinned: bool,
    /// In Unix seconds.
    pub created: Option<f64>,
}

/// All that speaks for keeping a skill.
#[derive(Default)]
pub struct Evidence {
    pub records: Vec<(String, Record)>,
    /// The history's calls, by the name that the model asked for.
    pub calls: BTreeMap<String, Tally>,
    /// The texts of the scheduled jobs.
    pub jobs: String,
    /// The texts in the config and in bundles that may name a skill.
    pub settings: String,
}

/// Why a skill that was never used stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Spared {
    Essential,
    Pinned,
    Job,
    Config,
    New,
    /// Its name is empty or no text, so no list can name it.
    Nameless,
    /// To disable its name would hit another skill too.
    Namesake,
}

pub struct Row<'h> {
    pub line: Line<'h>,
    pub uses: Tally,
    pub spared: Option<Spared>,
}

impl Row<'_> {
    pub fn is_unused(&self) -> bool {
        self.uses.calls == 0 && self.spared.is_none()
    }
}

/// The largest first. `written` gives the time of a skill's file, for those that Hermes has no record of.
pub fn rows<'h>(
    home: &'h Home,
    lines: Vec<Line<'h>>,
    evidence: &Evidence,
    now: f64,
    written: impl Fn(&Skill) -> Option<f64>,
) -> Vec<Row<'h>> {
    let (library, release) = (home.skills(), home.effective().release);
    let records = by_skill(library, evidence.records.iter().map(|(name, record)| (name, *record)));
    let calls = by_skill(library, evidence.calls.iter().map(|(name, tally)| (name, *tally)));
    let row = |line: Line<'h>| {
        let (skill, name) = (line.skill, line.skill.name());
        let records = records.get(skill.place.as_str()).map_or(&[][..], Vec::as_slice);
        let (mut recorded, mut called) = (Tally::default(), Tally::default());
        records.iter().for_each(|record| recorded.add(record.uses));
        calls.get(skill.place.as_str()).into_iter().flatten().for_each(|tally| called.add(*tally));
        // Both count the same loads, and either may have lost some.
        let most = recorded.calls.max(called.calls);
        recorded.add(called);
        let command = command_of(&name, release);
        let is_named_in = |text: &str| [&name, skill.folder(), &command].iter().any(|word| mentions(text, word));
        let added = records.iter().find_map(|record| record.created).or_else(|| written(skill));
        let reasons = [
            (Spared::Essential, name == ESSENTIAL),
            (Spared::Pinned, records.iter().any(|record| record.is_pinned)),
            (Spared::Job, is_named_in(&evidence.jobs)),
            (Spared::Config, is_named_in(&evidence.settings)),
            (Spared::New, added.is_none_or(|added| now - added < NEW_FOR_DAYS * SECONDS_A_DAY)),
            (
                Spared::Nameless,
                name.trim().is_empty() || (skill.front.get("name").is_some() && skill.front.name().is_none()),
            ),
            (Spared::Namesake, library.answering(&name).len() != 1),
        ];
        let spared = reasons.into_iter().find_map(|(reason, holds)| (holds && most == 0).then_some(reason));
        Row { line, uses: Tally { calls: most, ..recorded }, spared }
    };
    let mut rows = Vec::from_iter(lines.into_iter().map(row));
    rows.sort_by(|one, other| {
        other.line.bytes().cmp(&one.line.bytes()).then_with(|| one.line.name.cmp(&other.line.name))
    });
    rows
}

/// The skills that were used or that something names, also those that an index leaves out.
pub fn in_use<'h>(home: &'h Home, evidence: &Evidence) -> Vec<&'h Skill> {
    let enabled = home.skills().all().filter(|skill| !home.skills().is_disabled(skill));
    let lines = enabled.map(|skill| Line { skill, category: "", name: skill.name(), description: String::new() });
    let is_in_use =
        |row: &Row| row.uses.calls > 0 || matches!(row.spared, Some(Spared::Pinned | Spared::Job | Spared::Config));
    // A skill's age has no say here.
    let rows = rows(home, lines.collect(), evidence, 0.0, |_| None);
    rows.into_iter().filter(is_in_use).map(|row| row.line.skill).collect()
}

/// By the place of each skill that answers to the name.
fn by_skill<'h, 'n, T: Copy>(
    library: &'h Library,
    named: impl Iterator<Item = (&'n String, T)>,
) -> FxHashMap<&'h str, Vec<T>> {
    let mut by_place = FxHashMap::<_, Vec<T>>::default();
    for (name, value) in named {
        for skill in library.answering(name.trim()) {
            by_place.entry(skill.place.as_str()).or_default().push(value);
        }
    }
    by_place
}

fn mentions(text: &str, word: &str) -> bool {
    let is_inside_word = |char: char| char.is_ascii_alphanumeric() || "-_".contains(char);
    let stands_alone =
        |at: usize| !text[..at].ends_with(is_inside_word) && !text[at + word.len()..].starts_with(is_inside_word);
    !word.is_empty() && text.match_indices(word).any(|(at, _)| stands_alone(at))
}
