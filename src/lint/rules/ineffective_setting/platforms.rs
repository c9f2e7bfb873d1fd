//! Misspelt platforms, and those with more than one block.
//!
//! Of the keys outside `extra`, the adapter gets those of one block only.

use super::{access, doubtful, filled, removal, renaming, void};
use crate::catalog::Quirk;
use crate::catalog::Status;
use crate::lint::context::{Context, Field};
use crate::lint::rules::misplaced_key;
use crate::lint::{Diagnostic, closest};
use crate::yaml::{Kind, Node};

/// The fields of Hermes's `PlatformConfig`, which are merged from every nested block.
const MERGED: [&str; 10] = [
    "enabled",
    "token",
    "api_key",
    "home_channel",
    "reply_to_mode",
    "gateway_restart_notification",
    "typing_indicator",
    "typing_status_text",
    "channel_overrides",
    "extra",
];

/// The keys that `load_gateway_config` copies from the chosen block over those in `extra`.
const COPIED: [&str; 17] = [
    "allow_admin_from",
    "allow_from",
    "channel_prompts",
    "channel_skill_bindings",
    "cron_continuable_surface",
    "dm_policy",
    "exclusive_bot_mentions",
    "free_response_channels",
    "group_allow_admin_from",
    "group_allow_from",
    "group_policy",
    "mention_patterns",
    "notice_delivery",
    "reply_in_thread",
    "reply_prefix",
    "require_mention",
    "unauthorized_dm_behavior",
];
const COPIED_FOR_TELEGRAM: [&str; 3] = ["allowed_chats", "group_allowed_chats", "allowed_topics"];

pub fn check<'t>(cx: &Context<'t>, root: &Field<'_, 't>) -> Vec<Diagnostic> {
    let gateway = root.get("gateway");
    let holders = [Some(*root), gateway.as_ref().and_then(|gateway| gateway.get("platforms")), root.get("platforms")];
    let mut findings = misspelt_names(root);
    for &(name, _) in root.spec.named("platforms").map_or(&[][..], |platforms| platforms.children) {
        let blocks = holders.iter().flatten().filter_map(|holder| holder.get(name));
        let blocks: Vec<Field> = blocks.filter(|block| block.node.kind() == Kind::Map).collect();
        let Some((chosen, others)) = blocks.split_first() else { continue };
        findings.extend(commands_without_admins(&blocks).into_iter().chain(access::check(cx, &blocks)));
        if !cx.release.has(Quirk::OnePlatformBlockWins) {
            continue;
        }
        for block in others {
            findings.extend(block.entries().filter_map(|field| left_behind(cx, &field, chosen)));
            if let Some(extra) = block.get("extra") {
                findings.extend(extra.entries().filter_map(|field| overwritten(cx, &field, chosen)));
            }
        }
    }
    findings
}

/// The mappings that hold something for each platform take any name, since plugins add platforms.
fn misspelt_names(root: &Field) -> Vec<Diagnostic> {
    let (display, skills) = (root.get("display"), root.get("skills"));
    let holders = [
        root.get("platform_toolsets"),
        root.get("platform_hints"),
        display.as_ref().and_then(|display| display.get("platforms")),
        skills.as_ref().and_then(|skills| skills.get("platform_disabled")),
    ];
    let platforms = root.spec.named("platforms").map_or(&[][..], |platforms| platforms.children);
    let known = || platforms.iter().map(|&(name, _)| name).chain(["cli", "cron", "acp", "tui"]);
    let report = |holder: &Field, field: Field| {
        let is_known = known().any(|name| name == field.name());
        // A slip for a platform with a line of its own is an unknown key.
        let meant =
            (!is_known).then(|| closest(field.name(), known()))?.filter(|it| holder.spec.named(it).is_none())?;
        let finding = doubtful(&field, "names no platform, so it is never used");
        Some(finding.suggest(meant).fix(renaming(&field, meant)))
    };
    holders.iter().flatten().flat_map(|holder| holder.entries().filter_map(|field| report(holder, field))).collect()
}

fn is_live(field: &Field) -> bool {
    field.spec.status == Status::Read && field.spec.is_catalogued() && !field.node.is_empty()
}

fn left_behind(cx: &Context, field: &Field, chosen: &Field) -> Option<Diagnostic> {
    let name = field.name();
    if !is_live(field) || MERGED.contains(&name) || field.parent?.spec.named(name).is_none() {
        return None;
    }
    let in_force = chosen.node.get(name).or_else(|| field.parent?.node.at(&["extra", name])).map(Node::value);
    if in_force.or_else(|| chosen.spec.below(chosen.spec.named(name)?).default_value()) == Some(field.node.value()) {
        return None;
    }
    let predicate = format!("is ignored, because the adapter gets such keys from `{}` alone", chosen.path());
    let finding = void(cx, field, predicate).related(chosen.key_span(), "this block is the one that is read");
    Some(misplaced_key::relocation(cx, field, &chosen.path().join(name), false, finding))
}

fn overwritten(cx: &Context, field: &Field, chosen: &Field) -> Option<Diagnostic> {
    let name = field.name();
    let is_copied = COPIED.contains(&name) || (chosen.name() == "telegram" && COPIED_FOR_TELEGRAM.contains(&name));
    let winner = chosen.get(name).filter(|it| is_copied && is_live(field) && it.node.value() != field.node.value())?;
    let path = winner.path();
    let finding = void(cx, field, format!("is overwritten by `{path}`, which is {}", cx.show(winner.node)))
        .related(winner.key_span(), "this is what is read");
    Some(match winner.node.is_empty() {
        true => finding.help(format!("remove the empty `{path}`")).fix(removal(&winner)),
        false => finding.help("keep one of the two"),
    })
}

fn commands_without_admins(blocks: &[Field]) -> Option<Diagnostic> {
    let is_given = |name| access::is_given(blocks, name);
    let report = |map: &Field| {
        let in_groups = || filled(map, "group_user_allowed_commands").filter(|_| !is_given("group_allow_admin_from"));
        let list = filled(map, "user_allowed_commands").or_else(in_groups).filter(|_| !is_given("allow_admin_from"))?;
        let admins = list.name().replace("user_allowed_commands", "allow_admin_from");
        let finding = doubtful(&list, "limits nobody while there are no admins, so every user may run every command");
        Some(finding.help(format!("list the admins in `{admins}`")))
    };
    blocks.iter().find_map(|block| report(block).or_else(|| report(&block.get("extra")?)))
}
