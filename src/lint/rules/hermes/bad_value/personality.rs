//! A personality that does not exist.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::rules::misplaced_key;
use crate::lint::{Severity, closest};
use crate::model::personality::{self, Personality};

pub fn check(cx: &mut Context) {
    let Some(field) = written(cx, &cx.effective.at(&["display", "personality"])) else { return };
    // Where every name is only a label, `missing-switch` says so.
    let is_label = cx.release.is_within(Quirk::PersonalityIsOnlyALabel.range());
    if is_label || personality::chosen(cx.effective) != Personality::Unknown {
        return;
    }
    let predicate = format!("is {}, which names no personality, so none is used", cx.show(field.node));
    let finding = field.finding(&RULE, Severity::Warning, predicate);
    // Several words are the prompt itself.
    if field.node.text().split_whitespace().nth(2).is_some() {
        let prompt = cx.effective.at(&["agent", "system_prompt"]);
        return cx.report(misplaced_key::relocation(cx, &field, &prompt.path, false, finding));
    }
    let finding = finding.help("define it under `agent.personalities`");
    cx.report(suggesting(&field, finding, closest(field.node.text(), field.spec.examples.iter().copied())));
}
