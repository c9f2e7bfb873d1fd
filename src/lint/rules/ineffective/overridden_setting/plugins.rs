//! Plugins and skills that one key asks for, and that a list turns off.

use rustc_hash::FxHashMap;

use super::RULE;
use crate::catalog::Quirk;
use crate::catalog::own_names::OwnName;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::chosen;
use crate::lint::{Diagnostic, Severity};
use crate::model::plugins::is_web_plugin;
use crate::model::{Setting, Written};

type Names<'t> = FxHashMap<&'t str, Written<'t>>;

pub fn check(cx: &mut Context) {
    let plugins = names_in(&cx.effective.at(&["plugins", "disabled"]));
    in_both_lists(cx, &["plugins", "enabled"], &plugins, "the plugin is not loaded");
    cx.report(memory_provider(cx, &plugins));
    for key in ["backend", "search_backend", "extract_backend"] {
        cx.report(web_backend(cx, key, &plugins));
    }
    let auto_load = ["skills", "auto_load"];
    if cx.effective.at(&auto_load).is_set() {
        let skills = names_in(&cx.effective.at(&["skills", "disabled"]));
        in_both_lists(cx, &auto_load, &skills, "the skill is not loaded");
    }
}

fn names_in<'t>(list: &Setting<'_, 't>) -> Names<'t> {
    let items =
        list.origin().into_iter().flat_map(|list| list.value().items().map(move |node| Written { node, ..list }));
    items.filter_map(|item| Some((item.value().as_str()?, item))).collect()
}

fn in_both_lists<'t>(cx: &mut Context<'t>, path: &[&str], disabled: &Names<'t>, outcome: &str) {
    if disabled.is_empty() {
        return;
    }
    let Some(list) = chosen(cx, &cx.effective.at(path)) else { return };
    for item in list.items() {
        if let Some(winner) = disabled.get(item.node.text()) {
            cx.report(turned_off(cx, &item, *winner, outcome));
        }
    }
}

fn memory_provider(cx: &Context, disabled: &Names) -> Option<Diagnostic> {
    let provider = chosen(cx, &cx.effective.at(&["memory", "provider"]))?;
    let winner = disabled.get(provider.node.text())?;
    let is_bundled = OwnName::BundledMemory.has(provider.node.text(), cx.release.only_newest());
    (cx.release.has(Quirk::MemoryPluginCanBeDisabled) && !is_bundled)
        .then(|| turned_off(cx, &provider, *winner, "the plugin is not loaded"))
}

fn web_backend(cx: &Context, key: &str, disabled: &Names) -> Option<Diagnostic> {
    let backend = chosen(cx, &cx.effective.at(&["web", key]))?;
    let winners = disabled.iter().filter(|(item, _)| is_web_plugin(item, backend.node.text()));
    let (_, winner) = winners.min_by_key(|(item, _)| **item)?;
    Some(turned_off(cx, &backend, *winner, "this service is not used"))
}

fn turned_off(cx: &Context, field: &Field, winner: Written, outcome: &str) -> Diagnostic {
    let predicate = format!("is {}, which is disabled too, so {outcome}", cx.show(field.node));
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    cx.relate(finding, winner.place(), "this wins").help("remove it from one of the two places")
}
