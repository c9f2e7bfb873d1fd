//! The `duplicate-key` rule of config files, for the keys of a declaration.

use crate::audit::context::{Context, Subject};
use crate::audit::data::Data;
use crate::lint::rules::duplicate_key::RULE;
use crate::secret;
use crate::text::shortened;

pub fn check(cx: &mut Context, subject: Subject) {
    check_keys(cx, subject, subject.tool.declaration);
    let mut pending = Vec::from_iter(subject.tool.schema);
    while let Some(data) = pending.pop() {
        check_keys(cx, subject, data);
        pending.extend(data.members().map(|(_, member)| &member.value).chain(data.items()));
    }
}

fn check_keys(cx: &mut Context, subject: Subject, map: &Data) {
    for (name, member) in map.members() {
        let Some(earlier) = member.overrides else { continue };
        let predicate = format!("has the key `{}` twice, and the first is lost", shortened(&secret::scrub(name), 60));
        let finding = subject.finding(&RULE, member.key, predicate).label("this one is read");
        cx.report(finding.related(earlier, "this one is lost").help("remove or rename one of them"), 0);
    }
}
