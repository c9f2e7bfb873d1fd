//! The key that starts a recording, and the language that it is transcribed in.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::{RULE, suggesting};
use crate::lint::rules::ineffective::helpers::{is_disabled, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::{speech, variables};

pub fn check(cx: &mut Context) {
    cx.report(record_key(cx));
    cx.report(whisper_language(cx));
}

fn record_key(cx: &Context) -> Option<Diagnostic> {
    let key = written(cx, &cx.effective.at(&["voice", "record_key"]))?;
    let text = key.node.as_str().filter(|text| !variables::has_reference(text))?;
    let fault = speech::record_key_fault(text)?;
    let predicate = format!("is {}, which {fault}, so Ctrl+B is used", cx.show(key.node));
    Some(key.finding(&RULE, Severity::Warning, predicate).help("write it like `ctrl+o` or `alt+space`"))
}

fn whisper_language(cx: &Context) -> Option<Diagnostic> {
    let stt = cx.effective.at(&["stt"]);
    if raw_text(&stt.get("provider")) != "local" || is_disabled(&stt) {
        return None;
    }
    let own = stt.get("local").get("language");
    let reads_shared = !cx.release.is_within(Quirk::SttIgnoresSharedLanguage.range());
    let language = written(cx, &if own.is_set() || !reads_shared { own } else { stt.get("language") })?;
    let text = language.node.as_str().filter(|text| text.is_ascii() && !variables::has_reference(text))?.trim();
    let code = text.split(['-', '_']).next()?.to_lowercase();
    let is_mended_later = text == "auto" || speech::is_language_code(&code);
    let quirk = Quirk::WhisperGetsAnyLanguage;
    if speech::is_language_code(text) || (is_mended_later && !cx.release.has(quirk)) {
        return None;
    }
    let outcome = if cx.release.has(quirk) { "transcription fails" } else { "the language is detected" };
    let note = cx.release.accepted_note(quirk.range().until.filter(|_| is_mended_later));
    let predicate =
        format!("is {}, which is none of Whisper's language codes, so {outcome}{note}", cx.show(language.node));
    let help = match (text, reads_shared) {
        ("auto", true) => "to have the language detected, write \"\" for both `stt.language` and `stt.local.language`",
        ("auto", false) => "write \"\" to have the language detected",
        _ => "write a code of two small letters, such as `de`",
    };
    let finding = language.finding(&RULE, Severity::Warning, predicate).help(help);
    Some(suggesting(&language, finding, Some(code.as_str()).filter(|code| speech::is_language_code(code))))
}
