//! An address for speech-to-text that is not read (`_resolve_openai_audio_client_config`).

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{is_disabled, is_set_or_misnamed, raw_text, written};
use crate::lint::{Diagnostic, Severity};
use crate::model::speech::is_private_address;
use crate::model::variables::has_reference;

pub fn check(cx: &mut Context) {
    cx.report(address_without_key(cx));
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
