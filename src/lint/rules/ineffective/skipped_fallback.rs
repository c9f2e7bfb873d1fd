use super::helpers::{note_if_any_has, raw_text, written};
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::Setting;
use crate::model::provider::{address, sections};

pub static RULE: Rule = Rule {
    name: "skipped-fallback",
    summary: "A fallback is taken for a repeat of the model that failed, and is never tried.",
    explanation:
        "Hermes skips a fallback whose provider and model are those that just failed. It does not compare the key, so \
a second account for the same model is no way out. 0.19.0 does not compare the address either.

It is a warning, since the fallback is still tried after a switch to another model. Define the second endpoint under \
`providers`, and name it in the fallback.",
    bad: "model:\n  default: deepseek-chat\n  provider: deepseek\n\
fallback_providers:\n  - provider: deepseek\n    model: deepseek-chat\n    key_env: SPARE_KEY\n",
    good: "model:\n  default: deepseek-chat\n  provider: deepseek\n\
fallback_providers:\n  - provider: openrouter\n    model: deepseek/deepseek-chat\n",
};

pub fn check(cx: &mut Context) {
    let mut previous = cx.effective.at(&["model"]);
    let mut name_key = "default";
    for fallback in sections::fallbacks(cx.effective) {
        cx.report(taken_for_repeat(cx, &fallback, &previous, &previous.get(name_key)));
        previous = fallback;
        name_key = "model";
    }
}

fn taken_for_repeat<'t>(
    cx: &Context<'t>,
    fallback: &Setting<'_, 't>,
    previous: &Setting<'_, 't>,
    previous_name: &Setting<'_, 't>,
) -> Option<Diagnostic> {
    let name = fallback.get("model");
    let provider = raw_text(&fallback.get("provider"));
    let is_repeat = raw_text(&name) == raw_text(previous_name) && provider == raw_text(&previous.get("provider"));
    if !is_repeat || !sections::runs_under_own_names(provider, raw_text(&name), cx.release) {
        return None;
    }
    // A plain repeat loses nothing, but one with an address or a key of its own is meant as a second way.
    let is_its_own = |key: &str| {
        let own = raw_text(&fallback.get(key));
        !own.is_empty() && !address::is_same(own, raw_text(&previous.get(key)))
    };
    if !["base_url", "api_key", "key_env"].into_iter().any(is_its_own) {
        return None;
    }
    let (note, label) = match is_its_own("base_url") {
        true => {
            let note = note_if_any_has(cx, Quirk::FailoverComparesOnlyNames)?;
            (note, "only the names are compared, not the address or key")
        }
        false => (String::new(), "the key is not compared"),
    };
    let predicate = format!("repeats the provider and model before it, so this fallback is skipped{note}");
    let finding = written(cx, &name)?
        .finding_at_key(&RULE, Severity::Warning, predicate)
        .help("define the second endpoint under `providers`, and write `provider: custom:NAME` here");
    Some(cx.relate(finding, previous_name.origin()?.value_place(), label))
}
