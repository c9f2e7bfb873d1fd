//! Lists and policies of a chat platform that together let nobody through.

use super::{filled, is_off, is_set, needing};
use crate::catalog::Quirk;
use crate::lint::context::{Context, Field};
use crate::lint::rules::bad_value;
use crate::lint::rules::ineffective::locked_out;
use crate::lint::{Diagnostic, Severity};

/// Their adapters drop every group message until `group_policy` says otherwise.
const CLOSED_TO_GROUPS: [&str; 5] = ["qqbot", "wecom", "weixin", "whatsapp", "yuanbao"];

/// `blocks` are those of one platform, the strongest first.
pub fn check(cx: &Context, blocks: &[Field]) -> Vec<Diagnostic> {
    let mut findings = Vec::new();
    if blocks.iter().any(|block| is_off(block.node)) {
        return findings;
    }
    for block in blocks {
        let (platform, extra) = (block.name(), block.get("extra"));
        for map in extra.iter().chain([block]) {
            if CLOSED_TO_GROUPS.contains(&platform) {
                findings.extend(list_without_policy(blocks, map));
            }
            if platform == "whatsapp" && cx.release.has(Quirk::WhatsappPolicyNeedsList) {
                findings.extend(policy_without_list(blocks, map, "dm_policy", ["allow_from", "allowFrom"]));
                findings.extend(policy_without_list(
                    blocks,
                    map,
                    "group_policy",
                    ["group_allow_from", "groupAllowFrom"],
                ));
            }
            if platform == "telegram" {
                findings.extend(nothing_to_observe(blocks, map));
                findings.extend(map.get("allow_from").and_then(|users| user_names(&users)));
            }
        }
    }
    findings
}

pub fn is_given(blocks: &[Field], name: &str) -> bool {
    let mut maps = blocks.iter().flat_map(|block| [Some(block.node), block.node.get("extra")]).flatten();
    maps.any(|map| is_set(map, name))
}

fn list_without_policy(blocks: &[Field], map: &Field) -> Option<Diagnostic> {
    let list =
        filled(map, "group_allow_from").filter(|list| list.spec.is_read() && !is_given(blocks, "group_policy"))?;
    let finding =
        doubtful(&list, "has no `group_policy` beside it, so group messages are dropped unless .env sets one");
    Some(needing(finding, map, "group_policy", "allowlist".into()))
}

/// The adapter does not fall back on the list in .env, as the bridge does.
fn policy_without_list(blocks: &[Field], map: &Field, name: &str, lists: [&str; 2]) -> Option<Diagnostic> {
    let policy = map.get(name).filter(|policy| policy.spec.is_read() && policy.node.text() == "allowlist")?;
    (!lists.iter().any(|list| is_given(blocks, list))).then(|| {
        doubtful(&policy, format!("has no `{}` beside it, so it lets nobody through, whatever .env lists", lists[0]))
            .help(format!("list who may write in `{}`", lists[0]))
    })
}

fn nothing_to_observe(blocks: &[Field], map: &Field) -> Option<Diagnostic> {
    let switch = map.get("observe_unmentioned_group_messages").filter(|it| it.node.as_bool() == Some(true))?;
    (!is_given(blocks, "group_allowed_chats")).then(|| {
        doubtful(&switch, "observes no group, unless .env sets TELEGRAM_GROUP_ALLOWED_CHATS")
            .help("list the groups in `group_allowed_chats`")
    })
}

fn user_names(users: &Field) -> Option<Diagnostic> {
    let name = users.node.items().find(|user| user.text().starts_with('@')).filter(|_| users.spec.is_read())?;
    let predicate = "holds a user name, but is compared with numeric ids, so that user is locked out";
    let finding = users.finding(&bad_value::RULE, Severity::Warning, predicate).help("write the user's numeric id");
    Some(Diagnostic { span: name.span(), ..finding })
}

fn doubtful(field: &Field, predicate: impl AsRef<str>) -> Diagnostic {
    field.finding_at_key(&locked_out::RULE, Severity::Warning, predicate)
}
