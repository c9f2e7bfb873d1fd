//! Settings that are valid on their own, and void because of another key. One file a group of sections.
//!
//! These checks start from the few keys that they concern, so their cost does not grow with the rest of the file.
//! Where another rule names a fault better, such as `missing-key`, the finding goes under that name.

mod window;

use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Rule, Severity};
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "ineffective-setting",
    summary: "A valid setting does nothing, because of what stands around it.",
    explanation: "Each key is spelt right and has a good value, yet Hermes does not do what they say together:

- A switch is missing: `website_blocklist.domains` without `enabled`, `session_reset.idle_minutes` without `mode`, an \
MCP server's `oauth` without `auth: oauth`, `user_allowed_commands` without `allow_admin_from`, `profile_routes` \
without `multiplex_profiles`, `ssh_host` without `backend`, `group_allow_from` without `group_policy`.
- Another key wins: root `streaming` over `gateway.streaming`, a provider's `api` over its `base_url`, \
`plugins.disabled` over `plugins.enabled`, an MCP server's `url` over its `command`.
- A platform has several blocks. Only one is handed to its adapter: the root block, or else that under \
`gateway.platforms`, or else that under `platforms`.
- The key is not read in this company: `model.key_env` with `provider: custom`, a side task's `base_url` without a \
key or a provider, `tts.voice` with a built-in provider, the timeouts of a named custom provider.
- The provider looks elsewhere: a built-in one takes its key from .env and not from `model.api_key`, and a named one takes \
its key and `api_mode` from its own entry.
- Hermes overrules it: a fallback that repeats the provider and model before it, a `compression.threshold` below 0.75 for \
a small window, its own credentials in `env_passthrough`, a quick command or speech provider with a built-in name.
- The root `toolsets` list selects no tools, and disabling a bundle such as `hermes-cli` removes none. \
Disabling `browser` or `memory` also takes away the tools of a search backend or memory provider that the file sets up.

It is a warning where `.env` or a plugin may make up for it. Gaps in 0.19.0's readers are not reported in files from \
later releases. Each fix settles what was meant, so it needs `--unsafe`.",
    bad: "model:\n  default: large\n  provider: custom:lab\nproviders:\n  lab:\n    base_url: https://llm.example.com/v1\n    context_length: 128000\n",
    good: "model:\n  default: large\n  provider: custom:lab\nproviders:\n  lab:\n    base_url: https://llm.example.com/v1\n",
};

pub fn check<'t>(cx: &mut Context<'t>, root: &Field<'_, 't>) {
    window::check(cx, root).into_iter().for_each(|finding| cx.report(finding));
}

/// The entry under `name`, unless it is empty.
fn filled<'a, 't>(map: &'a Field<'a, 't>, name: &str) -> Option<Field<'a, 't>> {
    map.get(name).filter(|field| !field.node.is_empty())
}

fn is_set(map: Node, name: &str) -> bool {
    map.get(name).is_some_and(|value| !value.is_empty())
}

fn text_of<'t>(map: Node<'t>, name: &str) -> &'t str {
    map.get(name).map_or("", |value| value.text().trim())
}

fn doubtful(field: &Field, predicate: impl AsRef<str>) -> Diagnostic {
    field.finding_at_key(&RULE, Severity::Warning, predicate)
}
