//! A name that only a plugin could have, in a config that enables none.

use crate::catalog::providers;
use crate::lint::context::{Context, Field};
use crate::lint::hermes_keys::HermesKeys;
use crate::lint::rules::bad_value::{self, RULE};
use crate::lint::rules::ineffective::helpers::{renaming, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::media::means_none;
use crate::model::plugins::{SLOTS, Slot, means_any};
use crate::model::variables::has_reference;

pub fn check(cx: &mut Context) {
    for slot in &SLOTS {
        cx.report(filling(cx, slot));
    }
    cx.report(scheduler(cx));
}

fn filling(cx: &Context, slot: &Slot) -> Option<Diagnostic> {
    // Where the set of values is closed, the general rule speaks.
    let field = written(cx, &cx.effective.at(&slot.path)).filter(|field| field.spec.values.is_empty())?;
    let (name, effect) = (field.node.text().trim(), field.spec.on_newest().effect?);
    let is_fatal = HermesKeys::of(cx)?.lacks_plugin_for(&field);
    if means_none(name) {
        let outcome = slot.if_false.filter(|_| field.node.as_bool().is_some()).unwrap_or(effect);
        let predicate = format!("is {}, which is no switch, so {outcome}", cx.show(field.node));
        return Some(field.finding(&RULE, Severity::Warning, predicate).help(slot.to_turn_off));
    }
    if !slot.needs_enabling {
        return None;
    }
    let is_sure = is_fatal && !cx.release.is_newer_than_known();
    if !means_any(name) {
        return unknown(cx, &field, effect, Severity::error_if(is_sure && !is_excerpt(cx)));
    }
    let predicate = format!("is {}, which Hermes takes for the name of a plugin, so {effect}", cx.show(field.node));
    let finding = field.finding(&RULE, Severity::error_if(is_sure), predicate);
    let is_near_miss = bad_value::check_example(cx, &field).is_some();
    (is_fatal && !is_near_miss).then(|| finding.help("remove the key to leave the choice to Hermes"))
}

pub fn unknown(cx: &Context, field: &Field, outcome: &str, severity: Severity) -> Option<Diagnostic> {
    let name = field.node.as_str().filter(|name| !has_reference(name))?.trim();
    let is_built_in = field.spec.variants().any(|spec| spec.lists(spec.examples, name));
    let is_near_miss = || bad_value::check_example(cx, field).is_some();
    if is_built_in || may_be_a_plugin(cx, field, name) || is_near_miss() {
        return None;
    }
    let predicate = format!("is {}, which is neither built in nor set up here, so {outcome}", cx.show(field.node));
    let help = format!("write one of {}, or enable the plugin that has this name", field.spec.examples.join(", "));
    Some(field.finding(&RULE, severity, predicate).help(help))
}

/// A file without a config version may leave out that its plugin is enabled.
fn is_excerpt(cx: &Context) -> bool {
    !cx.effective.at(&["_config_version"]).is_set()
}

/// In an excerpt, only a provider of chat models is taken for a mistake, or a name in a set that used to be closed.
fn may_be_a_plugin(cx: &Context, field: &Field, name: &str) -> bool {
    let is_suspect = providers::range_of(name).is_some() || !field.spec.base.values.is_empty();
    cx.effective.at(&["plugins", "enabled"]).is_set() || (is_excerpt(cx) && !is_suspect)
}

/// `cron.provider` reads as if it went with `cron.model`.
fn scheduler(cx: &Context) -> Option<Diagnostic> {
    let cron = cx.effective.at(&["cron"]);
    let field = written(cx, &cron.get("provider"))?;
    let name = field.node.as_str().filter(|name| !means_any(name))?;
    if providers::range_of(name).is_none() && !name.starts_with("custom") {
        return None;
    }
    let predicate = "names what starts the jobs and not their model's provider, so they do not run on this one";
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    Some(match cron.get("model_provider").spec?.is_in_every_candidate() {
        true => finding.help("write it as `model_provider`").fix(renaming(&field, "model_provider")),
        false => finding.help("remove it, and give each job its own provider"),
    })
}
