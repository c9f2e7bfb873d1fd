//! Speech settings that the chosen provider does not look at.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{is_disabled, raw_text, written};
use crate::lint::rules::misplaced_key;
use crate::lint::{Diagnostic, Severity};
use crate::model::Setting;
use crate::model::speech::{FIRST_TRANSCRIBER, Language, block_of, language_of};

pub fn check(cx: &mut Context) {
    let tts = cx.effective.at(&["tts"]);
    for name in ["voice", "model"] {
        let predicate = "is read only for a plugin's provider, so the default is used";
        cx.report(outside_provider_block(cx, &tts, name, predicate));
    }
    let stt = cx.effective.at(&["stt"]);
    let predicate = "is read only by the CLI's voice mode, so voice messages use another model";
    cx.report(outside_provider_block(cx, &stt, "model", predicate));
    cx.report(shared_language(cx, &stt));
}

fn provider_of(section: &Setting) -> String {
    let provider = section.get("provider");
    match raw_text(&provider) {
        "" => provider.default().map_or(FIRST_TRANSCRIBER.to_owned(), |name| name.to_python_text()),
        name => name.to_lowercase(),
    }
}

fn outside_provider_block<'t>(
    cx: &Context<'t>,
    section: &Setting<'_, 't>,
    name: &str,
    predicate: &str,
) -> Option<Diagnostic> {
    let field = written(cx, &section.get(name))?;
    let provider = provider_of(section);
    let block = block_of(&provider);
    let keys = section.spec?.named(block)?.children;
    let (own_name, _) = keys.iter().find(|(own_name, key)| *own_name == name || key.mistaken.contains(&name))?;
    let finding = field.finding_at_key(&RULE, Severity::Warning, predicate);
    belongs_at(cx, &field, &section.get(block).get(own_name), finding)
}

fn shared_language<'t>(cx: &Context<'t>, stt: &Setting<'_, 't>) -> Option<Diagnostic> {
    let language = written(cx, &stt.get("language"))?;
    // English is left alone, since later releases write it by themselves.
    let is_chosen = !matches!(language.node.text(), "en" | "auto");
    if !is_chosen || is_disabled(stt) || !cx.release.is_within(Quirk::SttIgnoresSharedLanguage.range()) {
        return None;
    }
    let provider = provider_of(stt);
    let note = cx.release.accepted_note(Quirk::SttIgnoresSharedLanguage.range().until);
    let predicate = format!("is not read for `{provider}`, so speech is transcribed without it{note}");
    let finding = language.finding_at_key(&RULE, Severity::Warning, predicate);
    match language_of(&provider)? {
        Language::Key(block, key) => belongs_at(cx, &language, &stt.get(block).get(key), finding),
        Language::Detected => Some(finding.help("use a provider that takes a language: local, xai or elevenlabs")),
    }
}

/// Adds the advice to move the value. There is no finding if it stands there too.
fn belongs_at(cx: &Context, field: &Field, destination: &Setting, finding: Diagnostic) -> Option<Diagnostic> {
    if raw_text(destination) == field.node.text().trim() {
        return None;
    }
    Some(misplaced_key::relocation(cx, field, &destination.path, false, finding))
}
