//! Speech settings that the chosen provider does not look at.

use super::{doubtful, filled, is_attempted, is_off, text_of};
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::{bad_value, misplaced_key};
use crate::lint::{Diagnostic, Severity};
use crate::model::variables;

const MODIFIERS: [&str; 8] = ["ctrl", "control", "alt", "option", "opt", "super", "win", "windows"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let mut findings = Vec::from_iter(root.get("voice").and_then(|voice| record_key(cx, &voice)));
    if let Some(tts) = root.get("tts") {
        let outcome = "is read only for a plugin's provider, so the default is used";
        findings.extend(["voice", "model"].iter().filter_map(|name| outside_provider(cx, &tts, name, "edge", outcome)));
        findings.extend(shadowed_command(&tts));
    }
    if let Some(stt) = root.get("stt") {
        let outcome = "is read only by the CLI's voice mode, so voice messages use another model";
        findings.extend(outside_provider(cx, &stt, "model", "local", outcome));
        if !is_off(stt.node) {
            findings
                .extend([shadowed_command(&stt), language(cx, &stt), keyless_address(cx, &stt)].into_iter().flatten());
        }
    }
    findings
}

fn outside_provider(cx: &Context, section: &Field, name: &str, default: &str, outcome: &str) -> Option<Diagnostic> {
    let field = filled(section, name).filter(|_| cx.release.has(Quirk::SpeechReadsOnlyProviderBlock))?;
    let provider = Some(text_of(section.node, "provider")).filter(|name| !name.is_empty()).unwrap_or(default);
    let block = section.spec.named(provider)?;
    let (own, _) = block.children.iter().find(|(own, key)| *own == name || key.mistaken.contains(&name))?;
    let destination = section.path().join(provider).join(*own);
    let is_repeated = cx.tree.root().find(&destination).is_some_and(|node| node.text() == field.node.text());
    (!is_repeated).then(|| misplaced_key::relocation(cx, &field, &destination, false, doubtful(&field, outcome)))
}

fn shadowed_command(section: &Field) -> Option<Diagnostic> {
    let (blocks, builtin) = (section.get("providers")?, section.spec.named("provider")?.examples);
    let block = blocks.entries().find(|block| builtin.contains(&block.name()) && is_attempted(block, "command"))?;
    let finding = doubtful(&block, "has the name of a built-in provider, which wins, so its command never runs");
    Some(finding.help("give it another name, and write that in `provider`"))
}

/// English is left alone, since later releases write it by themselves.
fn language(cx: &Context, stt: &Field) -> Option<Diagnostic> {
    let field = filled(stt, "language").filter(|field| {
        !matches!(field.node.text(), "en" | "auto") && cx.release.has(Quirk::SttIgnoresSharedLanguage)
    })?;
    let provider = Some(text_of(stt.node, "provider")).filter(|name| !name.is_empty()).unwrap_or("local");
    let note = cx.release.accepted_note(Quirk::SttIgnoresSharedLanguage.range().until);
    let finding =
        || doubtful(&field, format!("is not read for `{provider}`, so speech is transcribed without it{note}"));
    let (block, name) = match provider {
        "local" | "local_command" => ("local", "language"),
        "xai" => ("xai", "language"),
        "elevenlabs" => ("elevenlabs", "language_code"),
        "openai" | "groq" | "mistral" | "deepinfra" => {
            return Some(finding().help("use a provider that takes a language: local, xai or elevenlabs"));
        }
        _ => return None,
    };
    let is_repeated = stt.node.at(&[block, name]).is_some_and(|own| own.text() == field.node.text());
    (!is_repeated).then(|| misplaced_key::relocation(cx, &field, &stt.path().join(block).join(name), false, finding()))
}

fn keyless_address(cx: &Context, stt: &Field) -> Option<Diagnostic> {
    let block = stt
        .get("openai")
        .filter(|_| text_of(stt.node, "provider") == "openai" && cx.release.has(Quirk::SttAddressNeedsKey))?;
    let url = filled(&block, "base_url")
        .filter(|url| !["api.openai.com", "STT_OPENAI_BASE_URL"].iter().any(|it| url.node.text().contains(it)))?;
    (!is_attempted(&block, "api_key")).then(|| {
        doubtful(&url, "is read only beside an `api_key`, so recordings go to OpenAI or to STT_OPENAI_BASE_URL")
            .help("add `api_key`; any word will do for a server that wants none")
    })
}

fn record_key(cx: &Context, voice: &Field) -> Option<Diagnostic> {
    let field = filled(voice, "record_key").filter(|_| cx.release.has(Quirk::RecordKeyIsOneChord))?;
    let text = field.node.as_str().filter(|text| !variables::has_reference(text))?.to_lowercase();
    let is_chord =
        text.split_once('+').is_some_and(|(held, key)| MODIFIERS.contains(&held.trim()) && !key.contains('+'));
    (!is_chord).then(|| {
        let predicate = format!("is {}, which is not ctrl or alt and one key, so Ctrl+B is used", cx.show(field.node));
        field.finding(&bad_value::RULE, Severity::Warning, predicate).help("write it like `ctrl+o` or `alt+space`")
    })
}
