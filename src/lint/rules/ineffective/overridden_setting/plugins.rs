//! Plugins that are both enabled and disabled.

use rustc_hash::FxHashMap;

use super::RULE;
use crate::lint::Severity;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::written;
use crate::model::Written;

pub fn check(cx: &mut Context) {
    let plugins = cx.effective.at(&["plugins"]);
    let Some(enabled) = written(cx, &plugins.get("enabled")) else { return };
    let Some(list) = plugins.get("disabled").origin() else { return };
    let mut disabled = FxHashMap::default();
    for node in list.value().items() {
        if let Some(name) = node.resolved().as_str() {
            disabled.insert(name, Written { node, ..list });
        }
    }
    for plugin in enabled.items() {
        let Some(winner) = disabled.get(plugin.node.text()) else { continue };
        let predicate = format!("is {}, which is disabled too, so the plugin is not loaded", cx.show(plugin.node));
        let finding = plugin.finding_at_key(&RULE, Severity::Error, predicate);
        cx.report(cx.relate(finding, winner.place(), "this wins").help("remove it from one of the lists"));
    }
}
