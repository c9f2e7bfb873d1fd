//! The rules, toolsets, keys and variables that mention a word.

use std::collections::VecDeque;

use indexmap::IndexMap;

use super::variable;
use crate::catalog::{Spec, toolsets, variables};
use crate::registry;
use crate::report::Style;
use crate::report::terminal::{self, BOLD, DIM, escape, paint};

/// What can be passed to `explain`, and a line about it.
struct Hit {
    name: String,
    about: String,
    /// How many other keys have the same last name and description, as the keys of each side task do.
    twins: usize,
}

/// `None` if nothing mentions the word.
pub fn search(word: &str, root: Spec, style: Style) -> Option<String> {
    let word = plain(word);
    let mentions = |text: &str| plain(text).contains(&word);
    let hit = |name: &str, about: &str| Hit { name: name.to_owned(), about: about.to_owned(), twins: 0 };
    let rules = registry::all_rules().filter(|rule| mentions(rule.name) || mentions(rule.summary));
    let newest = root.release.only_newest();
    let toolsets = toolsets::current(newest).filter_map(|toolset| {
        let tools = Vec::from_iter(toolset.tools.iter().copied().filter(|tool| mentions(tool)));
        (mentions(toolset.name) || !tools.is_empty()).then(|| hit(toolset.name, &tools.join(", ")))
    });
    let variables = variables::all(root.release).into_iter().map(|name| hit(name, &variable::doc(name, root.release)));
    let sections = [
        ("Keys", keys(root, mentions)),
        ("Variables", variables.filter(|hit| mentions(&hit.name) || mentions(&hit.about)).collect()),
        ("Toolsets", toolsets.collect()),
        ("Rules", rules.map(|rule| hit(rule.name, rule.summary)).collect()),
    ];
    let found = sections.iter().filter(|(_, hits)| !hits.is_empty());
    let texts = Vec::from_iter(found.map(|(title, hits)| section(title, hits, style)));
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// So that `max turns` finds `max_turns`.
fn plain(text: &str) -> String {
    text.trim().to_lowercase().replace(['_', '-'], " ")
}

/// Those with the word in their name come first, and among them the shallow ones.
fn keys(root: Spec, mentions: impl Fn(&str) -> bool) -> Vec<Hit> {
    let mut hits = IndexMap::<(&str, &str), Hit>::new();
    let mut waiting = VecDeque::from([(String::new(), root)]);
    while let Some((above, parent)) = waiting.pop_front() {
        let mut children = Vec::from_iter(parent.current_children());
        children.sort_by_key(|&(name, _)| name);
        for (name, spec) in children {
            let path = format!("{above}{name}");
            if mentions(name) || mentions(spec.doc) || spec.env.is_some_and(&mentions) {
                let first = Hit { name: path.clone(), about: spec.doc.to_owned(), twins: 0 };
                hits.entry((name, spec.doc)).and_modify(|hit| hit.twins += 1).or_insert(first);
            }
            waiting.push_back((format!("{path}."), spec));
            waiting.extend(spec.item().map(|item| (format!("{path}[]."), item)));
        }
        waiting.extend(parent.any_child.map(|entry| (format!("{above}*."), parent.below(entry))));
    }
    hits.sort_by_cached_key(|(name, _), _| !mentions(name));
    hits.into_values().collect()
}

fn section(title: &str, hits: &[Hit], style: Style) -> String {
    let mut text = format!("{}\n", paint(title, BOLD, style.colour));
    for Hit { name, about, twins } in hits {
        let more = if *twins > 0 { format!(" and {twins} like it") } else { String::new() };
        text += &format!("  {}{}\n", escape(name), paint(&more, DIM, style.colour));
        if !about.is_empty() {
            text += &terminal::wrap(&escape(about), style.width, "      ", "      ");
        }
    }
    text
}
