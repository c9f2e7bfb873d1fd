//! Comparisons for people and for programs.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::Comparison;
use crate::compare::{Change, ToolChange};
use crate::report::Style;
use crate::report::rows::{self, Row};
use crate::report::terminal::{self, BOLD, DIM, GREEN, RED, YELLOW, escape, paint};
use crate::yaml::Value;

/// Only so many are looked for in the other comparisons, which keeps the time linear.
const MOST_SHARED: usize = 200;

pub fn to_json(comparisons: &[Comparison]) -> Json {
    let change = |Change { key, old, new, grants, note }: &Change| json!({"key": key, "old": old.to_json(), "new": new.to_json(), "grants": grants, "note": note});
    let comparison = |Comparison { old, new, changes, tools, is_gone }: &Comparison| {
        let by_platform = tools.iter().flat_map(|ToolChange { platforms, gained, lost }| {
            platforms.iter().map(move |platform| (platform.clone(), json!({"gained": gained, "lost": lost})))
        });
        json!({
            "old": old,
            "new": new,
            "gone": is_gone,
            "changes": Vec::from_iter(changes.iter().map(change)),
            "tools_gained": BTreeSet::from_iter(tools.iter().flat_map(|change| &change.gained)),
            "tools_lost": BTreeSet::from_iter(tools.iter().flat_map(|change| &change.lost)),
            "platforms": serde_json::Map::from_iter(by_platform),
        })
    };
    json!({"version": 1, "comparisons": Vec::from_iter(comparisons.iter().map(comparison))})
}

pub fn render(comparisons: &[Comparison], style: Style) -> String {
    let heading = |comparison: &Comparison| format!("{} → {}", comparison.old, comparison.new);
    let [first, others @ ..] = comparisons else { return "No Hermes config has changed.\n".to_owned() };
    let changes = shared(&first.changes, others, |other| &other.changes);
    let tools = shared(&first.tools, others, |other| &other.tools);
    let mut parts = Vec::new();
    if !changes.is_empty() || !tools.is_empty() {
        parts.push(render_one(&format!("In all {}", comparisons.len()), &changes, &tools, "", style));
    }
    let if_none = if parts.is_empty() { "Nothing differs for the agent." } else { "Nothing else differs." };
    for comparison in comparisons {
        let own_changes = Vec::from_iter(comparison.changes.iter().filter(|it| !changes.contains(it)).cloned());
        let own_tools = Vec::from_iter(comparison.tools.iter().filter(|it| !tools.contains(it)).cloned());
        let if_none = if comparison.is_gone { "Its folder is gone." } else { if_none };
        parts.push(render_one(&heading(comparison), &own_changes, &own_tools, if_none, style));
    }
    parts.join("\n")
}

/// What several comparisons all have, as the defaults that an upgrade changes, is worth reading once.
fn shared<T: Clone + PartialEq>(first: &[T], others: &[Comparison], of: fn(&Comparison) -> &Vec<T>) -> Vec<T> {
    let is_in_all = |item: &&T| !others.is_empty() && others.iter().all(|other| of(other).contains(item));
    first.iter().take(MOST_SHARED).filter(is_in_all).cloned().collect()
}

fn render_one(heading: &str, changes: &[Change], tools: &[ToolChange], if_none: &str, style: Style) -> String {
    let mut text = terminal::wrap(&paint(&escape(heading), BOLD, style.colour), style.width, "", "  ");
    if changes.is_empty() && tools.is_empty() {
        return format!("{text}  {if_none}\n");
    }
    let settings = |grants| changes.iter().filter(move |change| change.grants == grants).map(setting_row);
    let tools = |names: fn(&ToolChange) -> &Vec<String>, ink| {
        let changes = tools.iter().filter(move |change| !names(change).is_empty());
        changes.map(move |it| Row {
            key: it.platforms.join(", "),
            value: vec![(names(it).join(", "), ink)],
            remark: String::new(),
        })
    };
    let sections: [(_, _, Vec<Row>); 4] = [
        ("May let the agent do or reach more", YELLOW.bold(), settings(true).collect()),
        ("Tools gained", YELLOW.bold(), tools(|change| &change.gained, GREEN).collect()),
        ("Tools lost", BOLD, tools(|change| &change.lost, RED).collect()),
        ("Other settings", BOLD, settings(false).collect()),
    ];
    for (title, ink, rows) in sections.iter().filter(|(.., rows)| !rows.is_empty()) {
        text += &format!("\n{}\n{}", paint(title, *ink, style.colour), rows::lay_out(rows, style));
    }
    text
}

fn setting_row(Change { key, old, new, note, .. }: &Change) -> Row {
    let spell = |value: &Value| if *value == Value::Null { "none".to_owned() } else { rows::spell(value) };
    let value =
        item_changes(old, new).unwrap_or_else(|| vec![(spell(old), RED), ("→".to_owned(), DIM), (spell(new), GREEN)]);
    let hidden = (old == new && note.is_none()).then_some("what is masked differs");
    Row { key: key.clone(), value, remark: note.as_deref().or(hidden).unwrap_or_default().to_owned() }
}

/// Of two lists that share items, only the others are worth reading.
fn item_changes(old: &Value, new: &Value) -> Option<Vec<(String, anstyle::Style)>> {
    let (Value::List(old), Value::List(new)) = (old, new) else { return None };
    let [old, new] = [old, new].map(|items| indexmap::IndexSet::<String>::from_iter(items.iter().map(rows::spell)));
    let added = new.difference(&old).map(|item| (format!("+{item}"), GREEN));
    let words = Vec::from_iter(added.chain(old.difference(&new).map(|item| (format!("-{item}"), RED))));
    (!words.is_empty() && !old.is_disjoint(&new)).then_some(words)
}
