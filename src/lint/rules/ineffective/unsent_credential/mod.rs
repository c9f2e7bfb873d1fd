mod delegation;
mod entries;
mod keys;
mod main_model;
mod vision;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "unsent-credential",
    summary: "An API key is written where the chosen provider does not look for it.",
    explanation: "Requests go out with another key or with a placeholder, so they fail with 401 or are billed to \
another account:

- A built-in provider takes its key from its own variable in `.env`, and not from `api_key`. From 0.21.3 on it \
reads `key_env`, but only if that variable is empty.
- A named provider takes its key from its own entry, and not from `model` or `delegation`.
- An entry of `providers` names its variable with `key_env`, and not with `keyEnv`, nor with `api_key_env` before 0.20.5. This \
one is an error.
- `provider: custom` sends the `api_key` of the first entry with its address, and not the one in `model`. It reads no `key_env` \
in such an entry, nor in `model` before 0.21.4.
- Subagents with a `base_url` and no `api_key` send the main model's key there. Without a `base_url`, their `api_key` is \
not read.
- The vision task loses the key of its named provider if it repeats the address.

The others are warnings, since the same key may also stand where Hermes does look. The help names that place, and `--unsafe` \
moves the key if the place is in the file.",
    bad: "model:\n  default: deepseek-chat\n  provider: deepseek\n  api_key: ${WORK_KEY}\n",
    good: "model:\n  default: deepseek-chat\n  provider: deepseek\n",
};

pub fn check(cx: &mut Context) {
    main_model::check(cx);
    delegation::check(cx);
    cx.report(vision::check(cx));
    entries::check(cx);
}
