use crate::catalog::{Shapes, Spec, Status};
use crate::edit::{Draft, Operation};
use crate::lint::context::{Context, Field};
use crate::lint::judge::could_ever_take;
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::secret;
use crate::yaml::{KeyPath, Kind, MapKey, Node, Step};

pub static RULE: Rule = Rule {
    name: "misplaced-key",
    summary: "A known key stands where nothing reads it.",
    explanation: "`disabled_toolsets` at the root, `fallback_providers` under `model`, a platform's `port` outside \
`extra`: the key exists, but one level higher or lower, or in another section. So does an MCP server's \
`env` that stands level with the servers, a line that slid into the section next to it, and a key that is indented with \
no-break spaces.

The fix puts a line that slid back, or moves the entry with its comments, unless the right place already has a value. \
It is a guess unless people are known to confuse the two places, or the lines around it give the typo away.",
    bad: "disabled_toolsets: [tts]\n",
    good: "agent:\n  disabled_toolsets: [tts]\n",
};

/// A key that the catalogue itself says belongs at `pattern`.
pub fn check_listed(cx: &Context, field: &Field, pattern: &str) -> Option<Diagnostic> {
    if field.node.is_empty() {
        return None;
    }
    Some(report(cx, field, &listed_destination(field, pattern), Severity::Error, true))
}

/// `pattern` with the names and indexes of the field's own path in place of `*` and `[]`.
pub fn listed_destination(field: &Field, pattern: &str) -> KeyPath {
    let path = field.path();
    let mut fields: Vec<&Field> = field.ancestry().collect();
    fields.reverse();
    let is_chosen = |field: &Field| {
        field.key.is_none() || field.parent.is_some_and(|parent| parent.spec.named(field.name()).is_none())
    };
    let chosen: Vec<&Step> =
        path.iter().zip(&fields[1..]).filter(|(_, field)| is_chosen(field)).map(|(step, _)| step).collect();
    // A block with a line of its own, such as `platforms.telegram`, lends its name too.
    let mut chosen = chosen.into_iter().chain(path.iter().rev().nth(1));
    let steps = pattern_steps(pattern).map(|step| match step {
        "*" | "[]" => chosen.next().cloned().unwrap_or(step.into()),
        name => name.into(),
    });
    KeyPath(steps.collect())
}

fn pattern_steps(pattern: &str) -> impl Iterator<Item = &str> {
    let steps = pattern.split('.').filter(|step| !step.is_empty());
    steps.flat_map(|step| step.strip_suffix("[]").map_or([Some(step), None], |name| [Some(name), Some("[]")])).flatten()
}

/// A key that is unknown here, if its name and value single out a place nearby, or the only place of that name.
pub fn check_unlisted(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let catalog = cx.catalog()?;
    let name = field.name();
    let here = field.parent?.path();
    let places = catalog.places_of(name);
    let is_unique = places.len() == 1;
    let is_distinctive = places.len() <= 2 || name.contains('_');
    // A name such as `enabled` has hundreds of places, and only those in this section or at the top can be near.
    let section = here.first().and_then(Step::name).unwrap_or_default();
    let may_be_near = |pattern: &&str| {
        is_unique
            || if here.is_empty() { !pattern.contains('.') } else { pattern.is_empty() || pattern.starts_with(section) }
    };
    let reachable = places.filter(may_be_near).filter_map(|pattern| bind(pattern, &here)).filter(|parent| {
        let spec = cx.spec_at(&parent.join(name)).map(Spec::on_newest);
        spec.is_some_and(|spec| {
            spec.status == Status::Read && could_ever_take(spec.base, field.node) && spec.is_in_every_candidate()
        })
    });
    let reachable: Vec<KeyPath> = reachable.collect();
    let above =
        field.key.and_then(Node::previous_sibling).filter(|value| value.kind() == Kind::Map).and_then(Node::key);
    let after_its_section =
        reachable.iter().find(|parent| above.is_some_and(|section| **parent == here.join(section.text())));
    // A key does not slip out of a list of entries that is not even there.
    let is_section = |parent: &KeyPath| cx.spec_at(parent).is_some_and(|spec| !spec.shapes.contains(Shapes::LIST));
    let is_below = |parent: &KeyPath| parent.len() == here.len() + 1 && parent.starts_with(&here) && is_section(parent);
    let is_near = |parent: &&KeyPath| here.starts_with(parent) || is_below(parent);
    let near: Vec<&KeyPath> = reachable.iter().filter(is_near).collect();
    let parent = match (after_its_section, near.as_slice()) {
        (Some(parent), _) => parent,
        (_, [parent]) if is_distinctive || field.node.kind() == Kind::Map => parent,
        // Set in its own section as well, it is more likely a wish for a setting of the same kind here.
        (_, []) if is_unique && name.contains('_') => {
            reachable.first().filter(|parent| cx.tree.root().find(&parent.join(name)).is_none())?
        }
        _ => return None,
    };
    Some(report(cx, field, &parent.join(name), Severity::error_if(cx.release.knows_every_key()), false))
}

