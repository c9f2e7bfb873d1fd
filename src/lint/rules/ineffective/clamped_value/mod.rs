mod pairs;
mod threshold;

use crate::lint::Rule;
use crate::lint::context::Context;

pub static RULE: Rule = Rule {
    name: "clamped-value",
    summary: "A number is within its range, and another setting makes Hermes change it.",
    explanation: "Compression does not always start at the share that `compression.threshold` or an entry of \
`compression.model_thresholds` gives:

- In a context window below 512,000 tokens, Hermes raises the share to at least 0.75. Conversations are compressed \
later than the file says, and each request costs more. This is reported only where `model.context_length` gives the \
size of the window.
- In 0.21.4 and 0.21.5, `compression.threshold_tokens` is 256,000 by default, and wins where it comes first. \
Conversations in a large window are compressed earlier than the file says.

From 0.20.0 on, `threshold_tokens` makes compression start earlier in any window, but never later, and null lifts its \
default.

Other numbers are bounded by a key beside them: a ceiling by its floor, `curator.stale_after_days` by \
`archive_after_days`, and from 0.21.4 on the time that compression may stall by the timeout of its request.

It is a warning, and has no fix.",
    bad: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.3\n",
    good: "model:\n  context_length: 200000\ncompression:\n  threshold: 0.8\n",
};

pub fn check(cx: &mut Context) {
    threshold::check(cx);
    pairs::check(cx);
}
