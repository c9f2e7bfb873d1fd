mod layers;
mod mcp;
mod personality;
mod platforms;
mod plugins;
mod providers;
mod tools;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "overridden-setting",
    summary: "A setting is written in two places, and the other one wins.",
    explanation: "Hermes reads many settings from more than one place, and says nothing when they disagree:

- A key wins over its second name: `model.provider` over `provider`, and `streaming` over `gateway.streaming`.
- `plugins.disabled` wins over `plugins.enabled` and over the choice of a web backend or memory provider, and \
`skills.disabled` over `auto_load`.
- `browser.cdp_url` wins over `cloud_provider`, and both over `engine`. The dashboard's `password_hash` wins over its \
`password`, and `clarify.timeout` over `agent.clarify_timeout`.
- An MCP server's `url` wins over its `command` and `env`.
- From 0.20.6 on, an MCP server's empty `include` wins over its `exclude`, and offers no tool.
- In an entry of `providers`, `api` wins over `url`, and both over `base_url`.
- A platform has several blocks. Before 0.21.3 its adapter gets most keys from one only: the root block, or else \
that under `gateway.platforms`, or else that under `platforms`. Of a key in two blocks, or both in and outside \
`extra`, it gets one.
- Once a platform's credentials are in .env, some of its keys are taken from there too, or else reset: Feishu's \
`connection_mode` and `domain`, Matrix's `homeserver`, or BlueBubbles' `webhook_port`. Before 0.21.3 they turn most \
platforms on even against `enabled: false`.
- From 0.20.4 on, `display.personality` wins over `agent.system_prompt`.
- Many variables in .env win over a key, as `DISCORD_REQUIRE_MENTION` does. That finding lies in .env, and so does that \
for `API_SERVER_ENABLED=false` beside an `API_SERVER_KEY`, which turns the server on.
- A key that was added to the pool in `auth.json` is tried before the one in .env or the config, and a profile without a \
pool takes the default profile's. Its address wins over `model.base_url`. \
Where no provider is named, any key in .env wins over a login.
- The managed overlay wins over every profile.

It is not reported where both say the same. Where the winner is empty, the fix removes it.",
    bad: "max_turns: 20\nagent:\n  max_turns: 60\n",
    good: "agent:\n  max_turns: 60\n",
};

pub fn check(cx: &mut Context) {
    layers::check(cx);
    cx.report(personality::check(cx));
    providers::check(cx);
    plugins::check(cx);
    mcp::check(cx);
    tools::check(cx);
    platforms::check(cx);
}
