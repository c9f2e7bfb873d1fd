//! A personality takes the place of `agent.system_prompt`, and is not added to it.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::written;
use crate::lint::{Diagnostic, Severity};
use crate::model::personality::{self, Personality};

pub fn check(cx: &Context) -> Option<Diagnostic> {
    let prompt = written(cx, &cx.effective.at(&["agent", "system_prompt"]))?;
    // Where it is only a label, /personality writes both keys.
    if cx.release.has(Quirk::PersonalityIsOnlyALabel) || personality::chosen(cx.effective) != Personality::Known {
        return None;
    }
    let winner = cx.effective.at(&["display", "personality"]).origin()?;
    let finding = prompt
        .finding_at_key(&RULE, Severity::Warning, "is not used while `display.personality` is set")
        .help("remove the personality, or define one under `agent.personalities` that holds both texts");
    Some(cx.relate(finding, winner.place(), "this is what is read"))
}
