//! Settings that are valid on their own, and void because of another key. One file a group of sections.

mod toolsets;

use crate::lint::Rule;
use crate::lint::context::{Context, Field};

pub static RULE: Rule = Rule {
    name: "ineffective-setting",
    summary: "A valid setting does nothing, because of what stands around it.",
    explanation: "The root `toolsets` list selects no tools, and disabling a bundle such as `hermes-cli` removes none. \
Each message says what works instead.",
    bad: "toolsets: [file, web]\n",
    good: "platform_toolsets:\n  cli: [file, web]\n",
};

pub fn check<'t>(cx: &mut Context<'t>, root: &Field<'_, 't>) {
    let findings = toolsets::check(cx, root);
    findings.into_iter().for_each(|finding| cx.report(finding));
}
