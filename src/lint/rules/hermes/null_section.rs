//! Empty keys that break only one backend.

use crate::lint::context::Context;
use crate::lint::rules::ineffective::helpers::{raw_text, written};
use crate::lint::rules::null_section::report;
use crate::model::tools::DOCKER_COLLECTIONS;

pub fn check(cx: &mut Context) {
    let terminal = cx.effective.at(&["terminal"]);
    if raw_text(&terminal.get("backend")) != "docker" {
        return;
    }
    // The terminal reads the file without the defaults, so a null that the model drops over a mapping still counts.
    let Some(section) = written(cx, &terminal) else { return };
    for name in DOCKER_COLLECTIONS {
        let Some(field) = section.get(name) else { continue };
        let is_replaced = terminal.get(name).node().is_some_and(|value| !value.is_null());
        if field.node.is_null() && !is_replaced {
            let predicate = "is empty, which reaches the docker backend as \"None\", so every command fails";
            cx.report(report(&field, predicate));
        }
    }
}
