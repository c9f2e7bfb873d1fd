mod agent;
mod details;
mod gateway;
mod mcp;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "missing-switch",
    summary: "A feature is set up, and the key that turns it on is missing.",
    explanation: "The details of a feature do not turn it on, so Hermes goes on without it:

- `session_reset.idle_minutes` needs `mode`, and before 0.21.4 `profile_routes` needs `multiplex_profiles`.
- `streaming.transport` needs `streaming.enabled`, and from 0.22.2 on so does a platform's `streaming` under `display`.
- An MCP server's `oauth` needs `auth: oauth`, and before 0.21.3 an address that ends in `/sse` needs `transport: sse`.
- A memory plugin in `plugins.enabled` needs `memory.provider`, and before 0.20.4 `display.personality` needs its \
text in `agent.system_prompt`.
- `sessions.retention_days` needs `auto_prune` where that is off by default, and `auto_archive_days` needs \
`auto_archive`. An OTLP `endpoint` and `shared_metrics.send` need `enabled`.
- A source under `secrets` needs `enabled`, `browser.real_profile_pin` needs `use_real_profile`, and `voice.gpt_live` \
needs `voice_chat_mode`.
- The details of micro-compaction, early pruning and compaction on the server each need their own switch.
- `compression.checkpoint_required` needs `memory.provider`, and `agent.budget_warning_ratio` needs `max_turns`.

It is a warning where something outside the file may turn the feature on. The fix writes the switch. That starts \
something which was off, so it needs `--unsafe`.",
    bad: "streaming:\n  transport: edit\n",
    good: "streaming:\n  enabled: true\n  transport: edit\n",
};

pub fn check(cx: &mut Context) {
    agent::check(cx);
    gateway::check(cx);
    mcp::check(cx);
    details::check(cx);
}
