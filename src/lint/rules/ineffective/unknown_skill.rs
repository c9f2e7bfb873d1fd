use super::helpers::is_disabled;
use crate::lint::context::Context;
use crate::lint::{Diagnostic, Rule, Severity, closest};
use crate::model::skills::folders::{folder_named, one_or_many};
use crate::model::skills::{DISABLED_KEY, Lookup, Roots, SKILLS, Skill, names_in};
use crate::model::{Entry, File, Setting};
use crate::secret;
use crate::yaml::Node;

pub static RULE: Rule = Rule {
    name: "unknown-skill",
    summary: "The config names a skill, or a folder of skills, that is not there.",
    explanation: "Hermes passes over a folder in `skills.external_dirs` that does not exist. A channel, topic, webhook route \
or `skills.auto_load` goes without a skill that it cannot load.

`skills.disabled` and `skills.platform_disabled` take a skill's `name`, and not its path, its category or a pattern. A name \
that is like no skill's is left alone there, since the skill may have been removed.

These are warnings, and only in a live home. Names are checked when a profile is, and not in a config that is given by its \
path, since that takes reading every skill.",
    bad: "==> config.yaml <==\nskills:\n  external_dirs: [team-skills]\n",
    good: "==> config.yaml <==\nskills:\n  external_dirs: [team-skills]\n\
==> team-skills/ledger/SKILL.md <==\n---\nname: ledger\ndescription: Reconcile the ledger.\n---\nCompare the sums.\n",
};

pub fn check(cx: &mut Context) {
    let (effective, home) = (cx.effective, cx.effective.home);
    for folder in texts_here(&effective.at(&[SKILLS, "external_dirs"])) {
        cx.report(missing_folder(cx, folder));
    }
    if !home.is_whole_profile() {
        return;
    }
    let by_platform = effective.at(&[SKILLS, "platform_disabled"]);
    let mut lists = Vec::from_iter([effective.at(&DISABLED_KEY)].into_iter().chain(by_platform.entries()));
    lists.retain(Setting::is_set);
    let wanted = Vec::from_iter(settings_that_load(cx).iter().flat_map(texts_here));
    // The skills are those of the config on the disk, and this one may have other folders.
    if lists.is_empty() && wanted.is_empty() || !home.is_live() || home.skills().roots != Roots::of(effective) {
        return;
    }
    let disabled = names_in(&effective.at(&DISABLED_KEY));
    for name in wanted {
        cx.report(not_loaded(cx, name, &|skill| disabled.contains(&skill.name())));
    }
    let named = Vec::from_iter(home.skills().all().map(|skill| (skill.name(), skill)));
    for list in lists {
        let listed = names_in(&list);
        let is_on = |(name, _): &&(String, &Skill)| !listed.contains(name) && !disabled.contains(name);
        let still_on = Vec::from_iter(named.iter().filter(is_on).map(|(name, skill)| (name.as_str(), *skill)));
        for name in texts_here(&list) {
            cx.report(not_disabled(cx, name, &still_on));
        }
    }
}

/// What this file gives a setting that takes one text or several.
fn texts_here<'t>(setting: &Setting<'_, 't>) -> Vec<Node<'t>> {
    let is_read = setting.spec.is_none_or(|spec| spec.is_read());
    let own = setting.origin().filter(|origin| origin.file == File::Config && is_read);
    // A list in a string is another rule's.
    own.into_iter().flat_map(|own| one_or_many(own.value())).filter(|node| !node.text().starts_with('[')).collect()
}

fn settings_that_load<'t>(cx: &Context<'t>) -> Vec<Setting<'t, 't>> {
    let mut settings = vec![cx.effective.at(&[SKILLS, "auto_load"])];
    for platform in cx.effective.platforms().iter().filter(|platform| platform.get("enabled").flag() != Some(false)) {
        let holders: Vec<Setting> = match platform.name {
            "discord" | "slack" => platform.get("channel_skill_bindings").items().collect(),
            "webhook" => platform.get("routes").entries().filter(|route| !is_disabled(route)).collect(),
            "telegram" => {
                let chats = ["dm_topics", "group_topics"].map(|key| Vec::from_iter(platform.get(key).items()));
                chats.iter().flatten().flat_map(|chat| Vec::from_iter(chat.get("topics").items())).collect()
            }
            _ => continue,
        };
        settings.extend(holders.iter().flat_map(|holder| [holder.get("skills"), holder.get("skill")]));
    }
    settings
}

fn warning(cx: &Context, node: Node, predicate: &str) -> Diagnostic {
    let key = secret::scrub_path(&node.path());
    Diagnostic::new(&RULE, Severity::Warning, node.span(), format!("`{key}` is {}, {predicate}", cx.show(node)))
        .key(key)
}

fn missing_folder(cx: &Context, node: Node) -> Option<Diagnostic> {
    let home = Some(cx.effective.home).filter(|home| home.is_live())?;
    let what = match home.entry(&folder_named(home, node.text())?) {
        Some(Entry::Folder) => return None,
        Some(Entry::File { .. }) => "which is a file",
        None => "which does not exist",
    };
    let finding = warning(cx, node, &format!("{what}, so no skill is loaded from it"));
    Some(finding.help("name one folder in each item; a relative path starts at the profile's home"))
}

fn not_loaded(cx: &Context, node: Node, is_off: &dyn Fn(&Skill) -> bool) -> Option<Diagnostic> {
    let (home, name) = (cx.effective.home, node.text());
    match home.find_skill(name) {
        Lookup::Missing if !name.contains('$') => {
            let finding = warning(cx, node, "and there is no such skill, so none is loaded");
            let names = Vec::from_iter(home.skills().all().map(Skill::name));
            Some(match closest(name, names.iter().map(String::as_str)) {
                Some(meant) => finding.suggest(&secret::scrub(meant)),
                None => finding.help("install it in this profile; `hermes skills list` shows the names"),
            })
        }
        // For `auto_load`, `overridden-setting` says so.
        Lookup::Loads(skill) | Lookup::Disabled(skill)
            if is_off(skill) && node.path().iter().all(|step| step.name() != Some("auto_load")) =>
        {
            Some(
                warning(cx, node, "which `skills.disabled` lists, so it is not loaded")
                    .help("remove it from one of them"),
            )
        }
        _ => None,
    }
}

fn not_disabled(cx: &Context, node: Node, still_on: &[(&str, &Skill)]) -> Option<Diagnostic> {
    let (library, name) = (cx.effective.home.skills(), node.text().trim());
    let answering = library.answering(name);
    // Namesakes are told apart by their paths.
    if answering.iter().any(|skill| skill.name() == name || library.contenders(&skill.name()).len() > 1) {
        return None;
    }
    let suggest = |predicate, meant: &str| Some(warning(cx, node, predicate).suggest(&secret::scrub(meant)));
    if let Some((meant, _)) = still_on.iter().find(|(_, skill)| answering.iter().any(|other| other.is(skill))) {
        return suggest("which is a skill's folder and not its name, so the skill can still be loaded", meant);
    }
    let category = format!("{}/", name.trim_end_matches(['*', '/']));
    if name.contains(['*', ',']) || still_on.iter().any(|(_, skill)| skill.place.starts_with(&category)) {
        let finding = warning(cx, node, "which is not the name of one skill, so nothing is disabled");
        return Some(finding.help("list each skill by its name"));
    }
    let meant = closest(name, still_on.iter().map(|(name, _)| *name))?;
    suggest("and there is no such skill, so nothing is disabled", meant)
}
