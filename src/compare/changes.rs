//! What differs for the agent between two configs, or one config on two releases.

use rustc_hash::FxHashSet;

use super::{View, is_read, paths};
use crate::catalog::Traits;
use crate::lint::rules::{dropped_setting, later_key};
use crate::lint::{self, Diagnostic, Severity, grants};
use crate::model::Setting;
use crate::model::meaning::meaning;
use crate::yaml::{KeyPath, Node, Value};

#[derive(Clone, PartialEq)]
pub struct Change {
    pub key: String,
    /// Null where the key is not set, or not read.
    pub old: Value,
    pub new: Value,
    /// Whether the agent may do or reach more.
    pub grants: bool,
    /// Why it differs, where no file says so.
    pub note: Option<String>,
}

/// Those that grant come first.
pub fn between<'t>(old: &View<'t>, new: &View<'t>) -> Vec<Change> {
    let is_upgrade = old.effective.release.newest() != new.effective.release.newest();
    let mut paths = paths::written(&old.effective);
    paths.extend(paths::written(&new.effective));
    for view in [old, new] {
        // Otherwise a key that neither file writes differs only by a variable.
        let may_differ = |path: &KeyPath| is_upgrade || view.effective.find(path).overriding_variable().is_some();
        paths.extend(paths::with_defaults(&view.effective).into_iter().filter(may_differ));
    }
    let granting = Granting::between(old, new, is_upgrade);
    let (mut changes, mut origins) = (Vec::new(), FxHashSet::default());
    for path in paths::without_sections(paths) {
        let [before, after] = [old, new].map(|view| view.effective.find(&path));
        // A platform's key may be written in one block here and in another there.
        let places = [&before, &after].map(|setting| setting.origin().map(|it| (it.file as u8, it.node.id())));
        let Some(note) = difference(&before, &after) else { continue };
        let has_moved = [&before, &after].iter().any(|it| it.origin().is_some_and(|at| at.node.path() != path));
        let is_shared =
            [&before, &after].iter().any(|it| it.origin().is_some_and(|at| at.node.ancestry().any(Node::is_aliased)));
        if !origins.insert(places) && has_moved && !is_shared {
            continue;
        }
        changes.push(Change {
            key: if after.origin().is_some() { new.key(&path) } else { old.key(&path) },
            grants: granting.holds(&before, &after),
            old: if is_read(&before) { old.shown(&before) } else { Value::Null },
            new: if is_read(&after) { new.shown(&after) } else { Value::Null },
            note,
        });
    }
    if is_upgrade && old.secrets.parsed.source == new.secrets.parsed.source {
        add_faults(old, new, &mut changes);
    }
    changes.sort_by_key(|change| !change.grants);
    changes
}

/// `None` if the agent gets the same. Else the reason, if there is one to give.
fn difference<'t>(before: &Setting<'_, 't>, after: &Setting<'_, 't>) -> Option<Option<String>> {
    let variables = [before, after].map(|setting| setting.overriding_variable().map(|(name, _)| name));
    match (is_read(before), is_read(after)) {
        (true, true) if before.meaning() == after.meaning() => None,
        // Where two releases read one value differently, one of them has a finding.
        (true, true) if before.value() == after.value() && variables == [None, None] => None,
        (true, true) => Some(match variables[0].or(variables[1]) {
            Some(name) => Some(format!("by {name} in .env")),
            None => (before.origin().is_none() && after.origin().is_none()).then(|| "the default".to_owned()),
        }),
        (true, false) => {
            let facts = after.spec?.on_newest();
            let now = facts.acts_as.and_then(Value::from_json_text).map(|now| meaning(before.spec, now));
            // Of the dropped keys at their defaults, only a feature that was on is missed.
            let is_relied_on =
                !before.is_as_default() || (facts.lost.is_some() && before.meaning() == Value::Bool(true));
            let consequence = facts.lost.map_or(String::new(), |lost| format!(", so {lost}"));
            let is_lost = is_relied_on && now != Some(before.meaning());
            is_lost.then(|| Some(format!("no longer read{consequence}")))
        }
        (false, true) => (!after.is_as_default()).then(|| Some("read only now".to_owned())),
        (false, false) => None,
    }
}

