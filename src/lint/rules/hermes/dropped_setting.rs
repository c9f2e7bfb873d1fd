//! A value that a release stopped acting on, of a key that it still reads.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::dropped_setting::RULE;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};

pub fn check(cx: &mut Context) {
    cx.report(single_profile(cx));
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
