//! An entry of `providers` with two addresses.

use super::RULE;
use crate::lint::Severity;
use crate::lint::context::Context;
use crate::model::provider::address;

pub fn check(cx: &mut Context) {
    for entry in cx.effective.provider_entries().keyed.iter().filter(|entry| entry.is_read_directly) {
        let mut addresses = entry.direct_addresses();
        // A winner that is no URL at all is reported as that.
        let Some(used) = addresses.next().filter(|used| used.value().text().contains("://")) else { continue };
        for other in addresses.filter(|other| !address::is_same(other.value().text(), used.value().text())) {
            let (Some(field), Some(key)) = (cx.field_at(other), used.node.key()) else { continue };
            let predicate = format!("is ignored, because `{}` names another address and wins", key.resolved().text());
            let finding = field.finding_at_key(&RULE, Severity::Error, predicate).help("keep one of the two");
            cx.report(cx.relate(finding, used.place(), "this is what is read"));
        }
    }
}
