//! The key that starts a recording.

use crate::catalog::Quirk;
use crate::lint::Severity;
use crate::lint::context::Context;
use crate::lint::rules::bad_value::RULE;
use crate::lint::rules::ineffective::helpers::written;
use crate::model::{speech, variables};

pub fn check(cx: &mut Context) {
    let Some(key) = written(cx, &cx.effective.at(&["voice", "record_key"])) else { return };
    let Some(text) = key.node.as_str() else { return };
    if speech::is_record_key(text) || variables::has_reference(text) || !cx.release.has(Quirk::RecordKeyIsOneChord) {
        return;
    }
    let predicate = format!("is {}, which is not ctrl or alt and one key, so Ctrl+B is used", cx.show(key.node));
    cx.report(key.finding(&RULE, Severity::Warning, predicate).help("write it like `ctrl+o` or `alt+space`"));
}