/// The keys at or below which the new config may allow more.
struct Granting(FxHashSet<KeyPath>);

impl Granting {
    fn between<'t>(old: &View<'t>, new: &View<'t>, with_defaults: bool) -> Granting {
        let [before, after] = [old, new].map(|view| {
            let root = view.effective.root();
            if with_defaults { root.value() } else { root.written_value() }.unwrap_or(Value::Null)
        });
        Granting(grants::between(&new.options.dialect, &new.effective, &before, &after).into_iter().collect())
    }

    fn holds<'t>(&self, before: &Setting<'_, 't>, after: &Setting<'_, 't>) -> bool {
        let Some(spec) = before.spec.or(after.spec) else { return false };
        if is_read(before) && before.is_at_loosest() {
            return false;
        }
        let restricts = spec.strictest.is_some() || spec.traits.intersects(Traits::DENIES | Traits::EMPTY_ADMITS);
        let strictest = || spec.strictest.and_then(Value::from_json_text).map(|value| meaning(Some(spec), value));
        if !is_read(after) {
            return restricts && strictest().is_none_or(|strictest| strictest == before.meaning());
        }
        if [before, after].iter().any(|setting| setting.overriding_variable().is_some()) {
            return spec.traits.contains(Traits::GRANTS) && strictest() != Some(after.meaning());
        }
        // The gate for fixes doubts every change. To a reader, a server or a key that is gone grants nothing.
        let is_gone = after.origin().is_none() && after.default().is_none() && !restricts;
        !is_gone && (1..=after.path.len()).any(|depth| self.0.contains(&KeyPath::from(&after.path[..depth])))
    }
}

/// The errors that one release has with a text and the other does not.
fn add_faults<'t>(old: &View<'t>, new: &View<'t>, changes: &mut Vec<Change>) {
    let [before, after] = [old, new].map(|view| {
        let mut findings = lint::diagnose(view.secrets.parsed, view.options);
        let is_told = |rule| [dropped_setting::RULE.name, later_key::RULE.name].contains(&rule);
        findings.retain(|finding| finding.severity == Severity::Error && !is_told(finding.rule.name));
        findings
    });
    let mut refusals = Vec::new();
    let identity = |finding: &Diagnostic| (finding.span, finding.stops_loading);
    for (findings, others, is_new) in [(&after, &before, true), (&before, &after, false)] {
        let shared = FxHashSet::from_iter(others.iter().map(identity));
        let places = FxHashSet::from_iter(others.iter().map(|finding| finding.span));
        for finding in findings.iter().filter(|finding| !shared.contains(&identity(finding))) {
            if !is_new && places.contains(&finding.span) {
                continue;
            }
            let key = finding.key.clone().unwrap_or_default();
            let note = match is_new {
                true => format!("stops working: {}", finding.message),
                false => "starts working as it is written".to_owned(),
            };
            let is_refusal = is_new && finding.stops_loading;
            if !is_refusal && let Some(change) = changes.iter_mut().find(|change| change.key == key) {
                change.note = Some(note);
                continue;
            }
            let tree = new.secrets.parsed.tree.as_ref().ok();
            let node = KeyPath::parse(&key).ok().and_then(|path| tree?.root().find(&path));
            let written = node.map_or(Value::Null, |node| new.secrets.value(node));
            let spec = node.and_then(|node| new.effective.find(&node.path()).spec);
            let grants = !is_new
                && spec
                    .is_some_and(|spec| spec.traits.contains(Traits::GRANTS) && !spec.traits.contains(Traits::DENIES));
            let (old, new) = if is_new { (written, Value::Null) } else { (Value::Null, written) };
            let change = Change { key, old, new, grants, note: Some(note) };
            match is_refusal {
                // With the file go all of its restrictions, which outweighs any other change.
                true => refusals.push(Change { grants: true, ..change }),
                false => changes.push(change),
            }
        }
    }
    changes.splice(..0, refusals);
}
