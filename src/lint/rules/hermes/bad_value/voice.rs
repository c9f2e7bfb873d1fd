//! The key that starts a recording, and the language that it is transcribed in.

use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::{is_disabled, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::{speech, variables};

pub fn check(cx: &mut Context) {
    cx.report(record_key(cx));
    cx.report(automatic_language(cx));
}

fn record_key(cx: &Context) -> Option<Diagnostic> {
    let key = written(cx, &cx.effective.at(&["voice", "record_key"]))?;
    let text = key.node.as_str().filter(|text| !variables::has_reference(text))?;
    let predicate = format!("is {}, which {}, so Ctrl+B is used", cx.show(key.node), speech::record_key_fault(text)?);
    Some(key.finding(&RULE, Severity::Warning, predicate).help("write it like `ctrl+o` or `alt+space`"))
}

fn automatic_language(cx: &Context) -> Option<Diagnostic> {
    let stt = cx.effective.at(&["stt"]);
    if raw_text(&stt.get("provider")) != "local" || is_disabled(&stt) {
        return None;
    }
    let own = stt.get("local").get("language");
    let reads_shared = !cx.release.is_within(Quirk::SttIgnoresSharedLanguage.range());
    let language = written(cx, &if own.is_set() || !reads_shared { own } else { stt.get("language") })?;
    if language.node.text() != "auto" || !cx.release.has(Quirk::WhisperGetsAnyLanguage) {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::WhisperGetsAnyLanguage.range().until);
    let predicate = format!("is \"auto\", which Whisper takes for a language's code, so transcription fails{note}");
    let help = match reads_shared {
        true => "to have the language detected, write \"\" for both `stt.language` and `stt.local.language`",
        false => "write \"\" to have the language detected",
    };
    Some(language.finding(&RULE, Severity::Warning, predicate).help(help))
}
