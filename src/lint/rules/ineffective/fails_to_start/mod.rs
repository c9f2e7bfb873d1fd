mod listeners;
mod policies;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "fails-to-start",
    summary: "A part of Hermes refuses to start with these settings.",
    explanation: "Each value is valid, but Hermes checks them together at start-up and gives up. The reason is often \
only in its log:

- The API server needs a key of at least 16 characters.
- The webhook listener stops for all routes if one has `deliver_only` and no target in `deliver`, or beside \
`cron_job` or `coalesce`, or has the secret `INSECURE_NO_AUTH` while `host` lets other machines connect.
- The gateway stops if WhatsApp, WeCom, Weixin, QQ or Yuanbao has a policy that is `open`, and nothing says to allow \
all users.

It is an error where the file alone decides, and otherwise a warning. There is no fix where only you can supply the \
value.",
    bad: "platforms:\n  webhook:\n    extra:\n      routes:\n        alerts:\n          deliver_only: true\n",
    good: "platforms:\n  webhook:\n    extra:\n      routes:\n        alerts:\n          deliver_only: true\n          \
deliver: telegram\n",
};

pub fn check(cx: &mut Context) {
    listeners::check(cx);
    policies::check(cx);
}
