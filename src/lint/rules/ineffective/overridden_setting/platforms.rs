//! What one of a platform's blocks shadows in another, or in its own `extra`.

use super::RULE;
use crate::catalog::Quirk;
use crate::lint::Diagnostic;
use crate::lint::context::{Context, Field};
use crate::lint::rules::ineffective::helpers::{error_if_catalogued, removal};
use crate::lint::rules::misplaced_key;
use crate::model::platform::{Ignored, Platform};
use crate::model::{File, Setting, Written};
use crate::yaml::Value;

pub fn check(cx: &mut Context) {
    if !cx.release.has(Quirk::OnePlatformBlockWins) {
        return;
    }
    for platform in cx.effective.platforms() {
        for (key, ignored) in platform.ignored() {
            cx.report(describe(cx, &platform, &platform.get(key), ignored));
        }
    }
}

fn describe<'t>(
    cx: &Context<'t>,
    platform: &Platform<'_, 't>,
    setting: &Setting<'_, 't>,
    ignored: Ignored<'t>,
) -> Option<Diagnostic> {
    let (Ignored::Outranked(written) | Ignored::LeftBehind(written)) = ignored;
    let field = cx.field_at(written)?;
    let value = field.node.value();
    let in_force = setting.written_value().or_else(|| setting.default());
    if field.node.is_empty() || in_force.is_some_and(|it| is_same(&it, &value)) {
        return None;
    }
    // What the overlay pins is reported with its other keys.
    if setting.origin().is_some_and(|winner| winner.file == File::Overlay) {
        return None;
    }
    match ignored {
        Ignored::LeftBehind(_) => left_behind(cx, &field, platform),
        // Hermes writes its defaults into the root block, and nobody meant anything by those.
        Ignored::Outranked(_) if field.spec.default_value() == Some(value) => None,
        Ignored::Outranked(_) => outranked(cx, &field, setting.origin()?),
    }
}

/// Adapters compare ids and words as text.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::List(one), Value::List(other)) => {
            one.iter().map(Value::to_python_text).eq(other.iter().map(Value::to_python_text))
        }
        _ => one == other,
    }
}

fn left_behind<'t>(cx: &Context<'t>, field: &Field<'_, 't>, platform: &Platform<'_, 't>) -> Option<Diagnostic> {
    let (path, block) = platform.chosen_block()?;
    let predicate = format!("is ignored, because the adapter gets such keys from `{path}` alone");
    let finding = field.finding_at_key(&RULE, error_if_catalogued(cx), predicate);
    let finding = cx.relate(finding, block.place(), "this block is the one that is read");
    Some(misplaced_key::relocation(cx, field, &path.join(field.name()), false, finding))
}

fn outranked<'t>(cx: &Context<'t>, field: &Field<'_, 't>, winner: Written<'t>) -> Option<Diagnostic> {
    let winner = cx.field_at(winner)?;
    let path = winner.path();
    let predicate = format!("is overwritten by `{path}`, which is {}", cx.show(winner.node));
    let finding = field.finding_at_key(&RULE, error_if_catalogued(cx), predicate);
    let finding = finding.related(winner.key_span(), "this is what is read");
    if winner.node.is_empty() {
        return Some(finding.help(format!("remove the empty `{path}`")).fix(removal(&winner)));
    }
    Some(finding.help("keep one of the two"))
}
