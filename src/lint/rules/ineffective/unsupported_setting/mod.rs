mod memory;
mod platforms;
mod speech;
mod timeouts;
mod tools;
mod window;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "unsupported-setting",
    summary: "The chosen provider or backend does not use a setting.",
    explanation: "The setting works elsewhere, but what has to act on it here ignores it or cannot do it:

- A built-in speech provider reads its voice and model only from its own block, and on 0.19.0 its language too.
- Only some transcribers have `stt.streaming`, and only sherpa listens for `wake_word.phrase`.
- A search backend in `web.extract_backend` extracts no page.
- An MCP server that is started with a `command` gets no `headers`.
- A hook's command is run without a shell, so pipes and redirections are only arguments. This one is an error.
- Before 0.21.3, the `context_length` of a provider's entry does not reach the agent. Those under its `models` do.
- Every platform takes `reply_prefix`, `dm_policy`, `channel_prompts` and the like, and only some adapters act on them.
- Of the bundled memory plugins, only ByteRover reads `memory.provider_config`.
- The main model takes no timeouts from its entry in `providers`, only from `providers.custom`.

It is a warning where a default takes the place of the setting. Where another key does the job, the fix moves the \
value there, and needs `--unsafe`.",
    bad: "web:\n  extract_backend: searxng\n",
    good: "web:\n  search_backend: searxng\n",
};

pub fn check(cx: &mut Context) {
    cx.report(timeouts::check(cx));
    tools::check(cx);
    window::check(cx);
    cx.report(memory::check(cx));
    speech::check(cx);
    platforms::check(cx);
}
