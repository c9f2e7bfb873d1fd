mod chats;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "locked-out",
    summary: "The settings shut out the people or chats that they are meant to let in.",
    explanation: "The bot runs and looks healthy, but drops their messages without an answer:

- `group_allow_from` has no `group_policy`, on a platform that is closed to groups by default.
- WhatsApp has the policy `allowlist`, and no list in the config. Its adapter does not read the one in .env.
- Telegram has `observe_unmentioned_group_messages`, and no `group_allowed_chats` to observe.

It is a warning, since the gateway's environment may supply what is missing, and it is silent where .env does. A fix \
lets more people in, so it needs `--unsafe`.",
    bad: "whatsapp:\n  dm_policy: allowlist\n",
    good: "whatsapp:\n  dm_policy: allowlist\n  allow_from: [\"15550100\"]\n",
};

pub fn check(cx: &mut Context) {
    chats::check(cx);
}
