mod auxiliary;
mod entries;
mod fallbacks;
mod leftovers;
mod main_address;
mod moa;
mod protocol;
mod side_requests;
mod speech;

use crate::lint::Rule;
use crate::lint::context::Context;
use crate::model::provider::{Resolver, Variables};

pub static RULE: Rule = Rule {
    name: "misrouted-request",
    summary: "Requests go to another address or model than the one written, or in another protocol.",
    explanation: "Whether Hermes follows an address depends on the provider beside it. Where it does not, prompts go to \
a service that you did not choose, and may be billed there:

- An address or `api_mode` that is left from the last provider is still used, so the new provider's key goes to the old one.
- `model.base_url` is ignored with a vendor's second name such as `google`, with a named provider that has its own address, and \
with `anthropic` unless it looks like Anthropic's API. So it is with `openrouter` before 0.21.3, `xai` before 0.22.2, \
`llamacpp` from 0.21.3 on, and `openai`.
- `provider: custom` without an address goes to OpenRouter.
- Fallbacks and auxiliary tasks do not know every second name, such as `dashscope`, or `ollama` before 0.21.4.
- A provider's name in front of the model's does not select it, and of two entries with one name only the first is used.
- `api_mode` is not read in `model` for a named provider, nor in a fallback before 0.20.4.
- An auxiliary task drops a `base_url` that has neither a key nor a provider beside it.
- `stt.openai.base_url` is read only beside an `api_key`, unless it is a private address on 0.20.0 or later.
- `moa` reads models only inside a preset, and ignores the name of a preset that does not exist.

Most of these are warnings, since `.env` may make up for them. Each fix changes where requests go, so it needs `--unsafe`.",
    bad: "model:\n  default: large\n  provider: openrouter\n  base_url: https://llm.example.com/v1\n",
    good: "model:\n  default: large\n  provider: custom\n  base_url: https://llm.example.com/v1\n",
};

pub fn check(cx: &mut Context) {
    let resolver = Resolver::new(cx.effective, Variables::None);
    let provider = resolver.main();
    main_address::check(cx, &resolver, &provider);
    cx.report(protocol::check(cx, &resolver.model, &provider));
    leftovers::check_main(cx, &resolver, &provider);
    leftovers::check_delegation(cx);
    fallbacks::check(cx);
    auxiliary::check(cx);
    entries::check(cx);
    moa::check(cx);
    speech::check(cx);
}
