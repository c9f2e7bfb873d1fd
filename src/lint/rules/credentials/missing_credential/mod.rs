mod backends;
mod platforms;
mod providers;

use super::advice::Wanted;
use crate::lint::placed::Findings;
use crate::lint::{Diagnostic, Rule};
use crate::model::Setting;
use crate::secret;

pub static RULE: Rule = Rule {
    name: "missing-credential",
    summary: "A provider, platform or tool is chosen, and its key is nowhere.",
    explanation: "Hermes finds out only when it needs the key, and then often carries on without a word: it skips the \
fallback, hides the tool, or leaves the platform unconnected. This is reported for:

- the provider of the main model, of a fallback, of `delegation` and of an auxiliary task;
- a platform that is enabled, the API server, and a route of the webhook listener;
- the service that is chosen for the web tools, speech, images, video, the browser, memory or the terminal, and a web \
backend that only searches where no other can extract pages.

The message names the variable that Hermes reads. The help points to one in `.env` that was probably meant as it, or to the \
default profile's `.env`, which other profiles do not read.

A key may also be in `auth.json` (a profile falls back on the default profile's), in asmeant's own environment, or with a \
secret manager under `secrets`. Anthropic, Azure and Copilot can use another program's login, so they are reported only where \
the key stands in a wrong place. The environment of a service cannot be seen, so this is a warning, and is reported only in a \
home with a `.env` or a `state.db`.",
    bad: "==> config.yaml <==\nmodel:\n  default: deepseek-chat\n  provider: deepseek\n==> .env <==\n",
    good: "==> config.yaml <==\nmodel:\n  default: deepseek-chat\n  provider: deepseek\n==> .env <==\n\
DEEPSEEK_API_KEY=sk-0a1b2c3d4e5f6a7b8c9d0a1b2c3d4e5f\n",
};

pub fn check(findings: &mut Findings) {
    platforms::check(findings);
    if findings.is_for_config() {
        providers::check(findings);
        backends::check(findings);
    }
}

/// A finding at the key that makes a choice. The message is given as what follows the key's name.
fn at_choice(findings: &Findings, choice: &Setting, predicate: &str) -> Option<Diagnostic> {
    let key = secret::scrub_path(&choice.path);
    Some(findings.warning(&RULE, choice.origin()?.value_place(), format!("`{key}` {predicate}"))?.key(key))
}

/// For a choice of the service that is first in `wanted.services`.
fn lacking(findings: &Findings, choice: &Setting, wanted: &Wanted, effect: &str) -> Option<Diagnostic> {
    let predicate = format!("selects `{}`, but {} is not set, so {effect}", wanted.services.first()?, wanted.name);
    Some(wanted.advise(findings.effective, findings.file(), at_choice(findings, choice, &predicate)?))
}
