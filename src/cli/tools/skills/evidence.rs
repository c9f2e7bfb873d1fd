//! What shows that a profile's skills are in use, besides its history.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value as Json;

use crate::budget::skills::{Evidence, Record};
use crate::budget::usage::Tally;
use crate::cli::tools::json_of;
use crate::cli::tools::records::{Archive, Records};
use crate::model::Home;
use crate::model::document::{JOBS, SOUL};
use crate::project::{Project, display};
use crate::store;
use crate::yaml::{self, Node, Step};

const USAGE_FILE: &str = "skills/.usage.json";
const SUBSCRIPTIONS: &str = "webhook_subscriptions.json";

pub struct Gathered {
    pub evidence: Evidence,
    /// What could not be read, so that nothing is recommended.
    pub gaps: Vec<String>,
}

/// One for each of [`Archive::records`].
pub fn of_all(archive: &Archive, since: Option<f64>, project: &Project) -> Vec<Gathered> {
    let of_one = |records: &Records| {
        let mut evidence = Evidence { calls: archive.calls_for(records).by_skill.clone(), ..Evidence::default() };
        let mut gaps = records.gaps.clone();
        for profile in &records.profiles {
            if gather(&mut evidence, &project.home_at(&profile.home).home, since).is_none() {
                gaps.push(format!("`{}`", display(&profile.home.join(USAGE_FILE))));
            }
        }
        Gathered { evidence, gaps }
    };
    let mut all = Vec::from_iter(archive.records.iter().map(of_one));
    if archive.pool.is_some() {
        pool(&mut all);
    }
    all
}

/// Gives each the uses of all. What is pinned, new or named stays a matter of its own home.
fn pool(all: &mut [Gathered]) {
    let mut uses = BTreeMap::<String, Tally>::new();
    for (name, record) in all.iter_mut().flat_map(|one| &mut one.evidence.records) {
        uses.entry(name.clone()).or_default().add(std::mem::take(&mut record.uses));
    }
    let gap = all.iter().find_map(|one| one.gaps.first()).cloned();
    for one in all {
        let records = uses.iter().map(|(name, &uses)| (name.clone(), Record { uses, ..Record::default() }));
        one.evidence.records.extend(records);
        one.gaps.extend(gap.clone().filter(|_| one.gaps.is_empty()));
    }
}

/// Adds what lies in one home. `None` if its record of use is there and cannot be read.
fn gather(evidence: &mut Evidence, home: &Home, since: Option<f64>) -> Option<()> {
    let text_at = |path: &Path| home.read_at(path).map(|text| text.source).unwrap_or_default();
    let jobs = text_at(&home.path_of(JOBS)?);
    match json_of(&jobs) {
        Some(jobs) => collect_texts(&jobs, &mut evidence.jobs),
        None => evidence.jobs += &jobs.replace("\\n", " "),
    }
    for tree in [home.config(), home.overlay()].into_iter().flatten().filter_map(|parsed| parsed.tree.as_ref().ok()) {
        tree.nodes().filter(may_name_a_skill).for_each(|node| evidence.settings.extend([node.resolved().text(), "\n"]));
    }
    webhook_routes(home).iter().for_each(|route| collect_texts(route, &mut evidence.settings));
    for line in text_at(&home.path_of(SOUL)?).lines().filter(|line| speaks_of_a_skill(line) || line.contains('/')) {
        evidence.settings.extend([line, "\n"]);
    }
    for bundle in home.list(&home.path_of("skill-bundles")?) {
        evidence.settings.extend([&text_at(&bundle), "\n"]);
    }
    let Some(bytes) = store::read_if_exists(&home.path_of(USAGE_FILE)?).ok()? else { return Some(()) };
    let records = json_of(&String::from_utf8_lossy(&bytes))?;
    evidence.records.extend(records.as_object()?.iter().map(|(name, fields)| (name.clone(), record(fields, since))));
    Some(())
}

/// Those of the config, and those that `hermes webhook subscribe` has added.
pub fn webhook_routes(home: &Home) -> Vec<Json> {
    let configured = home.effective().at(&["platforms", "webhook", "extra", "routes"]).value().map(|it| it.to_json());
    let subscribed = home.path_of(SUBSCRIPTIONS).and_then(|path| json_of(&home.read_at(&path)?.source));
    let tables = configured.iter().chain(&subscribed).filter_map(Json::as_object);
    tables.flat_map(|routes| routes.values().cloned()).collect()
}

fn speaks_of_a_skill(text: &str) -> bool {
    text.to_lowercase().contains("skill") || text.contains("技能")
}

/// The texts in the jobs, but for a schedule's, whose `cron` or `interval` names no skill.
fn collect_texts(value: &Json, texts: &mut String) {
    match value {
        Json::String(text) => texts.extend([text, "\n"]),
        Json::Array(items) => items.iter().for_each(|item| collect_texts(item, texts)),
        Json::Object(fields) => {
            fields.iter().filter(|(name, _)| *name != "schedule").for_each(|(_, field)| collect_texts(field, texts));
        }
        _ => {}
    }
}

/// What stands under a key for skills, a slash command, a prompt that speaks of a skill, or an anchor for any of them.
fn may_name_a_skill(node: &yaml::Node) -> bool {
    let path = node.path();
    let keys = Vec::from_iter(path.iter().filter_map(Step::name));
    let is_denial = matches!(keys[..], ["skills", "disabled" | "platform_disabled", ..]);
    let text = node.resolved().text();
    let is_shared = node.ancestry().any(Node::is_aliased);
    !is_denial
        && (keys.iter().any(|key| key.contains("skill"))
            || text.starts_with('/')
            || speaks_of_a_skill(text)
            || is_shared)
}

fn record(fields: &Json, since: Option<f64>) -> Record {
    let time = |key: &str| Some(fields[key].as_str()?.parse::<jiff::Timestamp>().ok()?.as_second() as f64);
    let count = ["use_count", "view_count", "patch_count"].iter().filter_map(|key| fields[key].as_u64()).max();
    let last = ["last_used_at", "last_viewed_at", "last_patched_at"].into_iter().filter_map(time).reduce(f64::max);
    let is_recent = since.zip(last).is_none_or(|(since, last)| last >= since);
    let calls = if is_recent { count.unwrap_or(0).max(last.is_some().into()) } else { 0 };
    Record {
        uses: Tally { calls, first: None, last },
        is_pinned: fields["pinned"] == true,
        created: time("created_at"),
    }
}
