mod mcp;
mod platforms;
mod switches;

use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity};
use crate::model::Location;
use crate::text::Span;

pub static RULE: Rule = Rule {
    name: "inactive-safeguard",
    summary: "A restriction is written, and restricts nothing.",
    explanation: "The file reads as if the agent were held back, and it is not:

- `website_blocklist.domains` blocks nothing without `enabled`, and before 0.21.3 `hard_stop_after` stops nothing \
without `hard_stop_enabled`.
- A platform's `user_allowed_commands` limits nobody until `allow_admin_from` names an admin.
- A Bedrock guardrail is applied only if it has a version.
- With `ssh_host` and no `backend`, commands run on this machine. `docker_network: false` and the egress `proxy` \
hold only for the docker backend.
- `plugins.host.launcher` needs `isolation: host`, a `capability_manifest` needs `permission_mode: bounded`, and \
`smart_policy` needs `mode: smart`.
- `browser.allow_unsafe_evaluate` lifts `restrict_evaluate`.
- An MCP server offers an excluded tool that `include` admits, and before 0.20.6 every tool if `include` is empty.
- A managed overlay that does not load, or is no mapping, is ignored as a whole.

It is a warning where the safeguard may be off on purpose, or `.env` may turn it on. The fix turns it on. That is a \
guess at what was meant, so it needs `--unsafe`.",
    bad: "security:\n  website_blocklist:\n    domains: [example.com]\n",
    good: "security:\n  website_blocklist:\n    enabled: true\n    domains: [example.com]\n",
};

pub fn check(cx: &mut Context) {
    platforms::check(cx);
    switches::check(cx);
    mcp::check(cx);
    check_overlay(cx);
}

fn check_overlay(cx: &mut Context) {
    let Some(path) = cx.effective.home.ignored_overlay() else { return };
    let message = "the managed overlay does not load as a mapping, so none of its settings hold";
    let help = format!("`asmeant check --as hermes {}` says why", path.display());
    let finding = Diagnostic::new(&RULE, Severity::Warning, Span::at(0), message).help(help);
    cx.report(finding.elsewhere(Location { path, line: 0 }, "ignored"));
}
