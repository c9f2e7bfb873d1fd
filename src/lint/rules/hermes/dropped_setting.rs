//! A value that a release stopped acting on, of a key that it still reads.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::dropped_setting::RULE;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::plugins::RELAY_PLUGIN;

pub fn check(cx: &mut Context) {
    cx.report(single_profile(cx));
    cx.report(relay_plugin(cx));
}

fn single_profile(cx: &Context) -> Option<Diagnostic> {
    let quirk = Quirk::MultiplexingOffByDefault;
    let switch = written(cx, &cx.effective.at(&["multiplex_profiles"]))?;
    let is_standalone = cx.effective.at(&["gateway", "standalone"]).flag() == Some(true);
    if switch.node.as_bool() != Some(false) || cx.release.is_within(quirk.range()) || is_standalone {
        return None;
    }
    let until = quirk.range().until?;
    let predicate =
        format!("is false, which has no effect from Hermes {until} on, so one gateway serves every profile");
    // It only spells out the old default.
    let finding = switch.finding_at_key(&RULE, Severity::Warning, predicate).label("no longer an opt-out");
    Some(finding.help("remove the key; from 0.21.5 on, `gateway.standalone: true` keeps a named profile apart"))
}

fn relay_plugin(cx: &Context) -> Option<Diagnostic> {
    let loaded = Quirk::RelayIsAPlugin.range();
    let enabled = written(cx, &cx.effective.at(&["plugins", "enabled"])).filter(|_| !cx.release.is_within(loaded))?;
    let plugin = enabled.items().find(|plugin| RELAY_PLUGIN.contains(&plugin.node.text()))?;
    let predicate = format!("names a plugin that is refused from Hermes {} on, so it exports nothing", loaded.until?);
    let finding = plugin.finding(&RULE, Severity::Warning, predicate);
    Some(finding.help("remove it, and set the export up in Relay's own plugins.toml"))
}