/// The mapping that `pattern` means as seen from `here`. Its `*` and `[]` must lie on the way to here.
fn bind(pattern: &str, here: &[Step]) -> Option<KeyPath> {
    let mut path = Vec::new();
    for step in pattern_steps(pattern) {
        let own = if here.starts_with(&path) { here.get(path.len()) } else { None };
        path.push(match (step, own) {
            ("*", Some(own @ Step::Name(_))) | ("[]", Some(own @ Step::Index(_))) => own.clone(),
            ("*" | "[]", _) => return None,
            (name, _) => name.into(),
        });
    }
    Some(KeyPath(path))
}

pub fn report(cx: &Context, field: &Field, destination: &KeyPath, severity: Severity, certain: bool) -> Diagnostic {
    let shown = secret::scrub_path(destination);
    if cx.spec_at(destination).is_some_and(|spec| spec.variants().all(|spec| spec.status == Status::Retired)) {
        let predicate = format!("is ignored in this place, and {} no longer reads `{shown}` either", cx.reader());
        return field.finding_at_key(&RULE, severity, predicate).help("remove it");
    }
    let predicate = format!("is ignored in this place; {} reads it at `{shown}`", cx.reader());
    // A stray value that changes nothing.
    let is_idle = field.node.is_empty() || cx.effective.find(destination).value() == Some(field.node.value());
    let severity = if is_idle { Severity::Warning } else { severity };
    relocation(cx, field, destination, certain, field.finding_at_key(&RULE, severity, predicate))
}

/// Adds to `finding` the advice and the fix for an entry that should be at `destination`.
pub fn relocation(cx: &Context, field: &Field, destination: &[Step], certain: bool, finding: Diagnostic) -> Diagnostic {
    let shown = secret::scrub_path(destination);
    let occupant = cx.tree.root().find(destination).filter(|occupant| !occupant.is_empty());
    let is_around = |occupant: &Node| field.written.ancestry().any(|around| around.id() == occupant.id());
    let retraction = Operation::Retract(field.written.id());
    match (occupant.filter(|occupant| !is_around(occupant)), insertion(cx, field, destination)) {
        (Some(occupant), _) if occupant.value() == field.node.value() => finding
            .help(format!("remove it; `{shown}` already has this value"))
            .fix(Fix::new("Remove the copy", vec![retraction]).certain_if(certain)),
        (Some(occupant), None) => {
            finding.related(occupant.key().unwrap_or(occupant).span(), "this is what is read").help(format!(
                "`{shown}` is {}; put the value that you mean there, and remove this one",
                cx.show(occupant)
            ))
        }
        (_, Some(mut operations)) => {
            operations.push(retraction);
            let fix = Fix::new(format!("Move it to `{shown}`"), operations).certain_if(certain);
            finding.help(format!("move it to `{shown}`")).fix(fix)
        }
        (None, None) => finding.help(format!("move it to `{shown}`")),
    }
}

/// The operations that put the field's value at `destination` without overwriting anything.
fn insertion(cx: &Context, field: &Field, destination: &[Step]) -> Option<Vec<Operation>> {
    let names = |steps: &[Step]| steps.iter().map(|step| step.name().map(MapKey::from)).collect::<Option<Vec<_>>>();
    let insert =
        |map: Node, path, value: Node| Operation::Insert { map: map.id(), path, value: Draft::Existing(value.id()) };
    let mut node = cx.tree.root();
    for (depth, step) in destination.iter().enumerate() {
        match (node.child(step), step) {
            (Some(child), _) if child.parent()?.id() != node.id() || child.id() == field.written.id() => return None,
            (Some(child), _) if child.is_empty() && depth + 1 == destination.len() && node.kind() == Kind::Map => {
                return Some(vec![
                    Operation::Retract(child.id()),
                    insert(node, names(&destination[depth..])?, field.written),
                ]);
            }
            (Some(child), _) => node = child,
            (None, &Step::Index(index)) => {
                let item = Draft::nested(&names(&destination[depth + 1..])?, Draft::Existing(field.written.id()));
                let appends = index == node.member_count() && (node.kind() == Kind::List || node.is_null());
                return appends.then(|| vec![Operation::Append { list: node.id(), item }]);
            }
            (None, _) if node.kind() == Kind::Map || node.is_null() => {
                let mut rest = destination[depth..].splitn(2, |step| *step == Step::Index(0));
                let (outer, value) = (names(rest.next()?)?, Draft::Existing(field.written.id()));
                let value = match rest.next() {
                    Some(inner) => Draft::List(vec![Draft::nested(&names(inner)?, value)]),
                    None => value,
                };
                return Some(vec![Operation::Insert { map: node.id(), path: outer, value }]);
            }
            (None, _) => return None,
        }
    }
    // Two mappings are joined if they share no key.
    let disjoint = [node, field.written].iter().all(|map| map.kind() == Kind::Map && !map.has_merge())
        && field.node.written_entries().all(|entry| node.entry(entry.name()).is_none() && !entry.key.is_overridden());
    disjoint.then(|| {
        field.node.written_entries().map(|entry| insert(node, vec![MapKey(entry.key.value())], entry.value)).collect()
    })
}
