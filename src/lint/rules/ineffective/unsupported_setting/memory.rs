//! Of the bundled memory plugins, only ByteRover reads `memory.provider_config`.

use super::RULE;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{raw_text, written};
use crate::lint::{Diagnostic, Severity};

pub fn check(cx: &Context) -> Option<Diagnostic> {
    let memory = cx.effective.at(&["memory"]);
    let settings = written(cx, &memory.get("provider_config"))?;
    let provider = memory.get("provider");
    let name = raw_text(&provider);
    if name == "byterover" || !provider.spec?.examples.contains(&name) {
        return None;
    }
    let predicate = format!("is not read by the {name} plugin, which runs without these settings");
    let finding = settings.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("run `hermes memory setup`, which saves them where the plugin looks"))
}
