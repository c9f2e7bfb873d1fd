use super::ineffective::helpers::assignment;
use super::misplaced_key;
use crate::catalog::{Shapes, Status};
use crate::edit::Operation;
use crate::lint::context::{Context, Field};
use crate::lint::{Diagnostic, Fix, Rule, Severity};
use crate::yaml::{KeyPath, Kind, Limit, MAX_DEPTH, PathError, Step};

pub static RULE: Rule = Rule {
    name: "path-debris",
    summary: "A key holds a path, or a name was split at its dot.",
    explanation: "`hermes config set` takes `list[0]` for the name of a key, and splits a model id such as `gpt-5.5` \
into two nested keys. A dotted key written by hand, `agent.max_turns: 60`, is one name too. Nothing reads any of them.

The fix moves the value to the place that was meant.",
    bad: "agent.max_turns: 60\n",
    good: "agent:\n  max_turns: 60\n",
};

pub fn check(cx: &Context, field: &Field) -> Option<Diagnostic> {
    literal_path(cx, field).or_else(|| split_name(cx, field))
}

fn literal_path(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let (name, parent) = (field.name(), field.parent?);
    let is_indexed = name.ends_with(']');
    if !is_indexed && !name.contains('.') {
        return None;
    }
    // A model's name has dots, and there may be very many models.
    if !is_indexed && parent.spec.children.is_empty() {
        return None;
    }
    let (mut spec, mut destination) = (parent.spec, parent.path());
    let predicate = format!("is one key with a path for its name, which {} never looks up", cx.reader());
    let steps = match KeyPath::parse(name) {
        Ok(steps) if steps.len() > 1 => steps,
        Err(PathError::TooDeep) if parent.spec.named(name.split(['.', '[']).next()?).is_some() => {
            return Some(too_deep(field.finding_at_key(&RULE, Severity::Error, predicate)));
        }
        _ => return None,
    };
    // Where names are free, only an index into a list shows that a path was meant.
    let first = parent.spec.child(steps[0].name()?)?;
    if parent.spec.named(steps[0].name()?).is_none() && !(is_indexed && first.shapes == Shapes::LIST) {
        return None;
    }
    for step in steps.0 {
        let step = match step.name().map(str::parse) {
            Some(Ok(index)) if spec.shapes.contains(Shapes::LIST) => Step::Index(index),
            _ => step,
        };
        spec = spec.step(&step).unwrap_or(spec);
        destination.0.push(step);
    }
    let is_known = cx.catalog()?.find(&destination).is_some_and(|spec| spec.status == Status::Read);
    let finding = field.finding_at_key(&RULE, Severity::Error, predicate);
    if destination.len() > MAX_DEPTH {
        return Some(too_deep(finding));
    }
    let finding = misplaced_key::relocation(cx, field, &destination, is_known, finding);
    // The key and the place that it means are spelt alike, so naming that place would say nothing.
    if is_indexed && finding.fix.as_ref().is_some_and(writes_elsewhere) {
        return Some(finding.help("write it as that item of the list itself"));
    }
    if is_indexed && finding.fix.is_none() {
        return Some(finding.fix(overwriting(cx, field, &destination)));
    }
    Some(finding)
}

/// What `hermes config set` was asked to do: to put this value in place of the item's own.
fn overwriting(cx: &Context, field: &Field, destination: &[Step]) -> Option<Fix> {
    let item = cx.tree.root().find(destination)?;
    if item.kind() != Kind::Map || field.node.kind() != Kind::Map || item.has_merge() {
        return None;
    }
    let mut operations = Vec::from_iter(field.node.entries().map(|it| assignment(item, it.name(), it.value.value())));
    operations.push(Operation::Retract(field.written.id()));
    Some(Fix::new("Write these values into that item", operations))
}

fn writes_elsewhere(fix: &Fix) -> bool {
    fix.operations().iter().any(|operation| matches!(operation, Operation::Insert { .. } | Operation::Append { .. }))
}

fn too_deep(finding: Diagnostic) -> Diagnostic {
    finding.help(format!("remove it; as a path, {}", Limit::Depth))
}

/// `gpt-5: {'5': high}` where `gpt-5.5: high` was meant.
fn split_name(cx: &Context, field: &Field) -> Option<Diagnostic> {
    let is_digit = |char: char| char.is_ascii_digit();
    if field.node.kind() != Kind::Map
        || !field.name().ends_with(is_digit)
        || field.name().chars().all(|char| is_digit(char) || char == '-')
    {
        return None;
    }
    let parent = field.parent.filter(|parent| parent.spec.any_child.is_some() && field.spec.any_child.is_none())?;
    if field.spec.shapes.contains(Shapes::LIST) {
        return None;
    }
    let rest = field.node.written_entries().find(|entry| entry.name().starts_with(is_digit))?;
    let inner = field.below(Some(rest.key), rest.value, field.spec);
    let destination = parent.path().join(format!("{}.{}", field.name(), rest.name()).as_str());
    let finding =
        inner.finding_at_key(&RULE, Severity::Error, "is a name that was split at its dot, so it matches nothing");
    Some(misplaced_key::relocation(
        cx,
        &inner,
        &destination,
        true,
        finding.related(field.key_span(), "the name begins here"),
    ))
}
