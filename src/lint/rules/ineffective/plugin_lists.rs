//! Items of `plugins.enabled` and `plugins.disabled` that miss the plugin which they are meant for.

use super::helpers::written;
use crate::lint::context::{Context, Field};
use crate::lint::documents::plugins::inactive_plugin::RULE;
use crate::lint::{Diagnostic, Severity, closest};
use crate::model::extensions::{self, Kind, PLUGIN_CODE, PLUGINS, Plugin};
use crate::secret;

/// Each item is compared with each plugin.
const MOST_ITEMS: usize = 200;

/// How sure it is that an item which does not name a plugin is meant to. A near miss may be one from pip.
pub fn likeness(plugin: &Plugin, item: &str) -> Option<Severity> {
    let last = item.trim_end_matches('/').rsplit('/').next()?;
    let is_own = |name: &str| name == plugin.folder_name() || name == plugin.name;
    match item.contains('/') {
        _ if plugin.answers_to(item) => None,
        false if is_own(item) => Some(Severity::Error),
        true if is_own(last) => Some(Severity::Warning),
        _ if plugin.group.as_deref() == Some(item) => Some(Severity::Warning),
        _ => closest(item, [plugin.name.as_str(), plugin.folder_name()]).map(|_| Severity::Warning),
    }
}

pub fn check(cx: &mut Context) {
    let lists = ["enabled", "disabled"].map(|name| written(cx, &cx.effective.at(&[PLUGINS, name])));
    if lists.iter().all(Option::is_none) || !cx.effective.home.is_live() {
        return;
    }
    let plugins = cx.effective.home.plugins();
    for list in lists.iter().flatten() {
        for item in list.items().take(MOST_ITEMS) {
            let Some(name) = item.node.as_str() else { continue };
            cx.report(match plugins.iter().find(|plugin| plugin.answers_to(name)) {
                Some(plugin) => disabled_under_other_name(cx, list, &item, plugin),
                None => wrong_name(cx, list, &item, &plugins).or_else(|| without_manifest(cx, list, &item)),
            });
        }
    }
}

fn wrong_name(cx: &Context, list: &Field, item: &Field, plugins: &[Plugin]) -> Option<Diagnostic> {
    let (effective, enables) = (cx.effective, list.name() == "enabled");
    let is_left_as_it_was = |plugin: &Plugin| {
        !plugin.is_in(effective, "disabled")
            && plugin.is_in(effective, "enabled") != enables
            && matches!(plugin.kind(&plugin.code(effective.home), cx.release), Kind::Listed)
    };
    let mut alike = plugins.iter().filter_map(|plugin| Some((plugin, likeness(plugin, item.node.text())?)));
    let (plugin, severity) = alike.find(|(plugin, _)| is_left_as_it_was(plugin))?;
    let (name, outcome) = (secret::scrub(&plugin.name), if enables { "is not loaded" } else { "is still loaded" });
    let predicate = format!("is {}, but the plugin's manifest names it `{name}`, so it {outcome}", cx.show(item.node));
    let finding = item.finding(&RULE, severity, predicate).elsewhere(plugin.location.clone(), "its name");
    let fix = item.rewrite(format!("Write `{name}`"), plugin.name.as_str().into());
    Some(finding.suggest(&name).fix(fix.certain_if(severity == Severity::Error)))
}

/// `overridden-setting` reports the same name in both lists.
fn disabled_under_other_name(cx: &Context, list: &Field, item: &Field, plugin: &Plugin) -> Option<Diagnostic> {
    let disabled = cx.effective.at(&[PLUGINS, "disabled"]);
    let winner = disabled.items().find(|other| plugin.answers_to(&other.text()))?;
    if list.name() != "enabled" || disabled.items().any(|other| other.text() == item.node.text()) {
        return None;
    }
    let predicate = format!("is {}, which is disabled under its other name, so it is not loaded", cx.show(item.node));
    let finding = item.finding(&RULE, Severity::Error, predicate).help("remove it from one of the two places");
    Some(cx.relate(finding, winner.origin()?.place(), "this wins"))
}

fn without_manifest(cx: &Context, list: &Field, item: &Field) -> Option<Diagnostic> {
    let (home, name) = (cx.effective.home, item.node.text());
    let folder = home.path_of(PLUGINS)?.join(name);
    let has = |file| home.entry(&folder.join(file)).is_some();
    if list.name() != "enabled" || home.plugin_manifest(&folder).is_some() || has("plugin.json") || has("dashboard") {
        return None;
    }
    let what = match home.read_at(&folder.join(PLUGIN_CODE)) {
        Some(code) if extensions::is_chosen_by_a_key(&code.source) => return None,
        Some(_) => "whose folder has no `plugin.yaml`",
        None => home.entry(&folder.with_added_extension("py")).map(|_| "which is a single file in `plugins`")?,
    };
    let finding =
        item.finding(&RULE, Severity::Warning, format!("is {}, {what}, so it is not loaded", cx.show(item.node)));
    Some(finding.help("give it a folder with a `plugin.yaml` and an `__init__.py`"))
}
