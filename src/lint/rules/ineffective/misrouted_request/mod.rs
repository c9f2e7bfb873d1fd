mod auxiliary;
mod entries;
mod fallbacks;
mod main_address;
mod moa;
mod protocol;
mod speech;

use crate::catalog::Quirk;
use crate::lint::Rule;
use crate::lint::context::Context;
use crate::model::provider::{Resolver, Variables};

pub static RULE: Rule = Rule {
    name: "misrouted-request",
    summary: "Requests go to another address or model than the one written, or in another protocol.",
    explanation: "Whether Hermes follows an address depends on the provider beside it. Where it does not, prompts go to \
a service that you did not choose, and may be billed there:

- `model.base_url` is ignored with `provider: openrouter` or `xai`, with a vendor's second name such as `google`, with a named \
provider that has its own address, and with `anthropic` unless it looks like Anthropic's API.
- `provider: custom` without an address goes to OpenRouter, and so does a vendor beside OpenRouter's leftover address.
- A provider's name in front of the model's does not select it, and of two entries with one name only the first is used.
- `api_mode` is not read in `model` for a named provider, nor in a fallback.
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
    if cx.release.has(Quirk::MainAddressDependsOnProvider) {
        main_address::check(cx, &resolver.model, &provider);
    }
    if cx.release.has(Quirk::ApiModeGuessedFromAddress) {
        cx.report(protocol::check(cx, &resolver.model, &provider));
    }
    if cx.release.has(Quirk::FallbackDropsSettings) {
        fallbacks::check(cx);
    }
    if cx.release.has(Quirk::AuxiliaryTaskDropsSettings) {
        auxiliary::check(cx);
    }
    entries::check(cx);
    moa::check(cx);
    speech::check(cx);
}
