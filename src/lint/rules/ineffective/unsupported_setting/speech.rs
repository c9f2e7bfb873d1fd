//! Speech settings that the chosen provider does not look at.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{chosen, is_disabled, raw_text, suggest_switch, written};
use crate::lint::rules::misplaced_key;
use crate::lint::{Diagnostic, Severity};
use crate::model::speech::{
    FIRST_TRANSCRIBER, Language, PHRASE_ENGINES, TRANSCRIBERS_WITHOUT_STREAMING, block_of, language_of,
};
use crate::model::{File, Setting};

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
    cx.report(streaming(cx, &stt));
    cx.report(wake_phrase(cx));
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

fn streaming<'t>(cx: &Context<'t>, stt: &Setting<'_, 't>) -> Option<Diagnostic> {
    let streaming = chosen(cx, &stt.get("streaming")).filter(|it| it.node.as_bool() == Some(true))?;
    let provider = raw_text(&stt.get("provider"));
    if is_disabled(stt) || !TRANSCRIBERS_WITHOUT_STREAMING.contains(&provider) {
        return None;
    }
    let predicate = format!("is not offered by `{provider}`, so the text comes only when you have finished");
    Some(streaming.finding_at_key(&RULE, Severity::Warning, predicate).help("use openai, xai or elevenlabs"))
}

fn wake_phrase(cx: &Context) -> Option<Diagnostic> {
    let section = cx.effective.at(&["wake_word"]);
    let phrase = chosen(cx, &section.get("phrase"))?;
    let is_trained = [("openwakeword", "model"), ("porcupine", "keyword")]
        .iter()
        .any(|(engine, key)| chosen(cx, &section.get(engine).get(key)).is_some());
    let engine = section.get("provider");
    let is_typed = PHRASE_ENGINES.contains(&raw_text(&engine).to_lowercase().as_str());
    // The listener of another profile may take up this one's phrase.
    let is_profile =
        cx.effective.home.path(File::Config).is_some_and(|path| path.iter().any(|part| part == "profiles"));
    if is_trained
        || is_typed
        || is_profile
        || is_disabled(&section)
        || phrase.node.text().eq_ignore_ascii_case("hey hermes")
    {
        return None;
    }
    let predicate = "is only a label unless the engine is sherpa; the others listen for their own model's phrase";
    let finding = phrase.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(suggest_switch(cx, finding, &phrase, &engine, "sherpa".into()))
}

/// Adds the advice to move the value. There is no finding if it stands there too.
fn belongs_at(cx: &Context, field: &Field, destination: &Setting, finding: Diagnostic) -> Option<Diagnostic> {
    if raw_text(destination) == field.node.text().trim() {
        return None;
    }
    Some(misplaced_key::relocation(cx, field, &destination.path, false, finding))
}
