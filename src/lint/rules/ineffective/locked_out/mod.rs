mod group_lists;
mod policies;
mod telegram;
mod user_lists;

use std::collections::HashSet;

use super::helpers::gateway_variable;
use crate::lint::Rule;
use crate::lint::context::Context;
use crate::model::platform::Platform;
use crate::model::variables;
use crate::yaml::{Kind, Node};

pub static RULE: Rule = Rule {
    name: "locked-out",
    summary: "The settings shut out the people or chats that they are meant to let in.",
    explanation: "The bot runs and looks healthy, but drops their messages without an answer:

- `group_allow_from` has no `group_policy`, on a platform that is closed to groups by default.
- The policy `allowlist` has no list in the config, and the adapter does not read one from .env.
- A list of users names some that the platform's list in .env lacks. Once that is set, the gateway goes by it alone.
- A list of groups holds users, or a chat that needs no mention is not among the only ones allowed.
- On 0.19.0, a list of users stands where it admits nobody, as Telegram's do under `extra`.
- Telegram's `allow_from` or `group_allow_from` filters out users whom another list admits, or is empty.
- Telegram has `observe_unmentioned_group_messages`, and no `group_allowed_chats` to observe.

It is a warning where the gateway's environment may supply what is missing, and it is silent where .env does. A fix \
lets more people in, so it needs `--unsafe`.",
    bad: "wecom:\n  group_allow_from: [team]\n",
    good: "wecom:\n  group_policy: allowlist\n  group_allow_from: [team]\n",
};

type Ids = HashSet<String>;

pub fn check(cx: &mut Context) {
    for platform in cx.effective.platforms() {
        let mut findings = policies::check(cx, &platform);
        findings.extend(user_lists::check(cx, &platform));
        findings.extend(group_lists::check(cx, &platform));
        if platform.name == "telegram" {
            findings.extend(telegram::check(cx, &platform));
        }
        if !findings.is_empty() && !platform.is_disabled_in_files() {
            findings.into_iter().for_each(|finding| cx.report(finding));
        }
    }
}

/// The IDs in a list, or in a text with commas. `None` where they are not known, or another rule reports the form.
fn ids(platform: &Platform, list: Node) -> Option<Ids> {
    let texts = match list.kind() {
        Kind::List => list.items().map(|item| item.resolved().text()).collect(),
        Kind::Map => return None,
        _ => vec![list.text()],
    };
    let is_plain = |text: &&str| !variables::has_reference(text) && !text.starts_with('[');
    texts.iter().all(is_plain).then(|| texts.into_iter().flat_map(|text| split_ids(platform, text)).collect())
}

fn ids_in_variable(cx: &Context, platform: &Platform, name: &str) -> Ids {
    let text = gateway_variable(cx, name).unwrap_or_default();
    split_ids(platform, &text.replace(['[', ']', '"'], ""))
}

fn split_ids(platform: &Platform, text: &str) -> Ids {
    text.split(',').map(|id| platform.plain_id(id).to_lowercase()).filter(|id| !id.is_empty()).collect()
}
