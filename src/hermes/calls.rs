//! Counting each tool call once, though Hermes stores it twice and copies both rows when it compacts or branches.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::mem;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::budget::usage::{Calls, Tally};
use crate::catalog::{Release, toolsets};

/// A copy is recognised up to this many calls after the last one in its conversation. That bounds the memory.
const REMEMBERED_CALLS: usize = 100_000;
/// In folders below `skills/`. Few are deeper than a category and their own.
const DEEPEST_SKILL: usize = 3;

/// A request for a tool, nested as the OpenAI API has it or flat.
#[derive(Deserialize)]
struct Request<'a> {
    #[serde(borrow)]
    id: Option<Cow<'a, str>>,
    #[serde(borrow)]
    name: Option<Cow<'a, str>>,
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    function: Option<Box<Request<'a>>>,
}

/// Takes the rows of one conversation after another, each in the order of time.
#[derive(Default)]
pub struct Counter {
    calls: Calls,
    since: Option<f64>,
    hasher: RandomState,
    /// Hashes of call id and tool: the newer ones, and the batch before.
    seen: [FxHashSet<u64>; 2],
    /// Requests without an id. Their results stand for them, and they count themselves only if none comes.
    unanswered: VecDeque<(String, Option<f64>)>,
}

impl Counter {
    pub fn since(since: Option<f64>) -> Counter {
        Counter { since, ..Counter::default() }
    }

    pub fn begin_conversation(&mut self) {
        self.count_unanswered();
        self.seen = Default::default();
    }

    pub fn add_source(&mut self, source: Option<String>) {
        self.calls.sources.extend(source);
    }

    /// The `tool_calls` of an assistant's row. If they cannot be read, the results still name the tools.
    pub fn requests(&mut self, json: &str, time: Option<f64>) {
        self.count_unanswered();
        for request in serde_json::from_str::<Vec<Request>>(json).unwrap_or_default() {
            let Request { name: Some(name), arguments, .. } = request.function.as_deref().unwrap_or(&request) else {
                continue;
            };
            let id = request.id.as_deref().filter(|id| !id.is_empty());
            let bridged = if name == "tool_call" { bridged_tools(*arguments) } else { Vec::new() };
            let mut is_new = true;
            for tool in bridged.iter().map(String::as_str).chain(bridged.is_empty().then_some(name.as_ref())) {
                match id {
                    Some(_) => is_new = self.count_once(id, tool, time),
                    None => self.unanswered.push_back((tool.to_owned(), time)),
                }
            }
            if name == "skill_view" || name == "skill_manage" {
                named_skills(*arguments).into_iter().for_each(|skill| self.count_skill(skill, is_new, time));
            }
            if matches!(name.as_ref(), "read_file" | "terminal" | "execute_code") {
                let places = places_of_skills(arguments.map_or("", RawValue::get));
                places.into_iter().for_each(|place| self.count_skill(place, is_new, time));
            }
            if name == "execute_code" {
                self.count_script(arguments.map_or("", RawValue::get), is_new, time);
            }
        }
    }

    pub fn result(&mut self, id: Option<&str>, tool: &str, time: Option<f64>) {
        if let Some(index) = self.unanswered.iter().position(|(name, _)| name == tool) {
            self.unanswered.remove(index);
        }
        self.count_once(id.filter(|id| !id.is_empty()), tool, time);
    }

    pub fn finish(mut self) -> Calls {
        self.count_unanswered();
        self.calls
    }

    fn count_unanswered(&mut self) {
        for (tool, time) in mem::take(&mut self.unanswered) {
            self.count_once(None, &tool, time);
        }
    }

    /// Whether the call was counted.
    fn count_once(&mut self, id: Option<&str>, tool: &str, time: Option<f64>) -> bool {
        let is_counted = self.is_recent(time) && id.is_none_or(|id| self.is_new(id, tool));
        if is_counted {
            self.calls.total.add(Tally::one(time));
            self.calls.count(tool, Tally::one(time));
        }
        is_counted
    }

    fn is_new(&mut self, id: &str, tool: &str) -> bool {
        let [newer, older] = &mut self.seen;
        if newer.len() >= REMEMBERED_CALLS {
            *older = mem::take(newer);
        }
        let hash = self.hasher.hash_one((id, tool));
        newer.insert(hash) && !older.contains(&hash)
    }

    fn is_recent(&self, time: Option<f64>) -> bool {
        self.since.zip(time).is_none_or(|(since, time)| time >= since)
    }

    fn count_skill(&mut self, skill: String, is_new: bool, time: Option<f64>) {
        if !self.is_recent(time) {
            return;
        }
        let tally = self.calls.by_skill.entry(skill).or_default();
        if is_new || tally.calls == 0 {
            tally.add(Tally::one(time));
        }
    }

    /// The calls that a script makes leave no rows, so each tool that it names counts once.
    fn count_script(&mut self, script: &str, is_new: bool, time: Option<f64>) {
        if self.is_recent(time) && script.contains("hermes_tools") {
            // Scripts can call the same tools on every release.
            let callable = toolsets::tools(Release::default()).filter(|tool| tool.script_bytes > 0);
            for tool in callable.filter(|tool| script.contains(tool.name)) {
                // Some providers reuse call ids, and a tool must not look unused for that.
                if is_new || !self.calls.by_tool.contains_key(tool.name) {
                    self.calls.count(tool.name, Tally::one(time));
                }
            }
        }
    }
}

/// JSON, also where it stands in a string.
fn decoded(value: Json) -> Json {
    value.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or(value)
}

fn decoded_arguments(arguments: Option<&RawValue>) -> Json {
    decoded(arguments.and_then(|raw| serde_json::from_str(raw.get()).ok()).unwrap_or_default())
}

/// Its `name`, or in later releases those of its `operations`.
fn named_skills(arguments: Option<&RawValue>) -> BTreeSet<String> {
    let arguments = decoded_arguments(arguments);
    let operations = decoded(arguments["operations"].clone());
    let all = operations.as_array().into_iter().flatten().chain([&arguments]);
    all.filter_map(|operation| Some(operation["name"].as_str()?.to_owned())).collect()
}

/// The folders below `skills/` that hold a file which a call reads or runs. One of them may be a skill's.
fn places_of_skills(arguments: &str) -> BTreeSet<String> {
    let mut places = BTreeSet::new();
    for rest in arguments.split("skills/").skip(1) {
        let path = rest.split([' ', '"', '\'', '\\']).next().unwrap_or_default();
        let ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        places.extend(ends.take(DEEPEST_SKILL).map(|end| path[..end].to_owned()));
    }
    places
}

/// The tools behind a call of `tool_call`: its `name`, or in later releases those of its `calls`.
fn bridged_tools(arguments: Option<&RawValue>) -> Vec<String> {
    let arguments = decoded_arguments(arguments);
    let calls = match arguments.get("calls").cloned().map(decoded) {
        Some(Json::Array(calls)) => calls,
        call => vec![call.unwrap_or(arguments)],
    };
    calls.iter().filter_map(|call| Some(call.get("name")?.as_str()?.to_owned())).collect()
}
