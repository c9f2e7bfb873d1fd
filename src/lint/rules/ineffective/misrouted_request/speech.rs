//! An address for speech that is not read, or gets another key (`_resolve_openai_audio_client_config`).

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_disabled, is_set_or_misnamed, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::speech::is_private_address;
use crate::model::variables::has_reference;

pub fn check(cx: &mut Context) {
    cx.report(subscription(cx, "tts", "is sent your Nous token in place of its own key"));
    let stt = subscription(cx, "stt", "is not read, and recordings go to Nous");
    cx.report(stt.or_else(|| address_without_key(cx)));
}

fn subscription(cx: &Context, name: &str, outcome: &str) -> Option<Diagnostic> {
    let section = cx.effective.at(&[name]);
    let url = written(cx, &section.get("openai").get("base_url"))?;
    let (provider, switch) = (section.get("provider"), section.get("use_gateway"));
    let (cause, help) = match raw_text(&provider) {
        "nous" => (provider, "write `provider: openai`"),
        "openai" if switch.flag() == Some(true) => (switch, "remove `use_gateway`"),
        _ => return None,
    };
    if is_disabled(&section) || !cx.release.has(Quirk::ServicesAreNotReplaced) {
        return None;
    }
    let predicate = format!("{outcome}, because `{}` selects the subscription", cause.name());
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate).help(help);
    Some(cx.relate(finding, cause.origin()?.place(), "this selects it"))
}

fn address_without_key(cx: &Context) -> Option<Diagnostic> {
    let stt = cx.effective.at(&["stt"]);
    if raw_text(&stt.get("provider")) != "openai" || is_disabled(&stt) {
        return None;
    }
    let block = stt.get("openai");
    let url = written(cx, &block.get("base_url"))?;
    let is_used_anyway = ["api.openai.com", "STT_OPENAI_BASE_URL"].iter().any(|part| url.node.text().contains(part));
    let is_in_dotenv = cx
        .effective
        .home
        .variable("STT_OPENAI_BASE_URL")
        .is_some_and(|variable| variable.place.is_some() && variable.value == url.node.text());
    if is_used_anyway || is_in_dotenv || is_set_or_misnamed(&block, "api_key") {
        return None;
    }
    let may_be_private = is_private_address(url.node.text()) || has_reference(url.node.text());
    if may_be_private && !cx.release.has(Quirk::SttLocalAddressNeedsKey) {
        return None;
    }
    let note = cx.release.accepted_note(Quirk::SttLocalAddressNeedsKey.range().until.filter(|_| may_be_private));
    let predicate =
        format!("is read only beside an `api_key`, so recordings go to OpenAI or to STT_OPENAI_BASE_URL{note}");
    let finding = url.finding_at_key(&RULE, Severity::Warning, predicate);
    Some(finding.help("add `api_key`; any word will do for a server that wants none"))
}
